//! Stored files, and the models and recipes that ship with evalsmith.
//!
//! ```
//! use evalsmith_engine::{Evaluator, Game, reversi::Reversi};
//! use evalsmith_models::Model;
//!
//! let evaluator = Model::shipped("reversi-tables")?.evaluator(&Reversi)?;
//! // The game starts about level.
//! assert!(evaluator.evaluate(&Reversi.start()).abs() < 4.0);
//! # Ok::<(), evalsmith_engine::Error>(())
//! ```

mod files;
mod shipped;
mod stored;

pub use files::*;
pub use shipped::{
    Named, SHIPPED_PREFIX, default_book, default_model, shipped_books, shipped_models,
    shipped_plans, shipped_recipes,
};
pub use stored::*;
