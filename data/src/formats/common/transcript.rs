//! A game on each line: a list of moves, a board and moves, or a line of evalsmith's own archives.

use super::boards::{self, Board};
use super::{archive, moves};
use crate::formats::grammar::{Grammar, Layout};
use crate::replay::{Parsed, Rules};

pub(crate) const GRAMMAR: Grammar = Grammar {
    name: "transcript",
    layout: Layout::Lines {
        resembles,
        parse: |context, line| parse(context.rules, line),
    },
    claim: |_, head| archive::claim(head),
};

fn resembles(rules: &Rules, line: &str) -> bool {
    match Board::split(rules, line) {
        Some(board) => board.has_moves(rules),
        None => line.starts_with('|') || moves::resembles(rules, line),
    }
}

fn parse(rules: &Rules, line: &str) -> Parsed {
    if line.contains('|') && archive::has_fields(line) {
        archive::parse(rules, line)
    } else {
        boards::parse_board_or_moves(rules, line)
    }
}
