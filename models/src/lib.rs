//! Stored files, and the models and recipes that ship with evalsmith.
//!
//! ```
//! use evalsmith_engine::{Evaluator, Game, reversi::Reversi};
//! use evalsmith_models::Model;
//!
//! let evaluator = Model::open("reversi-tables")?.evaluator(&Reversi)?;
//! // The game starts about level.
//! assert!(evaluator.evaluate(&Reversi.start()).abs() < 4.0);
//! # Ok::<(), evalsmith_engine::Error>(())
//! ```

mod book;
mod envelope;
mod model;
mod output;
mod shipped;

pub use book::{BookInfo, open_book};
pub use model::{InputRecord, Model, Provenance};
pub use shipped::{default_model, shipped_models, shipped_recipes};

// For evalsmith's other crates alone.
#[doc(hidden)]
pub use {
    envelope::{FileKind, FrameReader, FrameWriter},
    output::Output,
};
