//! The rules, and what a model sees. The engine supplies the rest.

use evalsmith_engine::{
    Color, Error, Extracted, Features, Grid, GridGame, GridPoint, Shape, Stones,
};

const GRID: Grid = Grid::new(7, 6);
/// The shifts of a step across, down and along both diagonals.
const STEPS: [usize; 4] = [1, GRID.stride(), GRID.stride() - 1, GRID.stride() + 1];

#[derive(Clone, Debug)]
pub struct ConnectFour;

/// The points from which four of `points` lie in a line with this step.
fn fours(points: u128, step: usize) -> u128 {
    points & (points >> step) & (points >> (2 * step)) & (points >> (3 * step))
}

impl GridGame for ConnectFour {
    const NAME: &str = "connect4";
    const GRID: Grid = GRID;
    const SYMMETRIES: usize = 2;
    type Extractor = Lines;

    /// A disc rests on another, or on the floor.
    fn playable(&self, discs: &Stones) -> u128 {
        (discs.all() | !GRID.points()) >> GRID.stride()
    }

    fn winner(&self, discs: &Stones) -> Option<Color> {
        STEPS
            .iter()
            .any(|&step| fours(discs.opponent, step) != 0)
            .then_some(!discs.to_move)
    }

    fn extractor(&self, shape: &Shape) -> Result<Lines, Error> {
        if *shape != Shape::new(&[], &["fours"], 1) {
            return Err(Error::new(
                "connect4 has one stage, and the one term `fours`",
            ));
        }
        let mut lines = Vec::new();
        for step in STEPS {
            for first in GridPoint::each(fours(GRID.points(), step)) {
                let line = [0, 1, 2, 3]
                    .map(|place| GRID.point_of_index(first.index() + place * step).unwrap());
                lines.extend([line, line.map(|point| GRID.transform_point(point, 1))]);
            }
        }
        Ok(Lines(lines))
    }
}

/// Each line of four points, followed by its mirror image. The two share a row for each of the 81 ways to fill them.
pub struct Lines(Vec<[GridPoint; 4]>);

impl Features<ConnectFour> for Lines {
    fn rows(&self) -> usize {
        self.0.len() / 2 * 81
    }

    fn stage(&self, _ply: usize) -> usize {
        0
    }

    fn extract(&self, positions: &[Stones], out: &mut Extracted) {
        out.clear(positions.len());
        for (line, number) in self.0.iter().zip(0..) {
            for discs in positions {
                let holds = |side: u128, point: &GridPoint| u32::from(side & point.bit() != 0);
                let digit = |point| holds(discs.mover, point) + 2 * holds(discs.opponent, point);
                out.rows.push(
                    line.iter()
                        .fold(number / 2, |row, point| 3 * row + digit(point)),
                );
            }
        }
    }
}

impl evalsmith_data::Archived for ConnectFour {}
impl evalsmith_arena::Playable for ConnectFour {}
