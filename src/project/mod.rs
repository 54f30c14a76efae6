//! What the user has open, and the work done on it.

mod document;
pub mod file;
pub mod load;
mod origin;
pub mod review;
pub mod sample;
pub mod solids;

pub use document::{Document, Entry, ShaderEntry, ShaderSource};
pub use origin::Origin;
