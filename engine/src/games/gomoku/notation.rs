//! Moves and boards as text. Rows count from the top.

use super::{Gomoku, Point, Position};
use crate::{Color, Error, Game, notation};

impl Gomoku {
    pub(super) fn read_moves(&self, text: &str) -> Result<Vec<Point>, Error> {
        let (mut moves, mut rest) = (Vec::new(), text);
        while !rest.is_empty() {
            if let Some(length) = notation::gap(rest) {
                rest = &rest[length..];
                continue;
            }
            let square = notation::take_square(&mut rest);
            let (x, y) = square.ok_or_else(|| notation::unexpected(moves.len(), "a point such as h8", rest))?;
            moves.push(Point { x, y });
        }
        Ok(moves)
    }

    pub(super) fn write_board(&self, position: &Position) -> String {
        let letter = |point: Point| position.stone(point.x.into(), point.y.into()).map_or('-', Color::letter);
        notation::board_text(self.points().map(letter), position.to_move)
    }

    pub(super) fn read_board(&self, text: &str) -> Option<Result<Position, Error>> {
        let name = |index: usize| self.points().nth(index).map(|point| point.to_string()).unwrap_or_default();
        Some(notation::parse_board(text, self.max_ply(), "X, O or -", &name)?.and_then(|(cells, to_move)| {
            let stone = |(point, cell)| Some((point, Color::from_letter(cell)?));
            self.set_up(&self.points().zip(cells).filter_map(stone).collect::<Vec<_>>(), to_move)
        }))
    }
}
