//! What the engine makes of one position.

pub mod explain;
pub mod moves;
mod searched;

pub use searched::{RankedMove, SearchResult, Solution, Solutions};
