use super::{Amazons, Move};
use crate::botzone::BotzoneGame;

impl BotzoneGame for Amazons {
    fn coordinate_names(&self) -> &'static [&'static str] {
        &["x0", "y0", "x1", "y1", "x2", "y2"]
    }

    fn coordinates(&self, played: Move) -> Vec<i32> {
        played
            .0
            .iter()
            .flat_map(|&(x, y)| [x.into(), y.into()])
            .collect()
    }

    fn move_at(&self, coordinates: &[i32]) -> Option<Move> {
        let [x0, y0, x1, y1, x2, y2] = *coordinates else {
            return None;
        };
        let on_board = coordinates
            .iter()
            .all(|&place| (place as usize) < self.size);
        on_board.then(|| Move([(x0, y0), (x1, y1), (x2, y2)].map(|(x, y)| (x as u8, y as u8))))
    }
}
