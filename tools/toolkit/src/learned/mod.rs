//! What a model has learned, in any game.

pub mod parts;
mod rows;

pub use rows::{OFTEN, best_and_worst_rows, positions};
