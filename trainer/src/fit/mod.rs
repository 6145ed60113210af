//! From labelled positions to weights, by gradient descent.

mod checkpoint;
mod learner;
mod net;
mod ordering;
mod pruning;
pub(crate) mod recipe;
mod report;
pub(crate) mod samples;
mod tables;
mod training;
mod validation;

pub(crate) use learner::pull;
pub use recipe::{Kind, Recipe};
pub use report::{Epoch, StageReport, Trained};
pub use training::{Training, train};
