//! The small net, by minibatches. Threads first share out a batch's samples to find the gradients, and
//! then its rows to apply them, always in the same order.

mod dense;
mod rounding;
mod rows;
#[cfg(test)]
mod tests;

use super::learner::{Batch, Learner, Problem};
use crate::{Progress, Reporter};
use dense::{Adam, Dense, Pass};
use evalsmith_engine::{Error, Extracted, Features, Game, Random, Values, Weights};
use rayon::prelude::*;
use rows::Rows;

/// Samples of one stage that go through the dense layers together.
const CHUNK: usize = 128;
/// Chunks, of any stages, in one step.
const CHUNKS: usize = 16;
/// Steps between two decays of all rows.
const DECAY_STEPS: usize = 512;
/// Steps over which the rates rise at the start, while the first gradients are wild.
const WARM_UP: f32 = 100.0;

pub(super) struct NetLearner<'a, G: Game> {
    problem: &'a Problem<'a, G>,
    rows: Rows,
    stages: Vec<(Dense, Adam)>,
    continued: bool,
}

/// One chunk's samples and workspace.
struct Chunk<P> {
    stage: usize,
    batch: Batch<P>,
    pass: Pass,
    error: f64,
}

/// The net's output times this is a score, which keeps its numbers near 1.
fn score_unit<G: Game>(game: &G) -> f32 {
    game.max_score() as f32 / 4.0
}

impl<'a, G: Game> NetLearner<'a, G> {
    pub(super) fn new(problem: &'a Problem<'a, G>, from: Option<&Values>) -> Result<Self, Error> {
        let settings = &problem.recipe.net;
        let by_stage = &problem.occurrences;
        let frequency = |row: usize| by_stage.iter().map(|stage| stage[row]).sum::<f32>() / problem.positions() as f32;
        let frequencies: Vec<f32> = (0..problem.features.rows()).map(frequency).collect();
        let mut random = Random::new(problem.seed, u64::MAX);
        let mut rows =
            Rows::new(settings.width, settings.steps as f32, &frequencies, settings.common as f32, &mut random);
        // Stages that start alike come to read the shared rows alike.
        let mut layers = vec![Dense::random(settings.width, settings.hidden, &mut random); problem.stages.len()];
        if let Some(Values::Net(net)) = from {
            layers = rounding::restore(net, &mut rows, settings.steps as f32, score_unit(&problem.samples.game));
        }
        let stages = layers.into_iter().map(|dense| (dense.clone(), Adam::new(&dense))).collect();
        Ok(NetLearner { problem, rows, stages, continued: from.is_some() })
    }

    fn layers(&self, stage: usize) -> &Dense {
        &self.stages[if self.continued { stage } else { self.problem.nearest_trained(stage) }].0
    }

    /// Finds the chunk's error and its downhill gradients.
    fn differentiate(&self, chunk: &mut Chunk<G::Position>) {
        let Chunk { stage, batch, pass, error } = chunk;
        let (dense, unit) = (&self.stages[*stage].0, score_unit(&self.problem.samples.game));
        batch.extract::<G>(self.problem.features);
        self.rows.sum(&batch.features, pass.sums(batch.samples.len()));
        dense.forward(pass);
        *error = 0.0;
        for (sample, output) in batch.samples.iter().zip(&mut pass.outputs) {
            let (size, pull) = self.problem.error_and_pull(sample, *output * unit);
            *error += f64::from(size);
            *output = pull / unit;
        }
        dense.backward(pass);
    }

    /// Applies the gradients, with both rates multiplied by `pace`.
    fn apply(&mut self, chunks: &[Chunk<G::Position>], pace: f32, step: u64) {
        let settings = &self.problem.recipe.net;
        let pulls: Vec<(&Extracted, &[f32])> =
            chunks.iter().map(|chunk| (&chunk.batch.features, chunk.pass.sum_gradients())).collect();
        let step_stage = |(stage, (dense, adam)): (usize, &mut (Dense, Adam))| {
            let gradients = chunks.iter().filter(|chunk| chunk.stage == stage).map(|chunk| &chunk.pass.gradient);
            adam.step(dense, gradients, pace * settings.dense_rate as f32);
        };
        rayon::join(
            || self.rows.update(&pulls, pace * settings.rate as f32, step),
            || self.stages.par_iter_mut().enumerate().for_each(step_stage),
        );
    }
}

impl<G: Game> Learner for NetLearner<'_, G> {
    fn epoch(&mut self, epoch: u32, report: Reporter) -> Result<f64, Error> {
        let problem = self.problem;
        let settings = &problem.recipe.net;
        let mut streams: Vec<_> = (0..self.stages.len()).map(|stage| problem.stream(stage, epoch)).collect();
        let turns = |stage: usize| std::iter::repeat_n(stage, (problem.positions_in(stage) as usize).div_ceil(CHUNK));
        let mut order: Vec<usize> = (0..self.stages.len()).flat_map(turns).collect();
        Random::new(problem.seed, epoch.into()).shuffle(&mut order);
        let chunk = |_| Chunk { stage: 0, batch: Batch::default(), pass: Pass::new(&self.stages[0].0), error: 0.0 };
        let mut chunks: Vec<_> = (0..CHUNKS).map(chunk).collect();
        let steps = order.len().div_ceil(CHUNKS);
        let (mut total, mut undecayed) = (0.0, 0.0);
        // On a thread of the pool, so that the many small parallel steps need not wake it each time.
        rayon::scope(|_| {
            for (step, stages) in order.chunks(CHUNKS).enumerate() {
                let chunks = &mut chunks[..stages.len()];
                for (chunk, &stage) in chunks.iter_mut().zip(stages) {
                    chunk.stage = stage;
                    streams[stage].fill(CHUNK, &mut chunk.batch.samples)?;
                }
                chunks.par_iter_mut().with_max_len(1).for_each(|chunk| self.differentiate(chunk));
                let taken = (epoch as usize * steps + step) as f32;
                let pace = ((taken + 1.0) / WARM_UP).min(1.0)
                    * (1.0 - taken / (problem.recipe.fit.epochs as usize * steps) as f32);
                self.apply(chunks, pace, (epoch as usize * steps + step) as u64);
                let count: usize = chunks.iter().map(|chunk| chunk.batch.samples.len()).sum();
                total += chunks.iter().map(|chunk| chunk.error).sum::<f64>();
                undecayed += pace * count as f32 / 1e6;
                if (step + 1) % DECAY_STEPS == 0 || step + 1 == steps {
                    let kept = (1.0 - settings.decay as f32 * std::mem::take(&mut undecayed)).max(0.0);
                    self.rows.decay(kept);
                }
                report(Progress::Steps(count as u64));
            }
            Ok(total)
        })
    }

    fn predict(&self, stage: usize, features: &Extracted) -> Vec<f32> {
        let mut pass = Pass::new(self.layers(stage));
        self.rows.sum(features, pass.sums(features.positions));
        self.layers(stage).forward(&mut pass);
        pass.outputs.iter().map(|output| output * score_unit(&self.problem.samples.game)).collect()
    }

    fn weights(&self) -> Result<Weights, Error> {
        let layers: Vec<&Dense> = (0..self.stages.len()).map(|stage| self.layers(stage)).collect();
        let recipe = self.problem.recipe;
        let net =
            rounding::round(&self.rows, &layers, recipe.net.steps as f32, score_unit(&self.problem.samples.game))?;
        Ok(Weights::new(recipe.shape(), Values::Net(net)))
    }

    fn state(&self) -> Vec<Vec<f32>> {
        let stages = self.stages.iter().flat_map(|(dense, adam)| [dense.values.clone(), adam.state.clone()]);
        stages.chain([self.rows.values().collect()]).collect()
    }

    fn restore(&mut self, state: &[Vec<f32>]) -> bool {
        if !state.iter().map(Vec::len).eq(self.state().iter().map(Vec::len)) {
            return false;
        }
        for ((dense, adam), saved) in self.stages.iter_mut().zip(state.chunks_exact(2)) {
            (dense.values, adam.state) = (saved[0].clone(), saved[1].clone());
        }
        self.rows.set_values(state[state.len() - 1].iter().copied());
        true
    }
}
