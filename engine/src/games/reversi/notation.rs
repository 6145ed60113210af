//! Moves and boards as text.

use super::{Move, Position, Square};
use crate::{Color, Error, notation};

const PASSES: [&str; 4] = ["pass", "pa", "ps", "--"];

/// Reads squares and passes, in either case, with or without spaces, commas and move numbers between them.
pub(super) fn parse_moves(text: &str) -> Result<Vec<Move>, Error> {
    let mut moves = Vec::with_capacity(text.len().min(128) / 2);
    let mut rest = text;
    while let Some(first) = rest.as_bytes().first() {
        let bytes = rest.as_bytes();
        let digits = |from: usize| {
            bytes[from..]
                .iter()
                .take_while(|byte| byte.is_ascii_digit())
                .count()
        };
        let square = bytes
            .get(1)
            .and_then(|&row| Square::from_letters(*first, row));
        let starts_with = |word: &str| {
            rest.get(..word.len())
                .is_some_and(|start| start.eq_ignore_ascii_case(word))
        };
        let length = if let Some(square) = square.filter(|_| digits(2) == 0) {
            moves.push(Move::Place(square));
            2
        } else if let Some(word) = PASSES
            .iter()
            .find(|word| starts_with(word) && !starts_with("-->"))
        {
            moves.push(Move::Pass);
            word.len()
        } else {
            notation::gap(rest)
                .ok_or_else(|| notation::unexpected(moves.len(), "a square from a1 to h8", rest))?
        };
        rest = &rest[length..];
    }
    Ok(moves)
}

pub(super) fn board_text(position: &Position) -> String {
    let black = position.discs(Color::Black);
    let white = position.discs(Color::White);
    let letter = |index: u32| {
        ['-', 'X', 'O'][(((black >> index) & 1) + 2 * ((white >> index) & 1)) as usize]
    };
    notation::board_text((0..64).map(letter), position.to_move)
}

pub(super) fn parse_board(text: &str) -> Option<Result<Position, Error>> {
    let (cells, to_move) = match notation::parse_board(text, 64, "X, O or -", &|index| {
        Square::from_index(index as u32).to_string()
    })? {
        Ok(board) => board,
        Err(error) => return Some(Err(error)),
    };
    let discs = |letter: char| {
        cells
            .iter()
            .rev()
            .fold(0, |discs, &cell| 2 * discs + u64::from(cell == letter))
    };
    Position::new(discs('X'), discs('O'), to_move).map(Ok)
}
