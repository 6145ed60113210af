//! Each game's formats and built-in archives.

use crate::formats::{botzone, championship, csv, egaroucid, ggf, logistello, obf, offsets, pgn, psq, sgf, wthor};
use crate::{Event, Format, Input, ReadOptions, Summary};
use evalsmith_engine::amazons::Amazons;
use evalsmith_engine::gomoku::Gomoku;
use evalsmith_engine::reversi::Reversi;
use evalsmith_engine::{Error, Game};

/// What is known about a game's archives. The defaults suit a game that has none but evalsmith's own.
pub trait Archived: Game {
    /// The game's own formats, the most particular first. Lists of moves are read for every game.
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

    /// What [`read`](crate::read) does. A game that stands for several others hands it to the one in play.
    #[doc(hidden)]
    fn read_input(
        &self,
        input: &Input,
        options: &ReadOptions,
        sink: &mut dyn FnMut(Event<Self>) -> Result<(), Error>,
    ) -> Result<Summary, Error> {
        crate::reader::read_own(self, input, options, sink)
    }
}

macro_rules! built_in {
    ($game:expr, $name:literal, $suffix:literal, $($variant:literal),*) => {
        match $game.variant().as_str() {
            $($variant => Some(Input::built_in($name, include_bytes!(concat!("../starter/", $variant, $suffix)))),)*
            _ => None,
        }
    };
}

macro_rules! built_in_archives {
    ($($variant:literal),*) => {
        fn starter(&self) -> Option<Input> {
            built_in!(self, "starter archive", ".txt.gz", $($variant),*)
        }

        fn accuracy_set(&self) -> Option<Input> {
            built_in!(self, "built-in accuracy set", "-accuracy.txt.gz", $($variant),*)
        }
    };
}

impl Archived for Reversi {
    fn formats(&self) -> Vec<Format<Reversi>> {
        let own = [wthor::FORMAT, ggf::FORMAT, sgf::format(), pgn::FORMAT, botzone::format(), csv::format()];
        own.into_iter().chain([logistello::FORMAT, egaroucid::BOARD_AND_SCORE, obf::FORMAT]).collect()
    }

    fn random_opening(&self, path: &str, first_line: &str) -> Option<usize> {
        egaroucid::random_opening(path, first_line)
    }

    built_in_archives!("reversi");
}

impl Archived for Gomoku {
    fn formats(&self) -> Vec<Format<Gomoku>> {
        vec![psq::FORMAT, sgf::format(), botzone::format(), csv::format(), offsets::FORMAT]
    }

    built_in_archives!("gomoku");
}

impl Archived for Amazons {
    fn formats(&self) -> Vec<Format<Amazons>> {
        vec![sgf::format(), championship::FORMAT, botzone::format(), csv::format()]
    }

    built_in_archives!("amazons", "amazons-10");
}
