//! What all searches share, and the two searches that serve any game.

mod alpha_beta;
mod analysis;
mod book;
pub(crate) mod cache;
pub(crate) mod deepening;
mod generic;
mod limits;
mod mcts;
mod options;
pub(crate) mod parameters;
pub(crate) mod progress;
#[cfg(test)]
mod tests;
pub(crate) mod threads;
pub(crate) mod time;
pub(crate) mod transposition;
pub(crate) mod tree;

pub use self::alpha_beta::AlphaBeta;
pub use self::analysis::{Analysis, Variation};
pub use self::book::Book;
pub use self::limits::{Clock, Limits};
pub use self::mcts::Mcts;
pub use self::options::{SearchAbilities, SearchOptions};
pub use self::parameters::Parameter;
