//! What the model sees, the evaluation that adds it up, and a plain alpha-beta search.

use crate::rules::{CELLS, ConnectFour, Position, STEPS};
use evalsmith_engine::{
    Analysis, Error, Evaluator, Extracted, Features, Game, Limits, Scale, Searcher, Shape, Tables, Values, Weights,
};

/// Every line of four cells is a pattern, with a weight for each way of filling it. Mirror images share theirs.
#[derive(Clone)]
pub struct Fours(Vec<(usize, [u32; 4])>);

impl Fours {
    pub fn new(shape: &Shape) -> Result<Fours, Error> {
        if *shape != Shape::new(&[], &["fours"], 1) {
            return Err(Error::new("connect4 has one stage, and the one term `fours`"));
        }
        let lines = (0..56).flat_map(|first| STEPS.map(|step| [0, 1, 2, 3].map(|place| first + place * step)));
        let lines = lines.filter(|line| line.iter().all(|&cell| cell < 64 && CELLS >> cell & 1 == 1)).enumerate();
        let mirrored = |line: [u32; 4]| line.map(|cell| 48 - cell / 8 * 8 + cell % 8);
        Ok(Fours(lines.flat_map(|(number, line)| [(number, line), (number, mirrored(line))]).collect()))
    }

    fn rows_of(&self, [own, other]: Position) -> impl Iterator<Item = usize> {
        let digit = move |cell: &u32| (2 * (own >> cell & 1) + (other >> cell & 1)) as usize;
        self.0.iter().map(move |(number, line)| line.iter().fold(*number, |row, cell| 3 * row + digit(cell)))
    }
}

impl Features<ConnectFour> for Fours {
    fn rows(&self) -> usize {
        self.0.len() / 2 * 81
    }
    fn stage(&self, _: usize) -> usize {
        0
    }
    fn extract(&self, positions: &[Position], out: &mut Extracted) {
        out.clear(positions.len());
        for (index, &position) in positions.iter().enumerate() {
            out.set(index, self.rows_of(position).map(|row| (row as u32, 1.0)));
        }
    }
}

#[derive(Clone)]
pub struct Table(Fours, Tables);

impl Table {
    pub fn new(weights: &Weights) -> Result<Table, Error> {
        let fours = Fours::new(&weights.shape)?;
        weights.check(fours.rows())?;
        let Values::Tables(tables) = &weights.values else { return Err(Error::new("connect4 takes only tables")) };
        Ok(Table(fours, tables.clone()))
    }
}

impl Evaluator<ConnectFour> for Table {
    fn evaluate(&self, position: &Position) -> f32 {
        let (Table(fours, tables), most) = (self, Scale::DECIDED as f32 - 1.0);
        let sum = || fours.rows_of(*position).map(|row| f32::from(tables.stages[0][row])).sum::<f32>();
        ConnectFour.result(position).map_or_else(|| (sum() / tables.steps as f32).clamp(-most, most), |end| end as f32)
    }
}

pub struct Search(pub Table);

impl Search {
    fn best(&self, position: &Position, depth: u32, alpha: f32, beta: f32) -> (Option<u8>, f32) {
        if depth == 0 || ConnectFour.result(position).is_some() {
            return (None, self.0.evaluate(position));
        }
        let mut best = (None, f32::MIN);
        for column in ConnectFour.legal_moves(position) {
            let Some(next) = ConnectFour.play(position, column).filter(|_| best.1 < beta) else { break };
            let score = -self.best(&next, depth - 1, -beta, -alpha.max(best.1)).1;
            best = if score > best.1 { (Some(column), score) } else { best };
        }
        best
    }
}

impl Searcher<ConnectFour> for Search {
    /// It keeps to a depth, and knows no clock.
    fn search(&mut self, position: &Position, limits: &Limits) -> Analysis<u8> {
        let (best, score) = self.best(position, limits.depth.unwrap_or(8).max(1), f32::MIN, f32::MAX);
        Analysis::new(best, score)
    }

    fn forget(&mut self) {}
}
