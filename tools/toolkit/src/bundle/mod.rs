//! Botzone bots, made from the engine's own source. No text of the user's goes into them, only numbers.

mod launcher;
mod plan;
mod writing;

pub use writing::{Bundle, Bundled, MAX_MEGABYTES, Route, bundle};
