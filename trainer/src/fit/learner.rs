//! What tables and net have in common: the data by stage, the loss, and the rounding.

use crate::fit::samples::{Block, Sample, Samples, Stream, count};
use crate::{Recipe, Reporter};
use evalsmith_engine::{Error, Extracted, Features, Game, Random, Scale, Weights, mix};
use rayon::prelude::*;

/// Weights in floating point, and the means to improve them.
pub(super) trait Learner: Sync {
    /// Makes pass number `epoch`, from 0, and returns the sum of the errors met on the way.
    fn epoch(&mut self, epoch: u32, report: Reporter) -> Result<f64, Error>;
    /// The scores before rounding.
    fn predict(&self, stage: usize, features: &Extracted) -> Vec<f32>;
    /// The weights, rounded for the engine.
    fn weights(&self) -> Result<Weights, Error>;
    /// All that changes from epoch to epoch.
    fn state(&self) -> Vec<Vec<f32>>;
    /// Undoes `state`, and says whether the sizes were right.
    fn restore(&mut self, state: &[Vec<f32>]) -> bool;
}

pub(super) struct Problem<'a, G: Game> {
    pub(super) samples: &'a Samples<G>,
    pub(super) features: &'a G::Features,
    pub(super) recipe: &'a Recipe,
    pub(super) seed: u64,
    /// The training blocks of each stage.
    pub(super) stages: Vec<Vec<&'a Block>>,
    /// For each stage, the summed weight of the samples that have each row, times the square of its value.
    pub(super) occurrences: Vec<Vec<f32>>,
}

impl<'a, G: Game> Problem<'a, G> {
    pub(super) fn new(
        samples: &'a Samples<G>,
        features: &'a G::Features,
        recipe: &'a Recipe,
        seed: u64,
    ) -> Result<Self, Error> {
        let mut stages = vec![Vec::new(); recipe.shape().stages];
        for (ply, blocks) in samples.plies.iter().enumerate() {
            stages[features.stage(ply)].extend(&blocks.training);
        }
        if stages.iter().all(Vec::is_empty) {
            return Err(Error::new(
                "there is no position to train on: the games are unfinished, end before the move from which they \
                 are trusted, or are so few that all fell to validation",
            ));
        }
        let problem = Problem { samples, features, recipe, seed, stages, occurrences: Vec::new() };
        Ok(Problem { occurrences: problem.count_rows()?, ..problem })
    }

    pub(super) fn positions_in(&self, stage: usize) -> u64 {
        count(self.stages[stage].iter().copied())
    }

    /// The summed weight of a stage's samples.
    pub(super) fn weight_in(&self, stage: usize) -> f64 {
        let plies = self.samples.plies.iter().enumerate();
        plies.filter(|(ply, _)| self.features.stage(*ply) == stage).map(|(_, ply)| ply.weight).sum()
    }

    pub(super) fn positions(&self) -> u64 {
        (0..self.stages.len()).map(|stage| self.positions_in(stage)).sum()
    }

    /// The stage itself if it has samples, and otherwise the nearest that has.
    pub(super) fn nearest_trained(&self, stage: usize) -> usize {
        (0..self.stages.len())
            .filter(|&other| !self.stages[other].is_empty())
            .min_by_key(|other| other.abs_diff(stage))
            .unwrap_or(stage)
    }

    pub(super) fn stream(&self, stage: usize, epoch: u32) -> Stream<'a, G> {
        Stream::new(self.samples, &self.stages[stage], &mut Random::new(mix(self.seed, epoch.into()), stage as u64))
    }

    fn count_rows(&self) -> Result<Vec<Vec<f32>>, Error> {
        let count_stage = |blocks: &Vec<&Block>| {
            // In f32 the sums would stall at 16 million.
            let mut sums = vec![0.0f64; self.features.rows()];
            let mut batch = Batch::default();
            for block in blocks {
                batch.samples = self.samples.read(block)?;
                batch.extract::<G>(self.features);
                let Extracted { rows, values, .. } = &batch.features;
                for (place, (&row, sample)) in rows.iter().zip(batch.samples.iter().cycle()).enumerate() {
                    sums[row as usize] +=
                        f64::from(sample.weight * values.get(place).map_or(1.0, |value| value * value));
                }
            }
            Ok(sums.into_iter().map(|sum| sum as f32).collect())
        };
        self.stages.par_iter().with_max_len(1).map(count_stage).collect()
    }

    /// A sample's error, and the pull on the prediction: the downhill slope of the loss, times its weight.
    #[inline]
    pub(super) fn error_and_pull(&self, sample: &Sample<G::Position>, prediction: f32) -> (f32, f32) {
        let game = &self.samples.game;
        // The engine clamps its scores, so overshooting the best possible score is no error.
        let overshot = sample.score.abs() == game.max_score() as f32 && prediction / sample.score > 1.0;
        let prediction = if overshot && prediction.is_finite() { sample.score } else { prediction };
        let pull = pull(game.scale(), prediction, sample.score, self.recipe.fit.clip as f32);
        (game.scale().error(prediction, sample.score), pull * sample.weight)
    }
}

/// The downhill slope of the Huber loss of a margin, or of the log loss of odds.
/// In a close game both are the difference of the scores, so that the same rates serve.
#[inline]
pub(crate) fn pull(scale: Scale, prediction: f32, truth: f32, clip: f32) -> f32 {
    match scale {
        Scale::Odds => 4.0 * Scale::POINTS_PER_LOGIT * (scale.expectation(truth) - scale.expectation(prediction)),
        _ => (truth - prediction).clamp(-clip, clip),
    }
}

/// Samples with their rows.
pub(super) struct Batch<P> {
    pub(super) samples: Vec<Sample<P>>,
    positions: Vec<P>,
    pub(super) features: Extracted,
}

impl<P> Default for Batch<P> {
    fn default() -> Batch<P> {
        Batch { samples: Vec::new(), positions: Vec::new(), features: Extracted::default() }
    }
}

impl<P: Copy> Batch<P> {
    pub(super) fn extract<G: Game<Position = P>>(&mut self, features: &G::Features) {
        self.positions.clear();
        self.positions.extend(self.samples.iter().map(|sample| sample.position));
        features.extract(&self.positions, &mut self.features);
    }
}

/// Rounds `weight * scale` to an integer type, or says that it does not fit.
#[inline]
pub(super) fn quantise<T: TryFrom<i64>>(weight: f32, scale: f32) -> Result<T, Error> {
    let scaled = f64::from(weight) * f64::from(scale);
    let rounded = T::try_from((scaled + 0.5f64.copysign(scaled)) as i64).ok().filter(|_| scaled.is_finite());
    rounded.ok_or_else(|| Error::new(format!("a weight of {weight:.3e} does not fit in {} bits", 8 * size_of::<T>())))
}
