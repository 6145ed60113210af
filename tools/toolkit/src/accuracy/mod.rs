//! Judging models and players against exact scores or deep searches.

mod csv;
mod judge;
mod oracle;
mod result;

pub use judge::{AccuracyPlan, Judged, Judgement, judge};
pub use oracle::oracle;
pub use result::{Accuracy, ModelAccuracy};
