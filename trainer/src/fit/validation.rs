//! The error on the positions that were set aside.

use super::extractor::Engine;
use super::learner::Learner;
use super::problem::Problem;
use super::samples::{Batch, Block};
use evalsmith_engine::Error;
use evalsmith_engine::network::Moment;
use rayon::prelude::*;

/// A number of positions, and the sum of a figure over them.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub(super) count: u64,
    sum: f64,
}

impl Tally {
    fn plus(self, other: Tally) -> Tally {
        Tally {
            count: self.count + other.count,
            sum: self.sum + other.sum,
        }
    }

    fn of(figures: impl Iterator<Item = f32>) -> Tally {
        figures
            .map(|figure| Tally {
                count: 1,
                sum: figure.into(),
            })
            .fold(Tally::default(), Tally::plus)
    }

    pub(super) fn total(stages: &[Tally]) -> Tally {
        stages.iter().copied().fold(Tally::default(), Tally::plus)
    }

    pub(super) fn mean(self) -> Option<f64> {
        (self.count > 0).then(|| self.sum / self.count as f64)
    }
}

/// The errors of the quantised weights by stage, as the engine computes them.
pub(super) fn of_engine(problem: &Problem, engine: &dyn Engine) -> Result<Vec<Tally>, Error> {
    validate(problem, &|_, batch| {
        let pairs = batch.positions().zip(&batch.labels);
        Tally::of(pairs.map(|(position, label)| {
            problem
                .facts
                .scale
                .error(engine.evaluate(position), label.score)
        }))
    })
}

/// The errors of the weights in floating point.
pub(super) fn of_learner(problem: &Problem, learner: &dyn Learner) -> Result<Vec<Tally>, Error> {
    let most = problem.facts.max_score();
    validate(problem, &|moment, batch| {
        batch.extract(problem.game);
        let pairs = learner
            .predict(moment, &batch.features)
            .into_iter()
            .zip(&batch.labels);
        Tally::of(pairs.map(|(score, label)| {
            problem
                .facts
                .scale
                .error(score.clamp(-most, most), label.score)
        }))
    })
}

/// How often the engine's policy puts the played move first, where there is a choice.
pub(super) fn policy_agreement(
    problem: &Problem,
    engine: &dyn Engine,
) -> Result<Option<f64>, Error> {
    let agrees = |position: &[u8], played: u32| {
        let policy = Some(engine.policy(position)).filter(|policy| policy.len() > 1)?;
        let logit = policy.iter().find(|choice| choice.0 == played)?.1;
        Some(f32::from(
            policy.iter().filter(|choice| choice.1 >= logit).count() == 1,
        ))
    };
    let by_stage = validate(problem, &|_, batch| {
        Tally::of(
            batch
                .positions()
                .zip(&batch.labels)
                .filter_map(|(position, label)| agrees(position, label.played?)),
        )
    })?;
    Ok(Tally::total(&by_stage).mean())
}

fn validate(
    problem: &Problem,
    judge: &(dyn Fn(Moment, &mut Batch) -> Tally + Sync),
) -> Result<Vec<Tally>, Error> {
    let plies = problem.samples.plies.iter().enumerate();
    let blocks: Vec<(usize, &Block)> = plies
        .flat_map(|(ply, blocks)| blocks.validation.iter().map(move |block| (ply, block)))
        .collect();
    let measure = |&(ply, block): &(usize, &Block)| {
        let (moment, mut batch) = (problem.facts.moment(ply), problem.samples.batch());
        problem.cancel.check()?;
        problem.samples.read(block, &mut batch)?;
        Ok((moment.stage, judge(moment, &mut batch)))
    };
    let mut stages = vec![Tally::default(); problem.stages.len()];
    // Summed in order, so that the figure, and with it the best epoch, is the same on any number of threads.
    for (stage, tally) in blocks
        .par_iter()
        .map(measure)
        .collect::<Result<Vec<_>, Error>>()?
    {
        stages[stage] = stages[stage].plus(tally);
    }
    Ok(stages)
}
