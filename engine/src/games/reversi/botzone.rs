use super::{Move, Reversi, Square};
use crate::botzone::BotzoneGame;

impl BotzoneGame for Reversi {
    fn coordinate_names(&self) -> &'static [&'static str] {
        &["x", "y"]
    }

    fn coordinates(&self, played: Move) -> Vec<i32> {
        match played {
            Move::Place(square) => vec![square.column() as i32, square.row() as i32],
            Move::Pass => vec![-1, -1],
        }
    }

    fn move_at(&self, coordinates: &[i32]) -> Option<Move> {
        match *coordinates {
            [-1, _] => Some(Move::Pass),
            [x, y] => Square::at(x as usize, y as usize).map(Move::Place),
            _ => None,
        }
    }
}
