//! From what a user types to what is read.

mod pasted;

pub use pasted::{pasted_game, pasted_text};
