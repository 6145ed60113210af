//! How far an evaluation or a search is from a reference, and whether one is nearer than another.

use crate::analyst::Crew;
use crate::{AnalystFactory, Progress, Reporter, read_records};
use evalsmith_data::{Archived, Input, Label, ReadOptions};
use evalsmith_engine::{Analysis, Error, Game, Scale, mix};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

/// With more distinct plies than this, they are reported in stages of four, or a multiple.
const MAX_STAGES: usize = 16;

/// A position to be judged on.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Case<G: Game> {
    /// The position.
    pub position: G::Position,
    /// The number of its record. Positions of one game are not independent.
    pub record: u64,
    /// The reference score: the file's, until the caller puts another there.
    pub truth: Option<Label>,
    /// The exact score of every legal move, if the file has them all and there is a choice.
    pub move_scores: Vec<(G::Move, f32)>,
    /// The move that the reference chose, if that is known.
    pub chosen: Option<G::Move>,
    scale: Scale,
}

/// Which positions to judge on.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CaseFilter {
    /// Plies left in the game.
    pub left: RangeInclusive<usize>,
    /// The most positions that have a score in the file; more are sampled from.
    pub most_scored: usize,
    /// The most positions where the reference has to be searched for.
    pub most_searched: usize,
    /// Whether the scores in the files are to be ignored.
    pub searched: bool,
    /// Decides the sample.
    pub seed: u64,
}

impl Default for CaseFilter {
    fn default() -> CaseFilter {
        CaseFilter { left: 0..=usize::MAX, most_scored: 200_000, most_searched: 1000, searched: false, seed: 1 }
    }
}

/// The distinct positions with the least hashes: an even sample, whatever the order of the input.
struct Sampler<G: Game> {
    kept: BTreeMap<u64, (u64, Case<G>)>,
    most: usize,
    sampled: bool,
}

impl<G: Game> Sampler<G> {
    fn offer(&mut self, hash: u64, order: u64, case: impl FnOnce() -> Case<G>) {
        if self.kept.len() < self.most || self.kept.last_key_value().is_some_and(|(&last, _)| hash <= last) {
            self.kept.entry(hash).or_insert_with(|| (order, case()));
        } else {
            self.sampled = true;
        }
        if self.kept.len() > self.most {
            self.sampled = self.kept.pop_last().is_some();
        }
    }
}

/// The positions that have a score in the inputs or, if none has or `filter` says so, a sample of all.
pub fn collect_cases<G: Archived>(
    game: &G,
    inputs: &[Input],
    options: &ReadOptions,
    filter: &CaseFilter,
    report: Reporter,
) -> Result<Vec<Case<G>>, Error> {
    let [mut scored, mut any] =
        [filter.most_scored, filter.most_searched].map(|most| Sampler { kept: BTreeMap::new(), most, sampled: false });
    let (mut records, mut order) = (0, 0);
    read_records(game, inputs, options, report, &mut |record| {
        records += 1;
        for (index, position) in record.line.positions().iter().enumerate() {
            let over = index == record.line.moves().len() && game.result(position).is_some();
            if over || !filter.left.contains(&(game.max_ply() - game.ply(position))) {
                continue;
            }
            order += 1;
            let case = |truth: Option<Label>| {
                let complete = index == 0 && record.move_scores.len() == game.legal_moves(position).len().max(2);
                Case {
                    position: *position,
                    record: records,
                    truth,
                    chosen: truth
                        .and(record.line.moves().get(index))
                        .copied()
                        .filter(|_| game.ply(position) >= record.trusted_from),
                    scale: game.scale(),
                    move_scores: if complete { record.move_scores.clone() } else { Vec::new() },
                }
            };
            match record.label(index).filter(|_| !filter.searched) {
                // A file of scored positions is taken line by line, as published figures take it.
                Some(label) => scored.offer(mix(filter.seed, order), order, || case(Some(label))),
                None => any.offer(mix(filter.seed, game.key(position)), order, || case(None)),
            }
        }
        Ok(())
    })?;
    let chosen = if scored.kept.is_empty() { any } else { scored };
    if chosen.sampled {
        report(Progress::Note(&format!("judging on a sample of {} positions", chosen.most)));
    }
    let mut cases: Vec<(u64, Case<G>)> = chosen.kept.into_values().collect();
    cases.sort_by_key(|case| case.0);
    if cases.is_empty() {
        return Err(Error::new("no position is left to judge on"));
    }
    Ok(cases.into_iter().map(|case| case.1).collect())
}

/// Asks an analyst about every case, on all threads.
pub fn analyse_cases<G: Game>(
    cases: &[Case<G>],
    name: &str,
    analyst: AnalystFactory<G>,
    report: Reporter,
) -> Result<Vec<Analysis<G::Move>>, Error> {
    report(Progress::Task(&format!("asking {name}"), Some(cases.len() as u64)));
    Crew::new(analyst).map(cases, report, |analyst, case| analyst.analyse(&case.position))
}

/// A mean with its 95% interval.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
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
    let (count, groups) = (records.values().map(|record| record.0).sum::<f64>(), records.len() as f64);
    let mean = records.values().map(|record| record.1).sum::<f64>() / count;
    let scatter: f64 = records.values().map(|(count, sum)| (sum - count * mean).powi(2)).sum();
    let margin = (groups > 1.0).then(|| 1.96 * (scatter * groups / (groups - 1.0)).sqrt() / count);
    (groups > 0.0).then_some(Interval { mean, margin })
}

/// The error in one part of the game.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct StageFigures {
    /// The most and the fewest plies left.
    pub empties: (usize, usize),
    /// Positions judged on.
    pub positions: usize,
    /// Mean absolute error.
    pub mae: f64,
    /// Root mean square error.
    pub rmse: f64,
}

/// How one model did.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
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
}

impl<G: Game> Case<G> {
    /// The estimate less the reference: as margins, or as chances of winning.
    pub fn error(&self, answer: &Analysis<G::Move>) -> Option<f64> {
        self.truth.map(|truth| f64::from(self.scale.expectation(answer.score) - self.scale.expectation(truth.score)))
    }

    fn log_loss(&self, answer: &Analysis<G::Move>) -> Option<f64> {
        self.truth.filter(|_| self.scale == Scale::Odds).map(|truth| self.scale.error(answer.score, truth.score).into())
    }

    /// How much worse the answer's move is than the best, where every move has a score.
    pub fn loss(&self, answer: &Analysis<G::Move>) -> Option<f64> {
        let best = self.move_scores.iter().map(|scored| scored.1).reduce(f32::max)?;
        self.move_scores.iter().find(|scored| Some(scored.0) == answer.best).map(|scored| f64::from(best - scored.1))
    }
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (count, sum) = values.fold((0.0, 0.0), |(count, sum), value| (count + 1.0, sum + value));
    (count > 0.0).then(|| sum / count)
}

/// The figures of one model's answers, over the cases that have a reference.
pub fn measure<G: Game>(game: &G, cases: &[Case<G>], answers: &[Analysis<G::Move>]) -> Figures {
    let pairs = || cases.iter().zip(answers);
    let errors: Vec<(&Case<G>, f64)> = pairs().filter_map(|(case, answer)| Some((case, case.error(answer)?))).collect();
    let losses: Vec<f64> = pairs().filter_map(|(case, answer)| case.loss(answer)).collect();
    let left = |case: &Case<G>| game.max_ply() - game.ply(&case.position);
    let plies = cases.iter().map(left).collect::<BTreeSet<_>>().len();
    let width = if plies > MAX_STAGES { 4 * plies.div_ceil(4 * MAX_STAGES) } else { 1 };
    let summary = |errors: &[(&Case<G>, f64)]| StageFigures {
        empties: errors
            .iter()
            .map(|error| left(error.0))
            .fold((0, usize::MAX), |(most, fewest), left| (most.max(left), fewest.min(left))),
        positions: errors.len(),
        mae: mean(errors.iter().map(|error| error.1.abs())).unwrap_or(0.0),
        rmse: mean(errors.iter().map(|error| error.1.powi(2))).unwrap_or(0.0).sqrt(),
    };
    let mut stages: BTreeMap<usize, Vec<(&Case<G>, f64)>> = BTreeMap::new();
    errors.iter().for_each(|&error| stages.entry(left(error.0).div_ceil(width)).or_default().push(error));
    let decided =
        pairs().filter_map(|(case, answer)| Some(case.truth.filter(|truth| truth.score != 0.0)?.score * answer.score));
    let StageFigures { positions, mae, rmse, .. } = summary(&errors);
    Figures {
        positions,
        mae,
        mae_margin: interval(errors.iter().map(|(case, error)| (case.record, error.abs())))
            .and_then(|interval| interval.margin),
        rmse,
        bias: mean(errors.iter().map(|error| error.1)).unwrap_or(0.0),
        log_loss: mean(pairs().filter_map(|(case, answer)| case.log_loss(answer))),
        move_agreement: mean(pairs().filter_map(|(case, answer)| Some(f64::from(Some(case.chosen?) == answer.best)))),
        sign_agreement: mean(decided.map(|product| f64::from(product > 0.0))),
        move_positions: losses.len(),
        best_move_rate: mean(losses.iter().map(|&loss| f64::from(loss == 0.0))),
        discs_lost: mean(losses.iter().copied()),
        by_stage: stages.values().rev().map(|errors| summary(errors)).collect(),
    }
}

/// One model less another, position by position. Below 0, the first is the better.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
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
            Some((case.record, figure(case, one)?.abs() - figure(case, other)?.abs()))
        }))
    };
    Comparison { mae: paired(Case::error), log_loss: paired(Case::log_loss), discs_lost: paired(Case::loss) }
}
