//! Rules, features, evaluators and searches. It uses `std` alone, so that it folds into one source file.
//!
//! ```
//! use evalsmith_engine::{Game, Limits, SearchOptions, Searcher, reversi::{self, Reversi}};
//!
//! let evaluator = Reversi.evaluator(&reversi::hand_weights())?;
//! let mut searcher = Reversi.searcher(&evaluator, &SearchOptions::default())?;
//! let position = Reversi.parse_position("d3c3b3d2e1d6d7e3")?;
//! let analysis = searcher.search(&position, &Limits::depth(2));
//! assert_eq!(Reversi.move_text(analysis.best.unwrap()), "f4");
//! assert_eq!(analysis.score, 64.0);
//! # Ok::<(), evalsmith_engine::Error>(())
//! ```

#[macro_use]
mod cpu;

pub mod botzone;
mod color;
mod error;
mod game;
mod net;
mod pages;
mod pruning;
mod random;
mod requests;
pub mod reversi;
mod search;
mod sections;
mod source;
mod weights;

pub use crate::color::Color;
pub use crate::error::Error;
pub use crate::game::{Evaluator, Features, Game, Line, perft};
pub use crate::net::{Net, NetStage};
#[doc(hidden)]
pub use crate::pages::prefer_huge_pages;
pub use crate::pruning::ErrorModel;
pub use crate::random::{Random, mix};
pub use crate::requests::Requests;
pub use crate::search::{Analysis, Clock, Limits, SearchOptions, Searcher};
pub use crate::source::SOURCE;
pub use crate::weights::{Shape, Tables, Values, Weights};
