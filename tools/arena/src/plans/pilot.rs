//! Finds what each step costs on this machine, by running the plan at small scales.

use super::folder::Folder;
use super::pace::Cost;
use super::schedule::Schedule;
use super::volume::Volumes;
use super::worker::Worker;
use crate::games::Playable;
use evalsmith_data::Archived;
use evalsmith_engine::Error;
use evalsmith_trainer::{Context, Progress};
use std::time::Instant;

/// The first round may have no fitted model to work with, so the second stands for all that follow.
const ROUNDS: u32 = 2;
/// How much larger a trial is than the one before, at the least and at the most.
const GROWTH: (f64, f64) = (3.0, 40.0);
/// A trial is begun only if there is time for so many times what it is expected to take.
const MARGIN: f64 = 1.5;
/// A step's rate shows once it takes so many times as long as in the trial before.
const TELLING: f64 = 2.0;

/// The work and the seconds of a step in one trial.
#[derive(Clone, Copy, Default)]
struct Timing {
    work: f64,
    seconds: f64,
}

/// The cost of each step, from trials that grow until they have reached `largest`, or have taken about the seconds
/// that are `allowed` for a plan of the costs so far.
pub(super) fn costs<G: Playable + Archived>(
    worker: &Worker<G>,
    allowed: &dyn Fn(&[Cost]) -> f64,
    largest: f64,
    context: &Context,
) -> Result<Vec<Cost>, Error> {
    (context.report)(Progress::Task("timing the plan on a small scale", None));
    let context = Context {
        report: &|_| {},
        ..context.clone()
    };
    let started = Instant::now();
    let schedule = Schedule::new(&worker.schedule().plan.with_rounds_cut_to(ROUNDS))?;
    let mut scale = Volumes::least_scale(worker.schedule());
    let mut smaller = trial(worker, scale, &context)?;
    scale *= GROWTH.0;
    loop {
        let larger = trial(worker, scale, &context)?;
        let costs: Vec<Cost> = std::iter::zip(&smaller, &larger)
            .map(|(&smaller, &larger)| line_through(smaller, larger))
            .collect();
        let left = allowed(&costs) - started.elapsed().as_secs_f64();
        // Small trials are mostly start-up, so the next is sized by the costs, and not by the time that this one took.
        let expected = |growth: f64| {
            let work = worker.volumes.work(&schedule, &|_| scale * growth);
            let tasks = schedule.tasks.iter().zip(work);
            tasks
                .map(|(task, work)| costs[task.step].seconds(work))
                .sum()
        };
        match growth_within(left, largest / scale, &expected) {
            Some(growth) => scale *= growth,
            None => return Ok(costs),
        }
        smaller = larger;
    }
}

/// The largest growth, up to `most`, whose trial is `expected` to fit into `seconds`.
fn growth_within(seconds: f64, most: f64, expected: &dyn Fn(f64) -> f64) -> Option<f64> {
    std::iter::successors(Some(most.min(GROWTH.1)), |growth| Some(0.9 * growth))
        .take_while(|&growth| growth >= GROWTH.0)
        .find(|&growth| MARGIN * expected(growth) <= seconds)
}

fn trial<G: Playable + Archived>(
    real: &Worker<G>,
    scale: f64,
    context: &Context,
) -> Result<Vec<Timing>, Error> {
    let scratch = tempfile::tempdir()
        .map_err(|error| Error::io("the folder for a trial of the plan", error))?;
    let plan = real.schedule().plan.with_rounds_cut_to(ROUNDS);
    let mut folder = Folder::new(real.game, scratch.path(), Schedule::new(&plan)?);
    folder.promotes_all = true;
    let worker = Worker {
        game: real.game,
        folder,
        volumes: real.volumes.clone(),
        recipes: real.recipes.clone(),
    };
    worker.prepare()?;
    let mut timings = vec![Timing::default(); plan.steps.len()];
    for (task, work) in worker
        .volumes
        .work(worker.schedule(), &|_| scale)
        .into_iter()
        .enumerate()
    {
        if !worker.folder.is_skipped(task)? {
            let started = Instant::now();
            worker.run(task, scale, context)?;
            timings[worker.schedule().tasks[task].step] = Timing {
                work,
                seconds: started.elapsed().as_secs_f64(),
            };
        }
    }
    Ok(timings)
}

fn line_through(smaller: Timing, larger: Timing) -> Cost {
    let mean_rate = larger.seconds / larger.work.max(1.0);
    let slope = (larger.seconds - smaller.seconds) / (larger.work - smaller.work);
    // With no growth to go by, or with one that is lost in the noise, the step still has to cost more when it is larger.
    let rate = if slope.is_finite() {
        slope.clamp(0.02 * mean_rate, mean_rate)
    } else {
        0.5 * mean_rate
    };
    Cost {
        fixed: larger.seconds - rate * larger.work,
        rate,
        is_guess: larger.seconds < TELLING * smaller.seconds,
    }
}

#[test]
fn a_steps_start_up_is_told_from_its_work() {
    let cost = line_through(
        Timing {
            work: 100.0,
            seconds: 3.0,
        },
        Timing {
            work: 500.0,
            seconds: 7.0,
        },
    );
    assert_eq!((cost.fixed, cost.rate, cost.is_guess), (2.0, 0.01, false));
}

#[test]
fn a_step_that_hardly_took_longer_with_more_work_has_no_known_rate() {
    let timing = |work, seconds| Timing { work, seconds };
    assert!(line_through(timing(1e3, 3.0), timing(3e3, 3.4)).is_guess);
}

#[test]
fn a_trial_that_is_mostly_start_up_is_followed_by_a_far_larger_one() {
    let expected = |growth: f64| 35.0 + growth;
    assert_eq!(growth_within(200.0, 1e4, &expected), Some(GROWTH.1));
    assert_eq!(growth_within(200.0, 5.0, &expected), Some(5.0));
    assert_eq!(growth_within(50.0, 1e4, &expected), None);
}
