//! From what a user names to what is read.

mod openings;
mod pasted;
mod source;

pub use openings::{Openings, read_openings};
pub use pasted::{pasted_game, pasted_text};
pub use source::Source;
