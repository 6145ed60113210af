//! From labelled positions to weights, by gradient descent.
//!
//! Only `glue` and `fill` are compiled for each game. The rest sees packed positions through an `Extractor`.

pub(crate) mod algebra;
mod checkpoint;
mod continuation;
mod extractor;
mod fill;
mod glue;
mod learner;
mod loss;
mod net;
mod ordering;
mod positions;
mod problem;
mod pruning;
pub(crate) mod recipe;
mod report;
mod retention;
mod run;
mod samples;
mod tables;
mod training;
mod training_set;
mod validation;

pub use algebra::inverse;
pub use fill::Shortage;
pub use glue::{train, training_set};
pub use net::FloatNetwork;
pub use positions::{dataset_positions, split_moves, split_positions};
pub use recipe::{Kind, Recipe};
pub use report::{Addition, Parent, StageReport, Trained};
pub use training::Training;
pub use training_set::{FeatureBatch, TrainingSet};
