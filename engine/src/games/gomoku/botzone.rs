use super::{Gomoku, Point};
use crate::botzone::BotzoneGame;

impl BotzoneGame for Gomoku {
    fn coordinate_names(&self) -> &'static [&'static str] {
        &["x", "y"]
    }

    fn coordinates(&self, played: Point) -> Vec<i32> {
        vec![played.x.into(), played.y.into()]
    }

    fn move_at(&self, coordinates: &[i32]) -> Option<Point> {
        if let [x, y] = *coordinates {
            Point::at(x as usize, y as usize)
        } else {
            None
        }
    }
}
