//! The mesh benchmarks.

pub fn run() {}
