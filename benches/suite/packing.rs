//! The packing benchmarks.

pub fn run() {}
