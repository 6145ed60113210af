//! Judging models and players against exact scores or deep searches.

mod audit;
mod benchmark;
mod csv;
mod judge;
mod moves;

mod origin;
mod result;

pub use benchmark::{Benchmark, Benchmarked, benchmark, benchmark_against};
pub use judge::{AccuracyPlan, Judged, Judgement, judge};

pub use origin::origin;
pub use result::{Accuracy, ModelAccuracy};
