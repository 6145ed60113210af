//! The weights of all stages at once, with each stage's tied to its neighbours'.
//!
//! A user's features are few, dense and alike, which would make plain gradient descent crawl. So the steps are scaled
//! by the inverse of the Hessian. Entries of tables are many and sparse, and get only its diagonal.

use super::data::{Data, Judged};
use super::lbfgs::minimise;
use crate::fit::algebra::inverse;
use ndarray::{Array1, Array2, Axis, s};
use rayon::prelude::*;
use std::ops::Range;

/// Just enough of an L2 penalty to keep weights finite where the data would part perfectly.
const RIDGE: f64 = 1e-3;
/// An entry of a table is drawn towards 0 as if by so many rows, and towards itself in the next stage as if by so many.
const ENTRY_SHRINKAGE: f64 = 4.0;
const ENTRY_SMOOTHING: f64 = 50.0;
/// The multiplications that may go into the Hessians. Beyond that they are sampled, and the stages share one.
const HESSIAN_WORK: usize = 6_000_000_000;
/// Those that may go into the steps of one solution.
const STEP_WORK: usize = 1_500_000_000;

/// A line of weights for each stage: those of the features, and then those of the entries.
pub(super) type Weights = Array2<f64>;

pub(super) struct Solver<'a> {
    stages: &'a [Data],
    features: usize,
    /// The Hessian in the features of each stage, or one that stands for a stage of the mean size.
    hessians: Vec<Array2<f64>>,
    /// The inverse of their sum, for a change that all stages make together.
    pooled: Array2<f64>,
    /// The diagonal of the Hessian. Only the entries' part is used.
    diagonal: Weights,
}

fn with_ridge(matrix: &Array2<f64>, ridge: f64) -> Array2<f64> {
    inverse(&(matrix + ridge * Array2::eye(matrix.nrows())))
}

pub(super) fn judge(stages: &[Data], weights: &Weights) -> Vec<Judged> {
    stages
        .par_iter()
        .enumerate()
        .map(|(stage, data)| data.judge(&data.sums(weights.row(stage))))
        .collect()
}

impl<'a> Solver<'a> {
    /// Takes the curvature at `weights`.
    pub(super) fn new(stages: &'a [Data], weights: &Weights) -> Solver<'a> {
        let features = stages[0].values.ncols();
        let judged = judge(stages, weights);
        let rows: usize = stages.iter().map(|data| data.values.nrows()).sum();
        let stride = (rows * features * features)
            .div_ceil(HESSIAN_WORK)
            .clamp(1, (rows / (5 * features.max(1))).max(1));
        let hessian = |(data, judged): (&Data, &Judged)| data.hessian(&judged.curvatures, stride);
        let zeros = Array2::zeros((features, features));
        let (hessians, sum) = if 20 * stages.len() * features.pow(3) <= HESSIAN_WORK {
            let hessians: Vec<_> = stages.par_iter().zip(&judged).map(hessian).collect();
            let sum = hessians.iter().fold(zeros, |sum, own| sum + own);
            (hessians, sum)
        } else {
            let sum = stages
                .iter()
                .zip(&judged)
                .map(hessian)
                .fold(zeros, |sum, own| sum + own);
            (vec![&sum / stages.len() as f64], sum)
        };
        let mut diagonal = Weights::zeros(weights.dim());
        for ((mut line, data), judged) in diagonal.rows_mut().into_iter().zip(stages).zip(&judged) {
            line.assign(&data.spread(&judged.curvatures, weights.ncols()));
        }
        Solver {
            stages,
            features,
            hessians,
            pooled: with_ridge(&sum, RIDGE),
            diagonal,
        }
    }

    /// The inverse of each stage's Hessian, or one for all, with that Hessian.
    pub(super) fn inverses(&self, ridge: f64) -> Vec<(Array2<f64>, &Array2<f64>)> {
        if self.stages.len() == 1 && ridge == 0.0 {
            return vec![(self.pooled.clone(), &self.hessians[0])];
        }
        self.hessians
            .par_iter()
            .map(|hessian| (with_ridge(hessian, RIDGE + ridge), hessian))
            .collect()
    }

    fn loss_and_gradient(&self, weights: &Weights, smoothing: f64) -> (f64, Weights) {
        let (count, width) = weights.dim();
        let by_column = |feature: f64, entry: f64| {
            Array1::from_shape_fn(width, |column| {
                if column < self.features {
                    feature
                } else {
                    entry
                }
            })
        };
        let ridge = by_column(RIDGE, ENTRY_SHRINKAGE / count as f64);
        let tie = by_column(smoothing, ENTRY_SMOOTHING);
        let mut gradient = weights * &ridge;
        let changes = &weights.slice(s![1.., ..]) - &weights.slice(s![..-1, ..]);
        let pulls = &changes * &tie;
        let mut loss = ((weights * &gradient).sum() + (&changes * &pulls).sum()) / 2.0;
        gradient.slice_mut(s![1.., ..]).scaled_add(1.0, &pulls);
        gradient.slice_mut(s![..-1, ..]).scaled_add(-1.0, &pulls);
        let of_stage = |(stage, data): (usize, &Data)| {
            let judged = data.judge(&data.sums(weights.row(stage)));
            (judged.loss, data.spread(&judged.gradients, width))
        };
        let own: Vec<_> = self.stages.par_iter().enumerate().map(of_stage).collect();
        for (mut line, (own_loss, own_gradient)) in gradient.rows_mut().into_iter().zip(own) {
            loss += own_loss;
            line += &own_gradient;
        }
        (loss, gradient)
    }

    /// Each entry's system across the stages is tridiagonal: eliminate forwards, then substitute backwards.
    fn precondition_entries(&self, lines: &mut Weights) {
        let (count, width) = lines.dim();
        let mut shares = vec![0.0; count];
        for column in self.features..width {
            let mut share = 0.0;
            let mut value = 0.0;
            for stage in 0..count {
                let links = f64::from(u8::from(stage > 0) + u8::from(stage + 1 < count));
                let pivot = self.diagonal[[stage, column]]
                    + ENTRY_SHRINKAGE / count as f64
                    + ENTRY_SMOOTHING * (links - share);
                share = ENTRY_SMOOTHING / pivot;
                value = (lines[[stage, column]] + ENTRY_SMOOTHING * value) / pivot;
                shares[stage] = share;
                lines[[stage, column]] = value;
            }
            for stage in (0..count - 1).rev() {
                lines[[stage, column]] += shares[stage] * lines[[stage + 1, column]];
            }
        }
    }

    /// Moves `weights` to the least loss, with a stage's features tied to the next one's as if by `smoothing` rows.
    /// The weights in `frozen` stay as they are.
    pub(super) fn solve(&self, weights: &mut Weights, smoothing: f64, frozen: Range<usize>) {
        let is_tied = self.stages.len() > 1 && smoothing > 0.0;
        let inverses = self.inverses(if is_tied { 2.0 * smoothing } else { 0.0 });
        let precondition = |gradient: &Weights| {
            let own = gradient.slice(s![.., ..self.features]);
            let mut scaled = gradient.clone();
            let mut features = scaled.slice_mut(s![.., ..self.features]);
            match &inverses[..] {
                [(shared, _)] => features.assign(&own.dot(shared)),
                _ => (0..inverses.len()).for_each(|stage| {
                    features
                        .row_mut(stage)
                        .assign(&inverses[stage].0.dot(&own.row(stage)))
                }),
            }
            if is_tied {
                features += &self.pooled.dot(&own.sum_axis(Axis(0)));
            }
            self.precondition_entries(&mut scaled);
            scaled.slice_mut(s![.., frozen.clone()]).fill(0.0);
            scaled
        };
        let work = self.stages.iter().map(Data::size).sum::<usize>() + 30 * weights.len();
        let most_steps = (STEP_WORK / work.max(1)).clamp(40, 2000);
        let tolerance = if most_steps == 2000 { 1e-14 } else { 1e-8 };
        minimise(
            weights,
            &|weights| self.loss_and_gradient(weights, smoothing),
            &precondition,
            (tolerance, most_steps),
        );
    }
}
