//! Reversi's formats and archives.

mod egaroucid;
mod logistello;
mod obf;

use crate::{Archived, Format, Input};
use evalsmith_engine::reversi::Reversi;

impl Archived for Reversi {
    fn formats(&self) -> Vec<Format<Reversi>> {
        vec![logistello::FORMAT, egaroucid::BOARD_AND_SCORE, obf::FORMAT]
    }

    fn random_opening(&self, path: &str, first_line: &str) -> Option<usize> {
        egaroucid::random_opening(path, first_line)
    }

    fn starter(&self) -> Option<Input> {
        Some(Input::built_in("starter archive", include_bytes!("../../starter/reversi.txt.gz")))
    }

    fn accuracy_set(&self) -> Option<Input> {
        Some(Input::built_in("built-in accuracy set", include_bytes!("../../starter/reversi-accuracy.txt.gz")))
    }
}

/// Splits a line that opens with the cells of a board into them and what follows.
fn split_board(line: &str) -> Option<(&str, &str)> {
    let cells = line.bytes().take_while(|cell| b"XxOo*-.".contains(cell)).count();
    // Half a board is plainly meant as one, and gets the parser's error.
    (cells >= 32).then(|| line.split_at(cells))
}
