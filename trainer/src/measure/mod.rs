//! How far an evaluation is from the truth.

mod accuracy;
mod calibration;
mod cases;
mod temperature;

pub use accuracy::{Comparison, Figures, Interval, PathFigures, StageFigures, compare, measure};
pub use calibration::{Calibration, Tenth};
pub use cases::{Candidates, Case, CaseFilter, analyse_cases, collect_cases};
pub use temperature::calibrate;
