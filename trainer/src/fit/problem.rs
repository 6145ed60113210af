//! What tables and nets are fitted to: the data by stage, and the loss.

use super::extractor::{Extractor, Facts};
use super::fill::opening;
use super::loss::Loss;
use super::recipe::Recipe;
use super::samples::{Block, Samples, Stream, count};
use super::training::Training;
use evalsmith_engine::{CancelToken, Error, Lessons, Random, mix};
use rayon::prelude::*;

/// Blocks of a stage that are read at a time, so that its plies are mixed.
const INTERLEAVED: usize = 32;

pub(super) struct Problem<'a> {
    pub(super) game: &'a dyn Extractor,
    pub(super) facts: &'a Facts,
    pub(super) samples: &'a Samples,
    pub(super) recipe: &'a Recipe,
    pub(super) loss: Loss,
    pub(super) seed: u64,
    pub(super) cancel: &'a CancelToken,
    /// For each ply, how often an epoch takes its samples.
    repeats: Vec<usize>,
    /// The training blocks of each stage, as often as an epoch takes them.
    pub(super) stages: Vec<Vec<&'a Block>>,
    /// For each stage, the summed weight of the samples that have each row, times the square of its value.
    pub(super) occurrences: Vec<Vec<f32>>,
    /// For each stage, the summed weight of its samples.
    pub(super) weights: Vec<f64>,
}

fn repeated<'a>(
    samples: &'a Samples,
    repeats: &[usize],
    ply: usize,
) -> impl Iterator<Item = &'a Block> + use<'a> {
    std::iter::repeat_n(&samples.plies[ply].training, repeats[ply]).flatten()
}

impl<'a> Problem<'a> {
    pub(super) fn new(
        game: &'a dyn Extractor,
        samples: &'a Samples,
        training: &'a Training,
    ) -> Result<Self, Error> {
        let facts = game.facts();
        let recipe = &training.recipe;
        let mut stages = vec![Vec::new(); facts.dimensions.stages];
        let repeats = opening::repeats(&samples.plies, recipe.fit.opening_share);
        for (ply, &stage) in facts.stage_by_ply.iter().enumerate() {
            stages[stage].extend(repeated(samples, &repeats, ply));
        }
        if samples
            .plies
            .iter()
            .all(|ply| count(&ply.training) == ply.built_in)
        {
            return Err(Error::new(
                "there is no position to train on: the games are unfinished, end before the move from which they \
                 are trusted, or are so few that all fell to validation",
            ));
        }
        let mut problem = Problem {
            game,
            facts,
            samples,
            recipe,
            loss: Loss::new(recipe, facts.scale, facts.max_score()),
            seed: training.seed,
            cancel: &training.cancel,
            repeats,
            stages,
            occurrences: Vec::new(),
            weights: Vec::new(),
        };
        (problem.occurrences, problem.weights) = problem.count_rows()?.into_iter().unzip();
        Ok(problem)
    }

    /// The distinct training positions that the inputs give a stage.
    pub(super) fn positions_in(&self, stage: usize) -> u64 {
        let plies = self.facts.plies(stage).map(|ply| &self.samples.plies[ply]);
        plies.map(|ply| count(&ply.training) - ply.built_in).sum()
    }

    /// The samples of an epoch, with the added ones.
    pub(super) fn epoch_samples(&self) -> u64 {
        count(self.stages.iter().flatten().copied())
    }

    pub(super) fn positions(&self) -> u64 {
        (0..self.stages.len())
            .map(|stage| self.positions_in(stage))
            .sum()
    }

    /// The stage itself if it has samples, and otherwise the nearest that has.
    pub(super) fn nearest_trained(&self, stage: usize) -> usize {
        (0..self.stages.len())
            .filter(|&other| !self.stages[other].is_empty())
            .min_by_key(|other| other.abs_diff(stage))
            .unwrap_or(stage)
    }

    /// One shuffled pass over a stage.
    pub(super) fn stream(&self, stage: usize, epoch: u32) -> Stream<'a> {
        Stream::new(
            self.samples,
            self.stages[stage].clone(),
            INTERLEAVED,
            &mut self.shuffler(epoch, stage),
        )
    }

    /// One shuffled pass over a ply. Each of its blocks is a random draw already.
    pub(super) fn stream_of_ply(&self, ply: usize, epoch: u32) -> Stream<'a> {
        Stream::new(
            self.samples,
            repeated(self.samples, &self.repeats, ply).collect(),
            1,
            &mut self.shuffler(epoch, ply),
        )
    }

    fn shuffler(&self, epoch: u32, stream: usize) -> Random {
        Random::new(mix(self.seed, epoch.into()), stream as u64)
    }

    /// The occurrences and the weight of each stage.
    fn count_rows(&self) -> Result<Vec<(Vec<f32>, f64)>, Error> {
        let count_stage = |blocks: &Vec<&Block>| {
            // In f32 the sums would stall at 16 million.
            let mut sums = vec![0.0f64; self.facts.dimensions.rows];
            let mut total = 0.0;
            let mut batch = self.samples.batch();
            let mut lessons = Lessons::default();
            for block in blocks {
                self.cancel.check()?;
                self.samples.read(block, &mut batch)?;
                batch.lessons(self.game, false, &mut lessons);
                let weight = |label| self.loss.weight(label);
                let weights: Vec<f32> = batch.labels.iter().map(weight).collect();
                total += weights.iter().copied().map(f64::from).sum::<f64>();
                for column in lessons.columns.rows.chunks_exact(weights.len()) {
                    for (&row, &weight) in column.iter().zip(&weights) {
                        sums[row as usize] += f64::from(weight);
                    }
                }
                for run in &lessons.runs {
                    let weight = weights[run.position];
                    for &(row, value) in &lessons.features[run.features.clone()] {
                        sums[row as usize] += f64::from(weight * (value * value));
                    }
                }
            }
            Ok((sums.into_iter().map(|sum| sum as f32).collect(), total))
        };
        self.stages
            .par_iter()
            .with_max_len(1)
            .map(count_stage)
            .collect()
    }
}
