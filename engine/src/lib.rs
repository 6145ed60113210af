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

pub mod amazons;
mod arithmetic;
mod book;
pub mod botzone;
mod color;
mod error;
mod features;
mod game;
pub mod gomoku;
mod memory;
mod net;
mod notation;
mod parameters;
mod pruning;
mod random;
mod requests;
pub mod reversi;
mod scale;
mod search;
mod sections;
mod source;
#[cfg(test)]
mod tests;
mod transposition;
mod watch;
mod weights;

pub use crate::book::Book;
pub use crate::color::Color;
pub use crate::error::Error;
pub use crate::features::{Extracted, Features};
pub use crate::game::{Evaluator, Game, Line, perft};
pub use crate::net::{Net, NetStage};
pub use crate::parameters::Parameter;
pub use crate::pruning::ErrorModel;
pub use crate::random::{Random, mix};
pub use crate::scale::Scale;
pub use crate::search::{Analysis, Clock, Limits, SearchOptions, Searcher};
pub use crate::source::SOURCE;
pub use crate::weights::{Shape, Tables, Values, Weights};

// For evalsmith's other crates alone.
#[doc(hidden)]
pub use crate::{
    memory::{prefer_huge_pages, prefetch},
    requests::Requests,
};
