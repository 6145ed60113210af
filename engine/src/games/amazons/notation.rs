//! Moves and boards as text. Ranks count from the bottom, and boards are written from the top.

use super::{Amazons, Move, Position};
use crate::{Color, Error, notation};

impl Amazons {
    pub(super) fn square_text(&self, (x, y): (u8, u8)) -> String {
        format!(
            "{}{}",
            char::from(b'a' + x),
            self.size as i32 - i32::from(y)
        )
    }

    /// Reads moves such as `d1-d7/g7`, `d1d7(g7)` or `d1d7g7`.
    pub(super) fn read_moves(&self, text: &str) -> Result<Vec<Move>, Error> {
        let mut moves = Vec::new();
        let mut rest = text;
        while !rest.is_empty() {
            if let Some(length) = notation::gap(rest) {
                rest = &rest[length..];
                continue;
            }
            let start = rest;
            let mut squares = [(0, 0); 3];
            for (square, after) in squares.iter_mut().zip(["- ", "/( ", ")"]) {
                let (x, rank) = notation::take_square(&mut rest).ok_or_else(|| {
                    notation::unexpected(moves.len(), "a move such as d1-d7/g7", start)
                })?;
                if usize::from(x.max(rank)) >= self.size {
                    let expected = format!("squares of the {0}x{0} board", self.size);
                    return Err(notation::unexpected(moves.len(), &expected, start));
                }
                *square = (x, self.size as u8 - 1 - rank);
                rest = rest.trim_start_matches(|letter| after.contains(letter));
            }
            moves.push(Move(squares));
        }
        Ok(moves)
    }

    pub(super) fn write_board(&self, position: &Position) -> String {
        let board = position.board;
        let mover = position.to_move;
        let kinds = [
            (board.mover, mover.letter()),
            (board.opponent, (!mover).letter()),
            (board.empty, '-'),
        ];
        let letter = |square: usize| {
            kinds
                .iter()
                .find(|kind| (kind.0 >> square) & 1 == 1)
                .map_or('#', |kind| kind.1)
        };
        notation::board_text((0..self.size * self.size).map(letter), mover)
    }

    pub(super) fn read_board(&self, text: &str) -> Option<Result<Position, Error>> {
        let name = |square: usize| self.square_text(self.place(square as u8));
        Some(
            notation::parse_board(text, self.size * self.size, "X, O, # or -", &name)?.and_then(
                |(cells, to_move)| {
                    let squares = |letter: char| {
                        cells
                            .iter()
                            .rev()
                            .fold(0, |squares, &cell| 2 * squares + u128::from(cell == letter))
                    };
                    let [mover, opponent] =
                        [to_move, !to_move].map(|color: Color| squares(color.letter()));
                    self.position(mover, opponent, squares('-'), to_move)
                        .ok_or_else(|| Error::new("a side has more than four amazons"))
                },
            ),
        )
    }
}
