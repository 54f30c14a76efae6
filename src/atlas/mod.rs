//! Putting sprites on pages: the engine's run-time rule, our own packer, and atlas files.

pub mod compose;
pub mod dynamic;
mod layout;
pub mod packer;
mod settings;
pub mod static_atlas;

pub use layout::{Layout, LeftOut, Page, PageKind, Placement};
pub use settings::{AtlasKind, AtlasSettings};
