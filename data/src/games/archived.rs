//! What is known about each game's archives.

use super::list::*;
use crate::formats::{self, Format};
use crate::reading::{self, Candidate, Destination, Finding, ReadOptions, Summary};
use crate::records::{Event, Input};
use crate::starter;
use evalsmith_engine::{Error, Game};

/// What is known about a game's archives. The defaults suit a game that has no formats of its own.
pub trait Archived: Game {
    /// The game's formats, the most particular first. Lists of moves are read for every game.
    fn formats(&self) -> Vec<Format<Self>> {
        Format::common()
    }

    /// The length of the random opening, if this is a public archive that is known to have one.
    /// `path` is the file's full path, through any zip, and `first_line` its first record.
    fn random_opening(&self, _path: &str, _first_line: &str) -> Option<usize> {
        None
    }

    /// The games that training uses when it is given none. By default they are evalsmith's for this variant, if any.
    fn starter(&self) -> Option<Input> {
        starter::games(&self.variant())
    }

    /// The scored positions that accuracy is measured on when none are given. The default is as for the starter.
    fn accuracy_set(&self) -> Option<Input> {
        starter::accuracy_set(&self.variant())
    }

    /// The search-labelled positions that fill the first plies of every fit. The default is as for the starter.
    fn opening_set(&self) -> Option<Input> {
        starter::opening_set(&self.variant())
    }

    /// What [`read`](crate::read) does. A game that stands for several others hands it to the one in play.
    fn read_input(
        &self,
        input: &Input,
        options: &ReadOptions,
        sink: &mut dyn FnMut(Event<Self>) -> Result<(), Error>,
    ) -> Result<Summary, Error> {
        let destination = Destination {
            sink: &mut |finding| match finding {
                Finding::Record(entry) => sink(Event::Record(entry.into_record(self))),
                Finding::Warning(warning) => sink(Event::Warning(warning)),
            },
            random_opening: &|path, first_line| self.random_opening(path, first_line),
        };
        reading::read(candidate(self), &known(), input, options, destination)
    }
}

fn candidate<G: Archived>(game: &G) -> Candidate {
    Candidate::new(game, game.formats())
}

/// The games as which a file that names none is tried. Of two that fit equally well, the first is taken.
pub(super) fn known() -> Vec<Candidate> {
    fn sizes<G: Listed>() -> impl Iterator<Item = Candidate> {
        let sizes = [None]
            .into_iter()
            .chain(G::OTHER_SIZES.iter().copied().map(Some));
        sizes
            .flat_map(|size| G::with(size, None))
            .map(|game| candidate(&game))
    }
    macro_rules! candidates {
        ([$($game:ident)*]) => { std::iter::empty()$(.chain(sizes::<$game>()))*.collect() };
    }
    crate::with_games!(candidates,)
}

impl Archived for Reversi {
    fn formats(&self) -> Vec<Format<Reversi>> {
        formats::reversi::formats()
    }

    fn random_opening(&self, path: &str, first_line: &str) -> Option<usize> {
        formats::reversi::random_opening(path, first_line)
    }
}

impl Archived for Gomoku {
    fn formats(&self) -> Vec<Format<Gomoku>> {
        formats::gomoku::formats()
    }
}

impl Archived for Amazons {
    fn formats(&self) -> Vec<Format<Amazons>> {
        formats::amazons::formats()
    }
}

impl Archived for NoGo {
    fn formats(&self) -> Vec<Format<NoGo>> {
        [Format::sgf(1), Format::botzone(), Format::botzone_simple()]
            .into_iter()
            .chain(Format::common())
            .collect()
    }
}

impl Archived for Ataxx {
    fn formats(&self) -> Vec<Format<Ataxx>> {
        [Format::botzone(), Format::botzone_simple()]
            .into_iter()
            .chain(Format::common())
            .collect()
    }
}
