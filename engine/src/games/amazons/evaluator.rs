//! Static evaluation from tables or a net.

use super::board::{Board, Squares};
use super::features::ROWS;
use super::flood::Flood;
use super::terms::ONE;
use super::{Amazons, AmazonsFeatures, Position};
use crate::eval::network::{GROUP, Group, Inference, MAX_WIDTH, Moment, NetKernel, Network};
use crate::{Error, Evaluator, Net, Scale, Values, Weights};
use std::sync::Arc;

/// One point, in the fixed-point scores of the evaluation and the search.
pub(super) const POINT: i32 = Net::OUTPUT_STEPS;
pub(super) const WON: i32 = Scale::DECIDED * POINT;
/// An estimate stays a point short of a decided game.
const MOST: i32 = WON - POINT;
/// Room for the features of any position, which has at most four amazons a side.
const MOST_FEATURES: usize = 64;

/// The static evaluation of Amazons.
#[derive(Clone)]
pub struct AmazonsEvaluator(pub(super) Arc<Unpacked>);

pub(super) struct Unpacked {
    pub(super) features: AmazonsFeatures,
    pub(super) parameters: Vec<(String, f64)>,
    by_row: ByRow,
}

enum ByRow {
    Tables(Vec<[i32; ROWS]>),
    Net(Vec<Embeddings>, Inference),
}

/// For each group of the accumulator, every row.
type Embeddings = Arc<[[Group; ROWS]]>;

/// Stages with the same embeddings share them, which keeps them in the cache.
fn embeddings_by_stage(network: &Network) -> Vec<Embeddings> {
    let mut stages: Vec<Embeddings> = Vec::new();
    for stage in 0..network.plan().dimensions.stages {
        let rows: Vec<Vec<i16>> = (0..ROWS).map(|row| network.embedding(stage, row).map(i16::from).collect()).collect();
        let group = |group: usize| std::array::from_fn(|row| rows[row].as_chunks().0[group]);
        let own: Embeddings = (0..rows[0].len() / GROUP).map(group).collect();
        stages.push(stages.last().filter(|&last| *last == own).cloned().unwrap_or(own));
    }
    stages
}

impl AmazonsEvaluator {
    pub(super) fn new(game: &Amazons, weights: &Weights) -> Result<AmazonsEvaluator, Error> {
        let features = AmazonsFeatures::new(game, &weights.shape)?;
        weights.check(ROWS)?;
        let by_row = match weights.values {
            Values::Tables(ref tables) => {
                let scaled =
                    |stage: &Vec<i16>| std::array::from_fn(|row| i32::from(stage[row]) * (POINT / tables.steps as i32));
                ByRow::Tables(tables.stages.iter().map(scaled).collect())
            }
            ref net => ByRow::Net(embeddings_by_stage(&*net.network()?), net.inference(&[0])?),
        };
        Ok(AmazonsEvaluator(Arc::new(Unpacked { features, parameters: weights.parameters.clone(), by_row })))
    }
}

impl Unpacked {
    #[inline(always)]
    pub(super) fn score_with<S: Squares, K: Flood<S> + NetKernel>(&self, kernel: K, board: Board<S>) -> i32 {
        if !board.can_move() {
            return -WON;
        }
        let stage = usize::from(self.features.stages[board.arrows()]);
        let score = match self.by_row {
            ByRow::Tables(ref stages) => {
                let (weights, mut sum) = (&stages[stage], 0);
                self.features.terms.each(
                    kernel,
                    board,
                    #[inline(always)]
                    |row, value| sum += i64::from(weights[row]) * i64::from(value),
                );
                (sum / i64::from(ONE)) as i32
            }
            ByRow::Net(ref stages, ref net) => {
                let (mut features, mut count) = ([(0, 0); MOST_FEATURES], 0);
                self.features.terms.each(
                    kernel,
                    board,
                    #[inline(always)]
                    |row, value| {
                        features[count] = (row as u16, value as i16);
                        count += usize::from(value != 0);
                    },
                );
                let mut accumulator = [Group::default(); MAX_WIDTH / GROUP];
                for (sums, rows) in accumulator.iter_mut().zip(stages[stage].iter()) {
                    *sums = kernel.weigh_rows(rows, &features[..count]);
                }
                net.score_onto(kernel, Moment { stage, ply: board.arrows() }, &accumulator, &[])
            }
        };
        score.clamp(-MOST, MOST)
    }
}

/// A size of board, with the evaluation compiled for it.
pub(super) trait Scored: Squares {
    fn score(model: &Unpacked, board: Board<Self>) -> i32;
}

impl Scored for u64 {
    fn score(model: &Unpacked, board: Board<u64>) -> i32 {
        with_cpu!(cpu => model.score_with(cpu, board))
    }
}

impl Scored for u128 {
    fn score(model: &Unpacked, board: Board<u128>) -> i32 {
        with_cpu!(cpu => model.score_with(cpu, board))
    }
}

impl Evaluator<Amazons> for AmazonsEvaluator {
    fn evaluate(&self, position: &Position) -> f32 {
        with_board!(self.0.features.game, position, board => Scored::score(&self.0, board)) as f32 / POINT as f32
    }
}
