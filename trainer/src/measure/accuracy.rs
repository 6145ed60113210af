//! How far an evaluation or a search is from a reference, and whether one is nearer than another.

use super::calibration::{Calibration, calibration};
use crate::Case;
use evalsmith_data::LabelKind;
use evalsmith_engine::{Analysis, Game, Scale};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

/// With more distinct plies than this, they are reported in stages of four, or a multiple.
const MAX_STAGES: usize = 16;

/// A mean with its 95% interval.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Interval {
    /// The mean.
    pub mean: f64,
    /// Half the interval's width; `None` if all values come from one game.
    pub margin: Option<f64>,
}

/// The mean of values that are tagged with their records. The interval counts a record once.
fn interval(values: impl Iterator<Item = (u64, f64)>) -> Option<Interval> {
    let mut records: BTreeMap<u64, (f64, f64)> = BTreeMap::new();
    for (record, value) in values {
        let (count, sum) = records.entry(record).or_default();
        (*count, *sum) = (*count + 1.0, *sum + value);
    }
    let count = records.values().map(|record| record.0).sum::<f64>();
    let groups = records.len() as f64;
    let mean = records.values().map(|record| record.1).sum::<f64>() / count;
    let scatter: f64 = records
        .values()
        .map(|(count, sum)| (sum - count * mean).powi(2))
        .sum();
    let margin = (groups > 1.0).then(|| 1.96 * (scatter * groups / (groups - 1.0)).sqrt() / count);
    (groups > 0.0 && !mean.is_nan()).then_some(Interval { mean, margin })
}

/// The error in one part of the game.
#[derive(Clone, Debug, Serialize)]
pub struct StageFigures {
    /// The most and the fewest plies left.
    pub empties: (usize, usize),
    /// Positions judged on.
    pub positions: usize,
    /// Mean absolute error.
    pub mae: f64,
    /// Root mean square error.
    pub rmse: f64,
    /// The positions whose reference is exact. That of the others is a search.
    pub exact: usize,
}

/// The error on the games' paths, or off them.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct PathFigures {
    /// Positions judged on.
    pub positions: usize,
    /// Mean absolute error.
    pub mae: f64,
    /// Mean of the estimate less the reference.
    pub bias: f64,
}

/// How one model did. For a player that reports no scores, its errors are NaN.
#[derive(Clone, Debug, Serialize)]
pub struct Figures {
    /// Positions judged on.
    pub positions: usize,
    /// Mean absolute error.
    pub mae: f64,
    /// Half the width of its 95% interval.
    pub mae_margin: Option<f64>,
    /// Root mean square error.
    pub rmse: f64,
    /// Mean of the estimate less the reference.
    pub bias: f64,
    /// The factor that brings estimated margins nearest to the reference, by least squares. Engines differ in scale.
    pub scale: Option<f64>,
    /// The mean absolute error of the estimates times that factor.
    pub scaled_mae: Option<f64>,
    /// On the scale of odds, the cross-entropy against the reference. The errors above are then of the chance of winning.
    pub log_loss: Option<f64>,
    /// How often it plays the move that the reference chose.
    pub move_agreement: Option<f64>,
    /// The share of the positions that are not drawn in which it names the right winner.
    pub sign_agreement: Option<f64>,
    /// Positions in which every move has a score.
    pub move_positions: usize,
    /// The share of those in which it plays a best move.
    pub best_move_rate: Option<f64>,
    /// What its moves lose there, on average.
    pub discs_lost: Option<f64>,
    /// The error by stage, from the opening on.
    pub by_stage: Vec<StageFigures>,
    /// The error on positions of play, if there are others too.
    pub on_path: Option<PathFigures>,
    /// The error a few random moves away from those, where most leaves of a search lie.
    pub off_path: Option<PathFigures>,
    /// On the scale of odds, how often its stated chances come true.
    pub calibration: Option<Calibration>,
}

impl<G: Game> Case<G> {
    /// The estimate less the reference: as margins, or as chances of winning.
    pub fn error(&self, answer: &Analysis<G::Move>) -> Option<f64> {
        self.truth.map(|truth| {
            f64::from(self.scale.expectation(answer.score) - self.scale.expectation(truth.score))
        })
    }

    fn log_loss(&self, answer: &Analysis<G::Move>) -> Option<f64> {
        self.truth
            .filter(|_| self.scale == Scale::Odds)
            .map(|truth| self.scale.error(answer.score, truth.score).into())
    }

    /// How much worse the answer's move is than the best, where every move has a score.
    pub fn loss(&self, answer: &Analysis<G::Move>) -> Option<f64> {
        let best = self
            .move_scores
            .iter()
            .map(|scored| scored.1)
            .reduce(f32::max)?;
        self.move_scores
            .iter()
            .find(|scored| Some(scored.0) == answer.best)
            .map(|scored| f64::from(best - scored.1))
    }
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (count, sum) = values.fold((0.0, 0.0), |(count, sum), value| (count + 1.0, sum + value));
    (count > 0.0).then(|| sum / count)
}

/// The best factor for the estimates in pairs of an estimate and its reference, and the error that it leaves.
fn rescale(pairs: &[(f64, f64)]) -> Option<(f64, f64)> {
    let squares =
        mean(pairs.iter().map(|pair| pair.0 * pair.0)).filter(|&squares| squares > 0.0)?;
    let factor = mean(pairs.iter().map(|pair| pair.0 * pair.1))? / squares;
    Some((
        factor,
        mean(pairs.iter().map(|pair| (factor * pair.0 - pair.1).abs()))?,
    ))
}

/// The figures of one model's answers, over the cases that have a reference.
pub fn measure<G: Game>(game: &G, cases: &[Case<G>], answers: &[Analysis<G::Move>]) -> Figures {
    let pairs = || cases.iter().zip(answers);
    let errors: Vec<(&Case<G>, f64)> = pairs()
        .filter_map(|(case, answer)| Some((case, case.error(answer)?)))
        .collect();
    let losses: Vec<f64> = pairs()
        .filter_map(|(case, answer)| case.loss(answer))
        .collect();
    let left = |case: &Case<G>| game.max_ply() - game.ply(&case.position);
    let plies = cases.iter().map(left).collect::<BTreeSet<_>>().len();
    let width = if plies > MAX_STAGES {
        4 * plies.div_ceil(4 * MAX_STAGES)
    } else {
        1
    };
    let summary = |errors: &[(&Case<G>, f64)]| StageFigures {
        empties: errors
            .iter()
            .map(|error| left(error.0))
            .fold((0, usize::MAX), |(most, fewest), left| {
                (most.max(left), fewest.min(left))
            }),
        positions: errors.len(),
        mae: mean(errors.iter().map(|error| error.1.abs())).unwrap_or(0.0),
        rmse: mean(errors.iter().map(|error| error.1.powi(2)))
            .unwrap_or(0.0)
            .sqrt(),
        exact: errors
            .iter()
            .filter(|error| {
                error
                    .0
                    .truth
                    .is_some_and(|truth| truth.kind == LabelKind::Exact)
            })
            .count(),
    };
    let [on_path, off_path] = [false, true].map(|is_off_path| {
        let own = errors
            .iter()
            .filter(move |error| error.0.is_off_path == is_off_path)
            .map(|error| error.1);
        Some(PathFigures {
            positions: own.clone().count(),
            mae: mean(own.clone().map(f64::abs))?,
            bias: mean(own)?,
        })
    });
    let mut stages: BTreeMap<usize, Vec<(&Case<G>, f64)>> = BTreeMap::new();
    errors.iter().for_each(|&error| {
        stages
            .entry(left(error.0).div_ceil(width))
            .or_default()
            .push(error)
    });
    let decided = pairs().filter_map(|(case, answer)| {
        Some(case.truth.filter(|truth| truth.score != 0.0)?.score * answer.score)
    });
    let decided = decided.filter(|product| !product.is_nan());
    let StageFigures {
        positions,
        mae,
        rmse,
        ..
    } = summary(&errors);
    let margins = pairs().filter(|(case, _)| case.scale == Scale::Margin);
    let margins = margins
        .filter_map(|(case, answer)| Some((f64::from(answer.score), f64::from(case.truth?.score))));
    let rescaled = rescale(&margins.collect::<Vec<_>>());
    Figures {
        positions,
        mae,
        mae_margin: interval(
            errors
                .iter()
                .map(|(case, error)| (case.record, error.abs())),
        )
        .and_then(|interval| interval.margin),
        rmse,
        bias: mean(errors.iter().map(|error| error.1)).unwrap_or(0.0),
        scale: rescaled.map(|rescaled| rescaled.0),
        scaled_mae: rescaled.map(|rescaled| rescaled.1),
        log_loss: mean(pairs().filter_map(|(case, answer)| case.log_loss(answer)))
            .filter(|loss| !loss.is_nan()),
        move_agreement: mean(
            pairs().filter_map(|(case, answer)| Some(f64::from(Some(case.chosen?) == answer.best))),
        ),
        sign_agreement: mean(decided.map(|product| f64::from(product > 0.0))),
        move_positions: losses.len(),
        best_move_rate: mean(losses.iter().map(|&loss| f64::from(loss == 0.0))),
        discs_lost: mean(losses.iter().copied()),
        by_stage: stages
            .values()
            .rev()
            .map(|errors| summary(errors))
            .collect(),
        on_path: off_path.and(on_path),
        off_path,
        calibration: calibration(game, cases, answers),
    }
}

/// One model less another, position by position. Below 0, the first is the better.
#[derive(Clone, Debug, Serialize)]
pub struct Comparison {
    /// The difference in absolute error.
    pub mae: Option<Interval>,
    /// The difference in log loss.
    pub log_loss: Option<Interval>,
    /// The difference in what the moves lose.
    pub discs_lost: Option<Interval>,
}

/// The paired differences of `answers` less `baseline`.
pub fn compare<G: Game>(
    cases: &[Case<G>],
    answers: &[Analysis<G::Move>],
    baseline: &[Analysis<G::Move>],
) -> Comparison {
    let paired = |figure: fn(&Case<G>, &Analysis<G::Move>) -> Option<f64>| {
        let triples = cases.iter().zip(answers).zip(baseline);
        interval(triples.filter_map(|((case, one), other)| {
            Some((
                case.record,
                figure(case, one)?.abs() - figure(case, other)?.abs(),
            ))
        }))
    };
    Comparison {
        mae: paired(Case::error),
        log_loss: paired(Case::log_loss),
        discs_lost: paired(Case::loss),
    }
}

#[test]
fn a_difference_in_scale_is_told_from_an_error() {
    assert_eq!(rescale(&[(8.0, 4.0), (-2.0, -1.0)]), Some((0.5, 0.0)));
    assert_eq!(rescale(&[(2.0, 3.0), (-2.0, -5.0)]), Some((2.0, 1.0)));
    assert_eq!(rescale(&[(0.0, 3.0)]), None);
}
