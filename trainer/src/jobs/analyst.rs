//! Whoever scores positions: our own search, or an outside engine that the arena drives.

use evalsmith_engine::{Analysis, Error, Game};

/// The note of a labelled position off a game's path that comes with its moves.
pub const OFF_PATH_NOTE: &str = "off the path";

/// Scores positions, each as if it were the first.
pub trait Analyst<G: Game>: Send {
    /// The score and a best move.
    fn analyse(&mut self, position: &G::Position) -> Result<Analysis<G::Move>, Error>;
}

/// Makes one analyst for each thread.
pub type AnalystFactory<'a, G> = &'a (dyn Fn() -> Result<Box<dyn Analyst<G>>, Error> + Sync);
