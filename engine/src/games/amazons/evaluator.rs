//! Static evaluation from tables or a net.

use super::board::{Board, Squares, Steps};
use super::flood::Flood;
use super::policy::{MOVE_ROWS, each_arrow, each_slide};
use super::terms::ONE;
use super::{Amazons, AmazonsFeatures, Move, Position};
use crate::eval::network::{
    GROUP, Group, Inference, MAX_WIDTH, Moment, NetKernel, Network, Policy,
};
use crate::eval::scorer::logit;
use crate::{AlignedNumbers, Error, Evaluator, Scale, Values, Weights};
use std::sync::Arc;

/// One point, in the fixed-point scores of the evaluation and the search.
pub(super) const POINT: i32 = Weights::SCORE_STEPS;
pub(super) const WON: i32 = Scale::DECIDED * POINT;
/// An estimate stays a point short of a decided game.
const MOST: i32 = WON - POINT;
/// Room for the features of any position, which has at most four amazons a side.
const MOST_FEATURES: usize = 160;

/// The static evaluation of Amazons.
#[derive(Clone)]
pub struct AmazonsEvaluator(pub(super) Arc<Unpacked>);

pub(super) struct Unpacked {
    pub(super) features: AmazonsFeatures,
    pub(super) parameters: Vec<(String, f64)>,
    ordering: Vec<i16>,
    by_row: ByRow,
}

enum ByRow {
    Tables(Vec<Vec<i32>>),
    Net(Vec<Embeddings>, Inference),
}

/// For each group of the accumulator, every row.
type Embeddings = Arc<[AlignedNumbers]>;

/// Stages with the same embeddings share them, which keeps them in the cache.
fn embeddings_by_stage(network: &Network) -> Vec<Embeddings> {
    let plan = network.plan();
    let dimensions = plan.dimensions;
    let copies = |stage: usize| {
        let copy =
            move |tensor: usize| dimensions.copy(plan.tensors[tensor].by, Moment { stage, ply: 0 });
        plan.embeddings().map(copy)
    };
    let mut stages: Vec<Embeddings> = Vec::new();
    for stage in 0..dimensions.stages {
        let own = match stages.last() {
            Some(last) if copies(stage).eq(copies(stage - 1)) => last.clone(),
            _ => embeddings_of(network, stage),
        };
        stages.push(own);
    }
    stages
}

fn embeddings_of(network: &Network, stage: usize) -> Embeddings {
    let rows = network.plan().dimensions.rows;
    let width = network.embedding(stage, 0).count();
    let mut groups: Vec<_> = (0..width / GROUP)
        .map(|_| AlignedNumbers::zeros(rows * GROUP))
        .collect();
    let mut numbers: Vec<i16> = Vec::new();
    for row in 0..rows {
        numbers.clear();
        network
            .embedding(stage, row)
            .for_each(|number| numbers.push(number.into()));
        for (group, own) in groups.iter_mut().zip(numbers.chunks(GROUP)) {
            group[row * GROUP..][..GROUP].copy_from_slice(own);
        }
    }
    groups.into()
}

impl AmazonsEvaluator {
    pub(super) fn new(game: &Amazons, weights: &Weights) -> Result<AmazonsEvaluator, Error> {
        let features = AmazonsFeatures::new(game, &weights.shape)?;
        weights.check(features.terms.rows())?;
        weights.check_moves(MOVE_ROWS)?;
        let by_row = match weights.values {
            Values::Tables(ref tables) => {
                let scaled = |stage: &Vec<i16>| {
                    let step = POINT / tables.steps as i32;
                    stage
                        .iter()
                        .map(|&weight| i32::from(weight) * step)
                        .collect()
                };
                ByRow::Tables(tables.stages.iter().map(scaled).collect())
            }
            Values::Net(ref network) => {
                ByRow::Net(embeddings_by_stage(network), Inference::new(network, &[0]))
            }
        };
        let parameters = weights.parameters.clone();
        let ordering = weights.ordering.clone().unwrap_or_default();
        Ok(AmazonsEvaluator(Arc::new(Unpacked {
            features,
            parameters,
            ordering,
            by_row,
        })))
    }
}

impl Unpacked {
    #[inline(always)]
    pub(super) fn score_with<S: Squares, K: Flood<S> + NetKernel>(
        &self,
        kernel: K,
        board: Board<S>,
    ) -> i32 {
        if !board.can_move() {
            return -WON;
        }
        let stage = usize::from(self.features.stages[board.arrows()]);
        let score = match self.by_row {
            ByRow::Tables(ref stages) => {
                let weights = &stages[stage];
                let mut sum = 0;
                self.features.terms.each(
                    kernel,
                    board,
                    #[inline(always)]
                    |row, value| sum += i64::from(weights[row]) * i64::from(value),
                );
                (sum / i64::from(ONE)) as i32
            }
            ByRow::Net(ref stages, ref net) => {
                let mut accumulator = [Group::default(); MAX_WIDTH / GROUP];
                self.accumulate(kernel, board, &stages[stage], &mut accumulator);
                net.score_onto(
                    kernel,
                    Moment {
                        stage,
                        ply: board.arrows(),
                    },
                    &accumulator,
                    &[],
                )
            }
        };
        score.clamp(-MOST, MOST)
    }

    #[inline(always)]
    fn accumulate<S: Squares, K: Flood<S> + NetKernel>(
        &self,
        kernel: K,
        board: Board<S>,
        embeddings: &Embeddings,
        out: &mut [Group],
    ) {
        let mut features = [(0, 0); MOST_FEATURES];
        let mut count = 0;
        self.features.terms.each(
            kernel,
            board,
            #[inline(always)]
            |row, value| {
                features[count] = (row as u16, value as i16);
                count += usize::from(value != 0);
            },
        );
        for (sums, rows) in out.iter_mut().zip(embeddings.iter()) {
            *sums = kernel.weigh_rows(rows.as_chunks().0, &features[..count]);
        }
    }

    fn has_head(&self) -> bool {
        matches!(self.by_row, ByRow::Net(_, ref net) if net.has_policy())
    }

    pub(super) fn has_policy(&self) -> bool {
        self.has_head() || !self.ordering.is_empty()
    }

    #[inline(always)]
    fn head_with<S: Squares, K: Flood<S> + NetKernel>(
        &self,
        kernel: K,
        board: Board<S>,
    ) -> Option<Policy<'_>> {
        let ByRow::Net(ref stages, ref net) = self.by_row else {
            return None;
        };
        if !net.has_policy() {
            return None;
        }
        let stage = usize::from(self.features.stages[board.arrows()]);
        let mut accumulator = [Group::default(); MAX_WIDTH / GROUP];
        self.accumulate(kernel, board, &stages[stage], &mut accumulator);
        net.policy(
            kernel,
            Moment {
                stage,
                ply: board.arrows(),
            },
            &accumulator,
            &[],
        )
    }

    #[inline(always)]
    fn logits_with<S: Squares, K: Flood<S> + NetKernel>(
        &self,
        kernel: K,
        asked: Asked<S>,
        out: &mut Vec<(Steps, i32)>,
    ) {
        let Asked { board, begun, head } = asked;
        let ordering = &self.ordering[..];
        out.clear();
        match begun {
            None => each_slide(
                kernel,
                board,
                #[inline(always)]
                |from, to, rows| out.push(([from, to, from], logit(kernel, head, ordering, &rows))),
            ),
            Some([from, to, _]) => each_arrow(
                kernel,
                board,
                (from, to),
                #[inline(always)]
                |arrow, rows| out.push(([from, to, arrow], logit(kernel, head, ordering, &rows))),
            ),
        }
    }
}

/// The steps that a policy is asked about: the slides on a board, or the arrows after the slide that is `begun`.
#[derive(Clone, Copy)]
pub(super) struct Asked<'a, S> {
    pub(super) board: Board<S>,
    pub(super) begun: Option<Steps>,
    pub(super) head: Option<&'a Policy<'a>>,
}

/// A size of board, with the evaluation compiled for it.
pub(super) trait Scored: Squares {
    fn score(model: &Unpacked, board: Board<Self>) -> i32;
    /// The policy head's view of a board, if the model has one.
    fn head(model: &Unpacked, board: Board<Self>) -> Option<Policy<'_>>;
    /// Lists the steps with their logits, for a model that has a policy. A slide has its arrow on the square that it left.
    fn logits(model: &Unpacked, asked: Asked<Self>, out: &mut Vec<(Steps, i32)>);
}

macro_rules! scored {
    ($($bits:ty)*) => {$(
        impl Scored for $bits {
            fn score(model: &Unpacked, board: Board<$bits>) -> i32 {
                with_cpu!(cpu => model.score_with(cpu, board))
            }

            fn head(model: &Unpacked, board: Board<$bits>) -> Option<Policy<'_>> {
                with_cpu!(cpu => model.head_with(cpu, board))
            }

            fn logits(model: &Unpacked, asked: Asked<$bits>, out: &mut Vec<(Steps, i32)>) {
                with_cpu!(cpu => model.logits_with(cpu, asked, out))
            }
        }
    )*};
}

scored!(u64 u128);

/// Each move with the logarithm of its chance: that of its slide, times that of its arrow after the slide.
fn policy<S: Scored>(model: &Unpacked, board: Board<S>) -> Vec<(Move, f32)> {
    let head = S::head(model, board);
    let chances = |begun: Option<Steps>| {
        let mut steps = Vec::new();
        S::logits(
            model,
            Asked {
                board,
                begun,
                head: head.as_ref(),
            },
            &mut steps,
        );
        let best = steps.iter().map(|step| step.1).max().unwrap_or(0);
        let logit = move |steps: i32| (steps - best) as f32 / Weights::ORDERING_STEPS as f32;
        let total = steps
            .iter()
            .map(|step| logit(step.1).exp())
            .sum::<f32>()
            .ln();
        steps
            .into_iter()
            .map(move |step| (step.0, logit(step.1) - total))
    };
    let moves = chances(None).flat_map(|(slide, own)| {
        chances(Some(slide)).map(move |(steps, arrow)| (steps, own + arrow))
    });
    moves
        .map(|(steps, logit)| (model.features.game.move_of(steps), logit))
        .collect()
}

impl Evaluator<Amazons> for AmazonsEvaluator {
    fn evaluate(&self, position: &Position) -> f32 {
        with_board!(self.0.features.game, position, board => Scored::score(&self.0, board)) as f32
            / POINT as f32
    }

    fn policy(&self, position: &Position) -> Vec<(Move, f32)> {
        if !self.0.has_policy() {
            return Vec::new();
        }
        with_board!(self.0.features.game, position, board => policy(&self.0, board))
    }
}
