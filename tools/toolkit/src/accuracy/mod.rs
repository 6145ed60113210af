//! Judging models and players against exact scores or deep searches.

mod audit;
mod benchmark;
mod csv;
mod judge;
mod moves;

mod result;

pub use benchmark::{Benchmark, Benchmarked, benchmark, benchmark_against};
pub use judge::{AccuracyPlan, Judged, Judgement, judge};

pub use result::{Accuracy, ModelAccuracy};
