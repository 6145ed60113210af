//! Judging models and players against exact scores or deep searches.

mod audit;
mod benchmark;
mod csv;
mod judge;
mod moves;
mod names;
mod oracle;
mod result;

pub use benchmark::{Benchmark, Benchmarked, benchmark, benchmark_beside};
pub use judge::{AccuracyPlan, Judged, Judgement, judge};
pub use oracle::oracle;
pub use result::{Accuracy, ModelAccuracy};
