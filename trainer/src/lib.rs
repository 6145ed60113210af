//! From records to weights: datasets, fitting and accuracy, for any [`Game`].
//!
//! Work runs on the current rayon pool, and its results do not depend on the number of threads.
//!
//! ```
//! use evalsmith_data::Input;
//! use evalsmith_engine::reversi::Reversi;
//! use evalsmith_trainer::{Recipe, Training, train};
//!
//! let folder = tempfile::tempdir()?;
//! let inputs = vec![Input::built_in("one game", b"d3c3b3d2e1d6d7e3f4")];
//! let training = Training::new(Recipe::open("buro")?, inputs, folder.path().join("tiny.esm"));
//! let trained = train(&Reversi, &training, &|_| {})?;
//! assert_eq!(trained.positions, 9);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Game`]: evalsmith_engine::Game

mod dataset;
mod fit;

mod jobs;
mod measure;
mod regression;

pub use dataset::*;
pub use fit::*;

pub use jobs::*;
pub use measure::*;
pub use regression::*;
