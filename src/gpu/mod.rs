//! All drawing that is not the window's own: pipelines, batches and readback.
//!
//! It runs on a device of its own, so a slow or faulty shader cannot stall the window, and the
//! command line needs no display.

mod device;
pub mod mesh;
mod textures;

pub use device::{Gpu, GpuError};
pub use textures::{FORMAT, Textures};
