//! From labelled positions to weights, by gradient descent.
//!
//! Only `glue` is compiled for each game. The rest sees packed positions through an `Extractor`.

pub(crate) mod algebra;
mod checkpoint;
mod continuation;
mod extractor;
mod glue;
mod learner;
mod loss;
mod net;
mod opening;
mod ordering;
mod positions;
mod problem;
mod pruning;
pub(crate) mod recipe;
mod report;
mod run;
mod samples;
mod tables;
mod training;
mod training_set;
mod validation;

pub use algebra::inverse;
pub use glue::train;
pub use net::FloatNetwork;
pub use positions::{dataset_positions, split_positions};
pub use recipe::{Difference, Kind, Recipe};
pub use report::{StageReport, Trained};
pub use training::Training;
pub use {
    glue::training_set,
    training_set::{FeatureBatch, TrainingSet},
};
