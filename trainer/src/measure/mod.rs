//! How far an evaluation is from the truth.

mod accuracy;
mod cases;

pub use accuracy::{Comparison, Figures, Interval, PathFigures, StageFigures, compare, measure};
pub use cases::{Case, CaseFilter, analyse_cases, collect_cases};
