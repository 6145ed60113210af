//! The error on the positions that were set aside, and on as many that were not.

use super::extractor::Engine;
use super::learner::Learner;
use super::problem::Problem;
use super::samples::{Batch, Block, Ply, count};
use evalsmith_engine::Error;
use evalsmith_engine::network::Moment;
use rayon::prelude::*;

/// So many of a ply's training positions stand for all of them.
const SAMPLE: u64 = 2000;

/// Which of the positions that were set aside to measure on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    /// The user's, whose error is reported.
    Inputs,
    /// Those of the built-in games.
    BuiltIn,
    Both,
}

impl Part {
    /// What chooses the best epoch. A few games of the user's would choose at random, and narrow ones wrongly.
    pub(super) fn for_epochs(problem: &Problem) -> Part {
        if problem.recipe.fit.validation > 0.0 {
            Part::Both
        } else {
            Part::Inputs
        }
    }

    pub(super) fn blocks(self, ply: &Ply) -> impl Iterator<Item = &Block> {
        let inputs = ply.validation.iter().filter(move |_| self != Part::BuiltIn);
        inputs.chain(ply.held_out.iter().filter(move |_| self != Part::Inputs))
    }
}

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
pub(super) fn of_engine(
    problem: &Problem,
    engine: &dyn Engine,
    part: Part,
) -> Result<Vec<Tally>, Error> {
    validate(problem, part, &|_, batch| {
        let pairs = batch.positions().zip(&batch.labels);
        Tally::of(
            pairs.map(|(position, label)| problem.loss.error(engine.evaluate(position), label)),
        )
    })
}

/// What [`of_engine`] would give in all if its positions were training ones. The error depends on the ply and on
/// where a position is from, so each such group counts as much as it does in validation. `None` if there is none.
pub(super) fn training_error(
    problem: &Problem,
    engine: &dyn Engine,
    part: Part,
) -> Result<Option<f64>, Error> {
    let mut groups = Vec::new();
    for ply in &problem.samples.plies {
        if part != Part::BuiltIn {
            groups.push((ply, false, count(&ply.validation)));
        }
        if part != Part::Inputs && ply.built_in > 0 {
            groups.push((ply, true, count(&ply.held_out)));
        }
    }
    groups.retain(|&(_, _, count)| count > 0);
    let measure = |&(ply, is_built_in, count): &(&Ply, bool, u64)| {
        let mean = sample_of_training(problem, engine, ply, is_built_in)?.mean();
        Ok(mean.map_or(Tally::default(), |mean| Tally {
            count,
            sum: mean * count as f64,
        }))
    };
    let tallies: Vec<Tally> = groups
        .par_iter()
        .map(measure)
        .collect::<Result<_, Error>>()?;
    Ok(Tally::total(&tallies).mean())
}

/// The errors of a ply's first training positions, the built-in ones or the others. They are in a random order.
fn sample_of_training(
    problem: &Problem,
    engine: &dyn Engine,
    ply: &Ply,
    is_built_in: bool,
) -> Result<Tally, Error> {
    let mut tally = Tally::default();
    for block in &ply.training {
        let mut batch = problem.samples.batch();
        problem.cancel.check()?;
        problem.samples.read(block, &mut batch)?;
        let pairs = batch.positions().zip(&batch.labels);
        let errors = pairs
            .filter(|(_, label)| label.built_in == is_built_in)
            .map(|(position, label)| problem.loss.error(engine.evaluate(position), label));
        tally = tally.plus(Tally::of(errors));
        if tally.count >= SAMPLE {
            break;
        }
    }
    Ok(tally)
}

/// The errors of the weights in floating point.
pub(super) fn of_learner(
    problem: &Problem,
    learner: &dyn Learner,
    part: Part,
) -> Result<Vec<Tally>, Error> {
    let max_score = problem.facts.max_score();
    validate(problem, part, &|moment, batch| {
        let scores = learner.predict(moment, batch);
        let pairs = scores.into_iter().zip(&batch.labels);
        Tally::of(pairs.map(|(score, label)| {
            problem
                .loss
                .error(score.clamp(-max_score, max_score), label)
        }))
    })
}

/// The weighted distance of the engine's margin or chance from the target. Unlike a log loss it is 0 at best, so two of
/// them can be compared by their ratio.
pub(super) fn distance(
    problem: &Problem,
    engine: &dyn Engine,
    part: Part,
) -> Result<Option<f64>, Error> {
    let by_stage = validate(problem, part, &|_, batch| {
        let pairs = batch.positions().zip(&batch.labels);
        Tally::of(pairs.map(|(position, label)| {
            let outcome = problem.facts.scale.expectation(engine.evaluate(position));
            label.weight * (outcome - problem.loss.target(label)).abs()
        }))
    })?;
    Ok(Tally::total(&by_stage).mean())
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
    let by_stage = validate(problem, Part::Inputs, &|_, batch| {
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
    part: Part,
    judge: &(dyn Fn(Moment, &mut Batch) -> Tally + Sync),
) -> Result<Vec<Tally>, Error> {
    let plies = problem.samples.plies.iter().enumerate();
    let blocks: Vec<(usize, &Block)> = plies
        .flat_map(|(ply, blocks)| part.blocks(blocks).map(move |block| (ply, block)))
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
