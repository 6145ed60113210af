//! Moves and boards as text. Rows count from the top.

use super::{Gomoku, Point, Position};
use crate::{Color, Error, notation};

/// Follows a board on which Black has just lost by a foul.
const FOUL: &str = " foul";
pub(super) const SWAP: &str = "swap";

impl Gomoku {
    pub(super) fn read_moves(&self, text: &str) -> Result<Vec<Point>, Error> {
        let mut moves = Vec::new();
        let mut rest = text;
        while !rest.is_empty() {
            if let Some(length) = notation::gap(rest) {
                rest = &rest[length..];
                continue;
            }
            if self.has_swap
                && rest
                    .get(..SWAP.len())
                    .is_some_and(|word| word.eq_ignore_ascii_case(SWAP))
            {
                rest = &rest[SWAP.len()..];
                moves.push(Point::SWAP);
                continue;
            }
            let square = notation::take_square(&mut rest);
            let (x, y) = square
                .ok_or_else(|| notation::unexpected(moves.len(), "a point such as h8", rest))?;
            moves.push(Point { x, y });
        }
        Ok(moves)
    }

    pub(super) fn write_board(&self, position: &Position) -> String {
        let letter = |point: Point| {
            position
                .stone(point.x.into(), point.y.into())
                .map_or('-', Color::letter)
        };
        notation::board_text(self.points().map(letter), position.to_move)
            + if position.ends_in_foul() { FOUL } else { "" }
    }

    pub(super) fn read_board(&self, text: &str) -> Option<Result<Position, Error>> {
        if let Some(board) = text
            .trim_end()
            .strip_suffix(FOUL)
            .filter(|board| !board.ends_with(FOUL))
        {
            let impossible = || {
                Error::new("only a game of renju ends in a foul, with White to move and no five")
            };
            return Some(
                self.read_board(board)?
                    .and_then(|board| self.after_foul(board).ok_or_else(impossible)),
            );
        }
        let name = |index: usize| {
            self.points()
                .nth(index)
                .map(|point| point.to_string())
                .unwrap_or_default()
        };
        Some(
            notation::parse_board(text, self.size * self.size, "X, O or -", &name)?.and_then(
                |(cells, to_move)| {
                    let stone = |(point, cell)| Some((point, Color::from_letter(cell)?));
                    self.set_up(
                        &self
                            .points()
                            .zip(cells)
                            .filter_map(stone)
                            .collect::<Vec<_>>(),
                        to_move,
                    )
                },
            ),
        )
    }
}
