//! The error on the positions that were set aside.

use super::learner::{Batch, Learner, Problem};
use crate::fit::samples::Block;
use evalsmith_engine::{Error, Evaluator, Features, Game};
use rayon::prelude::*;

/// For each stage, the number of positions and the sum of their errors.
pub(super) struct Errors(pub(super) Vec<(u64, f64)>);

impl Errors {
    pub(super) fn count(&self) -> u64 {
        self.0.iter().map(|stage| stage.0).sum()
    }

    pub(super) fn mean(&self) -> Option<f64> {
        (self.count() > 0).then(|| self.0.iter().map(|stage| stage.1).sum::<f64>() / self.count() as f64)
    }
}

/// The errors of the rounded weights, as the engine computes them.
pub(super) fn of_engine<G: Game>(problem: &Problem<G>, evaluator: &G::Evaluator) -> Result<Errors, Error> {
    validate(problem, &|_, batch| batch.samples.iter().map(|sample| evaluator.evaluate(&sample.position)).collect())
}

/// The errors of the weights in floating point.
pub(super) fn of_learner<G: Game>(problem: &Problem<G>, learner: &dyn Learner) -> Result<Errors, Error> {
    let most = problem.samples.game.max_score() as f32;
    validate(problem, &|stage, batch| {
        batch.extract::<G>(problem.features);
        learner.predict(stage, &batch.features).iter().map(|score| score.clamp(-most, most)).collect()
    })
}

type Predictor<'a, P> = &'a (dyn Fn(usize, &mut Batch<P>) -> Vec<f32> + Sync);

fn validate<G: Game>(problem: &Problem<G>, predict: Predictor<G::Position>) -> Result<Errors, Error> {
    let plies = problem.samples.plies.iter().enumerate();
    let blocks: Vec<(usize, &Block)> =
        plies.flat_map(|(ply, blocks)| blocks.validation.iter().map(move |block| (ply, block))).collect();
    let measure = |&(ply, block): &(usize, &Block)| {
        let (stage, mut batch) = (problem.features.stage(ply), Batch::default());
        batch.samples = problem.samples.read(block)?;
        let scores = predict(stage, &mut batch);
        let sum: f64 = batch
            .samples
            .iter()
            .zip(&scores)
            .map(|(sample, score)| f64::from(problem.samples.game.scale().error(*score, sample.score)))
            .sum();
        Ok((stage, scores.len() as u64, sum))
    };
    let mut errors = Errors(vec![(0, 0.0); problem.stages.len()]);
    // Summed in order, so that the figure, and with it the best epoch, is the same on any number of threads.
    for (stage, count, sum) in blocks.par_iter().map(measure).collect::<Result<Vec<_>, Error>>()? {
        errors.0[stage] = (errors.0[stage].0 + count, errors.0[stage].1 + sum);
    }
    Ok(errors)
}
