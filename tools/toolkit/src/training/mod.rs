//! What follows a fit, for the terminal and the report: what it did in words, its advice, and the commands to try.

mod additions;
mod advice;
pub(crate) mod commands;

pub use additions::{additions_text, parent_text};
pub use advice::{Advice, Limit, first_match, next_commands};
pub use commands::Suggestion;
