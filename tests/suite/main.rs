//! The one integration-test binary.

mod atlas_files;
mod mesh;
mod support;
