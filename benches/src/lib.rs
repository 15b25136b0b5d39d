//! The work that the benchmarks time.

pub mod levels;
pub mod shapes;
pub mod trees;
