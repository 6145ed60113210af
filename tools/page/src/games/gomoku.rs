//! The winning five, and renju's forbidden points.

use super::Shown;
use evalsmith_engine::gomoku::{Gomoku, Point, Position, Rule};
use evalsmith_engine::{Color, Game};
use std::iter::successors;

impl Shown for Gomoku {
    fn winning_line(&self, position: &Position) -> Vec<usize> {
        let mover = self.to_move(position);
        let Some(score) = self.result(position).filter(|&score| score != 0) else {
            return Vec::new();
        };
        let winner = if score > 0 { mover } else { !mover };
        let overline_wins = self.rule() == Rule::Freestyle
            || (self.rule() == Rule::Renju && winner == Color::White);
        let size = self.size() as isize;
        let cells = self.board_text(position).into_bytes();
        let letter = if winner == Color::Black { b'X' } else { b'O' };
        let own = |&(x, y): &(isize, isize)| {
            (0..size).contains(&x)
                && (0..size).contains(&y)
                && cells[(y * size + x) as usize] == letter
        };
        let mut squares = Vec::new();
        for (x, y) in (0..size * size).map(|square| (square % size, square / size)) {
            for (dx, dy) in [(1, 0), (0, 1), (1, 1), (1, -1)]
                .into_iter()
                .filter(|&(dx, dy)| !own(&(x - dx, y - dy)))
            {
                let run =
                    successors(Some((x, y)), |&(x, y)| Some((x + dx, y + dy))).take_while(own);
                let run: Vec<usize> = run.map(|(x, y)| (y * size + x) as usize).collect();
                if run.len() == 5 || (run.len() > 5 && overline_wins) {
                    squares.extend(run);
                }
            }
        }
        squares
    }

    fn forbidden(&self, position: &Position) -> Vec<usize> {
        let size = if self.result(position).is_none() {
            self.size()
        } else {
            0
        };
        let is_foul = |&square: &usize| {
            Point::at(square % size, square / size).is_some_and(|at| self.is_foul(position, at))
        };
        (0..size * size).filter(is_foul).collect()
    }
}
