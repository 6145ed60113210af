use super::board::Square;
use super::rules::{Ataxx, Move, Position};
use crate::Error;
use crate::botzone::BotzoneGame;

fn squares(coordinates: &[i32]) -> Option<(Square, Square)> {
    let [x0, y0, x1, y1] = *coordinates else {
        return None;
    };
    Square::at(x0 as usize, y0 as usize).zip(Square::at(x1 as usize, y1 as usize))
}

impl BotzoneGame for Ataxx {
    fn coordinate_names(&self) -> &'static [&'static str] {
        &["x0", "y0", "x1", "y1"]
    }

    /// With no position to find its source in, a new stone has its own square twice.
    fn coordinates(&self, played: Move) -> Vec<i32> {
        if played == Move::PASS {
            return vec![-1; 4];
        }
        let places = [played.from.coordinates(), played.to.coordinates()];
        places.iter().flatten().map(|&place| place as i32).collect()
    }

    fn move_at(&self, coordinates: &[i32]) -> Option<Move> {
        if coordinates == [-1; 4] {
            return Some(Move::PASS);
        }
        squares(coordinates).and_then(|(from, to)| Move::between(from, to))
    }

    fn coordinates_in(&self, position: &Position, played: Move) -> Vec<i32> {
        let beside = Square::each(played.to.near() & position.mover).next();
        let from = beside.filter(|_| !played.is_jump()).unwrap_or(played.from);
        self.coordinates(Move { from, ..played })
    }

    fn move_in(&self, position: &Position, coordinates: &[i32]) -> Result<Move, Error> {
        let refusal = |cause: &str| Error::new(format!("{coordinates:?} {cause}"));
        match (self.move_at(coordinates), squares(coordinates)) {
            (Some(_), Some((from, _))) if position.mover & from.bit() == 0 => {
                Err(refusal("starts from no own stone"))
            }
            (Some(played), _) => Ok(played),
            (None, Some(_)) => Err(refusal("goes more than two steps")),
            (None, None) => Err(refusal("is off the board")),
        }
    }
}
