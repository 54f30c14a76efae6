//! The one integration-test binary.

mod atlas_files;
mod engines;
mod mesh;
mod shaders;
mod support;
mod verdicts;
