//! From labelled positions to weights, by gradient descent.
//!
//! Only `glue` is compiled for each game. The rest sees packed positions through an `Extractor`.

mod checkpoint;
mod extractor;
mod glue;
mod learner;
mod loss;
mod net;
mod ordering;
mod problem;
mod pruning;
pub(crate) mod recipe;
mod report;
mod run;
pub(crate) mod samples;
mod tables;
mod training;
mod validation;

pub use glue::train;
pub(crate) use loss::gradient;
#[doc(hidden)]
pub use net::FloatNetwork;
pub use recipe::{Difference, Kind, Recipe};
pub use report::{Epoch, StageReport, Trained};
pub use training::Training;
