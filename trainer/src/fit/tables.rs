//! Pattern tables by stochastic gradient descent. Each thread owns a stage, so no update races another.

use super::learner::{Learner, quantise};
use super::loss::Loss;
use super::problem::Problem;
use super::samples::{Batch, count};
use crate::{Progress, Reporter};
use evalsmith_engine::network::Moment;
use evalsmith_engine::{Error, Tables, Values, Weights};
use rayon::prelude::*;

/// The learning rate of the last epoch, as a share of the first's.
const LAST_SHARE: f32 = 0.1;
/// Samples whose features are extracted at once.
const BATCH: usize = 64;
/// Samples that are all predicted before any moves the weights, so that their cache misses overlap.
const MINIBATCH: usize = 8;
/// How far a minibatch may move a typical prediction, in units of the learning rate times the error.
const MAX_REACH: f64 = 16.0;
/// The share of its own error that an input's weight may make a sample mend in one step.
const MAX_WEIGHTED_STEP: f32 = 0.5;
/// Rows that one thread smooths at a time.
const SMOOTHED_ROWS: usize = 1024;

/// A weight beside its share of the learning rate, so that an update touches one cache line.
#[derive(Clone, Copy)]
struct Entry {
    weight: f32,
    share: f32,
}

pub(super) struct TableLearner<'a> {
    problem: &'a Problem<'a>,
    stages: Vec<Vec<Entry>>,
    occurrences: &'a [Vec<f32>],
    /// The model that the fit started from. Where samples are few, weights stay near it.
    start: Option<&'a Tables>,
}

fn starting_weight(start: Option<&Tables>, stage: usize, row: usize) -> f32 {
    start.map_or(0.0, |tables| {
        f32::from(tables.stages[stage][row]) / tables.steps as f32
    })
}

/// Each entry's share of the learning rate, given how often it is `seen` in its stage.
fn shares(seen: &[f32], rare: f32, samples: f64) -> impl Iterator<Item = f32> {
    // A common entry takes many steps, and small ones keep it from jittering.
    // One whose values are large moves the prediction further for each.
    let share = move |seen: f32| (rare / (rare + seen) / (seen / samples as f32).max(1.0)).sqrt();
    // In a small stage even the commonest entries count as rare, and together they would overshoot.
    let reach = |&seen: &f32| {
        let frequency = f64::from(seen) / samples;
        frequency * f64::from(share(seen)) * (1.0 + (MINIBATCH - 1) as f64 * frequency.min(1.0))
    };
    let scale = (MAX_REACH / seen.iter().map(reach).sum::<f64>()).min(1.0) as f32;
    seen.iter().map(move |&seen| scale * share(seen))
}

impl<'a> TableLearner<'a> {
    pub(super) fn new(problem: &'a Problem<'a>, from: Option<&'a Values>) -> Self {
        let start = from.and_then(|values| {
            if let Values::Tables(tables) = values {
                Some(tables)
            } else {
                None
            }
        });
        let occurrences = &problem.occurrences;
        let stage = |(stage, seen): (usize, &Vec<f32>)| {
            let shares = shares(
                seen,
                problem.recipe.tables.rare as f32,
                problem.weights[stage].max(1e-9),
            );
            shares
                .enumerate()
                .map(|(row, share)| Entry {
                    weight: starting_weight(start, stage, row),
                    share,
                })
                .collect()
        };
        TableLearner {
            problem,
            stages: occurrences.iter().enumerate().map(stage).collect(),
            occurrences,
            start,
        }
    }

    /// One proximal step on the penalties `smoothing * (w[s] - w[s+1])^2` and `shrinkage * w[s]^2`.
    /// An entry resists in step with how often it was seen, so a rare one follows its neighbours.
    fn smooth(&mut self, learning_rate: f32) {
        let settings = &self.problem.recipe.tables;
        let (smoothing, shrinkage) = (settings.smoothing as f32, settings.shrinkage as f32);
        let mut parts: Vec<Vec<(usize, &mut [Entry])>> = Vec::new();
        parts.resize_with(
            self.problem.facts.dimensions.rows.div_ceil(SMOOTHED_ROWS),
            Vec::new,
        );
        for (stage, entries) in self
            .stages
            .iter_mut()
            .enumerate()
            .filter(|(stage, _)| !self.problem.stages[*stage].is_empty())
        {
            parts
                .iter_mut()
                .zip(entries.chunks_mut(SMOOTHED_ROWS))
                .for_each(|(part, chunk)| part.push((stage, chunk)));
        }
        parts
            .into_par_iter()
            .enumerate()
            .for_each(|(part, mut stages)| {
                // Each row's system is tridiagonal: eliminate forwards, then substitute backwards.
                let (first_row, last) = (part * SMOOTHED_ROWS, stages.len() - 1);
                let mut eliminated = vec![[(0.0f32, 0.0f32); SMOOTHED_ROWS]; stages.len() + 1];
                for (index, (stage, entries)) in stages.iter().enumerate() {
                    let links = f32::from(u8::from(index > 0) + u8::from(index < last));
                    for (row, (entry, seen)) in entries
                        .iter()
                        .zip(&self.occurrences[*stage][first_row..])
                        .enumerate()
                    {
                        let resistance = 1.0 / (learning_rate * entry.share) + seen / 2.0;
                        let change =
                            entry.weight - starting_weight(self.start, *stage, first_row + row);
                        let (share, value) = eliminated[index][row];
                        let pivot = 1.0 / (resistance + shrinkage + smoothing * (links - share));
                        eliminated[index + 1][row] = (
                            smoothing * pivot,
                            (resistance * change + smoothing * value) * pivot,
                        );
                    }
                }
                let mut later = [0.0; SMOOTHED_ROWS];
                for ((stage, entries), eliminated) in stages.iter_mut().zip(&eliminated[1..]).rev()
                {
                    for (row, (entry, (share, value))) in
                        entries.iter_mut().zip(eliminated).enumerate()
                    {
                        later[row] = value + share * later[row];
                        entry.weight =
                            later[row] + starting_weight(self.start, *stage, first_row + row);
                    }
                }
            });
    }

    /// The stage whose weights `stage` plays with.
    fn source(&self, stage: usize) -> usize {
        if self.start.is_some() {
            stage
        } else {
            self.problem.nearest_trained(stage)
        }
    }
}

/// Fits one minibatch of a full batch, from sample `first` on, and returns the sum of their errors.
#[inline]
fn step<const VALUED: bool>(
    loss: Loss,
    batch: &Batch,
    first: usize,
    learning_rate: f32,
    entries: &mut [Entry],
) -> f32 {
    let (mut changes, mut total) = ([0.0; MINIBATCH], 0.0);
    let columns = batch.features.rows.as_chunks::<BATCH>().0;
    let values = batch.features.values.as_chunks::<BATCH>().0;
    let value = |column: usize, sample: usize| {
        if VALUED {
            values[column][sample % BATCH]
        } else {
            1.0
        }
    };
    for (number, column) in columns.iter().enumerate() {
        for ((sum, &row), sample) in changes
            .iter_mut()
            .zip(&column[first..first + MINIBATCH])
            .zip(first..)
        {
            *sum += entries[row as usize].weight * value(number, sample);
        }
    }
    // How far a step with a weight of 1 moves a sample's prediction, for each point of its error.
    let reach = |sample: usize| {
        let of_column = |(number, column): (usize, &[u32; BATCH])| {
            entries[column[sample] as usize].share * value(number, sample).powi(2)
        };
        learning_rate * columns.iter().enumerate().map(of_column).sum::<f32>()
    };
    for (sample, change) in (first..).zip(&mut changes) {
        let label = &batch.labels[sample];
        let (error, gradient) = loss.error_and_gradient(*change, label);
        *change = learning_rate * gradient;
        // A heavy sample would overshoot, and the fit run away.
        if label.weight > 1.0 && !label.built_in {
            let most = (MAX_WEIGHTED_STEP / reach(sample)).max(1.0);
            *change *= (most / label.weight).min(1.0);
        }
        total += if label.weight > 0.0 { error } else { 0.0 };
    }
    // Sample by sample: neighbours in a column often share a row, and each update would wait for the last.
    for (sample, change) in (first..).zip(changes) {
        let mut number = 0;
        let mut add = |row: u32| {
            let entry = &mut entries[row as usize];
            entry.weight += change * entry.share * value(number, sample);
            number += 1;
        };
        let mut eights = columns.chunks_exact(8);
        for eight in &mut eights {
            eight.iter().for_each(|column| add(column[sample % BATCH]));
        }
        eights
            .remainder()
            .iter()
            .for_each(|column| add(column[sample % BATCH]));
    }
    total
}

fn descend(
    problem: &Problem,
    stage: usize,
    epoch: u32,
    learning_rate: f32,
    entries: &mut [Entry],
    report: Reporter,
) -> Result<f64, Error> {
    let mut stream = problem.stream(stage, epoch);
    let mut batch = problem.samples.batch();
    let (mut total, mut unreported) = (0.0, 0);
    loop {
        stream.fill(BATCH, &mut batch)?;
        unreported += batch.labels.len();
        if batch.labels.is_empty() || unreported >= 1 << 16 {
            problem.cancel.check()?;
            report(Progress::Steps(std::mem::take(&mut unreported) as u64));
        }
        if batch.labels.is_empty() {
            return Ok(total);
        }
        // Weightless samples fill up the last batch, so that the inner loops have a fixed stride.
        batch.pad(BATCH);
        batch.extract(problem.game);
        let step = if batch.features.values.is_empty() {
            step::<false>
        } else {
            step::<true>
        };
        for first in (0..BATCH).step_by(MINIBATCH) {
            total += f64::from(step(problem.loss, &batch, first, learning_rate, entries));
        }
    }
}

impl Learner for TableLearner<'_> {
    fn epoch(&mut self, epoch: u32, report: Reporter) -> Result<f64, Error> {
        let problem = self.problem;
        let done = epoch as f32 / (problem.recipe.fit.epochs - 1).max(1) as f32;
        let learning_rate =
            problem.recipe.tables.learning_rate as f32 * (1.0 + (LAST_SHARE - 1.0) * done);
        // The largest stages go first, so that the threads finish together.
        let mut stages: Vec<(usize, &mut Vec<Entry>)> =
            self.stages.iter_mut().enumerate().collect();
        stages.sort_by_key(|(stage, _)| {
            std::cmp::Reverse(count(problem.stages[*stage].iter().copied()))
        });
        let fitted = stages.into_iter().par_bridge().map(|(stage, entries)| {
            Ok((
                stage,
                descend(problem, stage, epoch, learning_rate, entries, report)?,
            ))
        });
        let mut errors: Vec<(usize, f64)> = fitted.collect::<Result<_, Error>>()?;
        errors.sort_by_key(|error| error.0);
        self.smooth(learning_rate);
        Ok(errors.iter().map(|error| error.1).sum())
    }

    fn predict(&self, moment: Moment, batch: &mut Batch) -> Vec<f32> {
        batch.extract(self.problem.game);
        let features = &batch.features;
        let entries = &self.stages[self.source(moment.stage)];
        let score = |index| {
            features
                .of(index)
                .map(|(row, value)| entries[row as usize].weight * value)
                .sum()
        };
        (0..features.positions).map(score).collect()
    }

    fn weights(&self) -> Result<Weights, Error> {
        let settings = &self.problem.recipe.tables;
        let (scale, thrift) = (settings.quantisation_scale as f32, settings.thrift as f32);
        let mut stages: Vec<Vec<i16>> = Vec::new();
        let zeros = vec![0; self.problem.facts.dimensions.rows];
        for stage in 0..self.stages.len() {
            let source = self.source(stage);
            if stage > 0 && source == self.source(stage - 1) {
                stages.push(stages[stage - 1].clone());
                continue;
            }
            let mut rounded = stages.last().unwrap_or(&zeros).clone();
            let entries = self.stages[source]
                .par_iter()
                .zip(&self.occurrences[source]);
            rounded
                .par_iter_mut()
                .zip(entries)
                .with_min_len(SMOOTHED_ROWS)
                .try_for_each(|(rounded, (entry, seen))| {
                    // A weight that repeats the last stage's is nearly free to store, so a change has to earn its bits.
                    let harm = (seen + 1.0) * (entry.weight - f32::from(*rounded) / scale).powi(2);
                    if harm.is_nan() || harm >= thrift || self.start.is_some() {
                        *rounded = quantise(entry.weight, scale)?;
                    }
                    Ok::<(), Error>(())
                })?;
            stages.push(rounded);
        }
        Ok(Weights::new(
            self.problem.recipe.shape(),
            Values::Tables(Tables {
                steps: settings.quantisation_scale,
                stages,
            }),
        ))
    }

    fn state(&self) -> Vec<Vec<f32>> {
        self.stages
            .iter()
            .map(|stage| stage.iter().map(|entry| entry.weight).collect())
            .collect()
    }

    fn restore(&mut self, state: &[Vec<f32>]) -> bool {
        for (stage, weights) in self.stages.iter_mut().zip(state) {
            stage
                .iter_mut()
                .zip(weights)
                .for_each(|(entry, &weight)| entry.weight = weight);
        }
        state
            .iter()
            .map(Vec::len)
            .eq(self.stages.iter().map(Vec::len))
    }
}
