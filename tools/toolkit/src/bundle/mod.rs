//! Botzone bots: ours in C++ or from the engine's own source, into which no text of the user's goes; or the user's own.

mod book;
mod cpp;
mod launcher;
mod limits;
mod own;
mod plan;
mod writing;

pub use book::BookChoice;
pub use limits::MAX_MEGABYTES;
pub use own::{OwnBot, Trial, bundle_own};
pub use writing::{Bundle, Bundled, Route, bundle};
