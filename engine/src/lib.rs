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
mod platform;

pub mod botzone;
mod eval;
mod games;
mod rules;
mod search;

pub use crate::eval::*;
pub use crate::games::*;
pub use crate::platform::*;
pub use crate::rules::*;
pub use crate::search::*;

pub use crate::botzone::requests::Requests;
pub use crate::botzone::source::bundle_source; // not bundled
