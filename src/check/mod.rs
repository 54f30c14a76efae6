//! Verdicts: whether a shader survives the atlas, which line is at fault, and whether a patch mends it.
//!
//! Every verdict comes from rendering. `sweep` chooses what to render, `hunt` finds differences that
//! rounding cannot explain, `diagnose` traces one to its line, and `verdict` puts these together.

pub mod atlas;
pub mod batching;
mod diagnose;
pub mod html;
mod hunt;
pub mod pictures;
pub mod probes;
mod report;
mod sweep;
mod verdict;

pub use hunt::{Match, survey};
pub use report::{Cause, Finding, FixState, Report, Scenario, Severity, Tried, Verdict};
pub use verdict::{Checker, Options};
