use super::{Gomoku, Point, Position};
use crate::Error;
use crate::botzone::BotzoneGame;
use crate::botzone::wire::to_move;

impl BotzoneGame for Gomoku {
    fn coordinate_names(&self) -> &'static [&'static str] {
        &["x", "y"]
    }

    fn coordinates(&self, played: Point) -> Vec<i32> {
        if played == Point::SWAP {
            return vec![-1, -1];
        }
        vec![played.x.into(), played.y.into()]
    }

    fn move_at(&self, coordinates: &[i32]) -> Option<Point> {
        match *coordinates {
            [-1, -1] if self.has_swap => Some(Point::SWAP),
            [x, y] => Point::at(x as usize, y as usize),
            _ => None,
        }
    }

    /// Where White may swap, the judge takes any point that is not free for that.
    fn move_in(&self, position: &Position, coordinates: &[i32]) -> Result<Point, Error> {
        let is_free = self
            .move_at(coordinates)
            .is_some_and(|point| self.is_free(position, point));
        if self.may_swap(position) && !is_free {
            return Ok(Point::SWAP);
        }
        to_move(self, coordinates)
    }

    fn is_on_botzone(&self) -> bool {
        Gomoku {
            has_swap: false,
            ..*self
        } == Gomoku::default()
    }
}
