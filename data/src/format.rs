use crate::{Input, Record};
use evalsmith_engine::{Error, Game};

/// A text format with one record on each line.
pub struct Format<G: Game> {
    pub(crate) name: &'static str,
    /// Whether a line is meant to be in this format, sound or not.
    pub(crate) resembles: fn(&G, &str) -> bool,
    pub(crate) parse: fn(&G, &str) -> Result<Record<G>, Error>,
}

/// What is known about a game's archives. The defaults suit a game that has none but evalsmith's own.
pub trait Archived: Game {
    /// The game's own formats. Lists of moves are read for every game.
    fn formats(&self) -> Vec<Format<Self>> {
        Vec::new()
    }

    /// The length of the random opening, if this is a public archive that is known to have one.
    /// `path` is the file's full path, through any zip, and `first_line` its first record.
    fn random_opening(&self, _path: &str, _first_line: &str) -> Option<usize> {
        None
    }

    /// The games that training uses when it is given none.
    fn starter(&self) -> Option<Input> {
        None
    }

    /// The scored positions that accuracy is measured on when none are given.
    fn accuracy_set(&self) -> Option<Input> {
        None
    }
}
