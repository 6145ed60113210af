//! Tells what a run will cost, and keeps one that was given hours on time.

use super::pace::{Amount, Budget, Cost, Forecast, Pace};
use super::pilot;
use super::volume::Volumes;
use super::worker::Worker;
use crate::games::Playable;
use crate::jobs::Job;
use evalsmith_data::Archived;
use evalsmith_engine::{Error, ErrorKind};
use evalsmith_trainer::{Context, duration_text};
use std::time::Instant;

/// The share of a run's hours that its trials may take, and the most seconds of them.
const TRIAL_SHARE: f64 = 0.08;
const LONGEST_TRIALS: f64 = 600.0;
/// Trials that only serve to tell the cost take this share of it, within these seconds.
const SHORT_TRIAL_SHARE: f64 = 0.02;
const SHORT_TRIALS: (f64, f64) = (10.0, 240.0);
/// A run that is less than so many times the size of the first trial is not worth timing.
const WORTH_TIMING: f64 = 100.0;
/// Nor is one that reads more games than this which no scale makes fewer, since each trial reads them all.
const MOST_UNSCALED_GAMES: u64 = 20_000;
/// To end on time, later steps get at most so many times more or less data than the first.
const MOST_CORRECTION: f64 = 4.0;
/// Rounds that may shrink do so until this many fit into the hours.
const FEWEST_ROUNDS: usize = 6;

pub(super) struct Timing {
    forecast: Option<Forecast>,
    /// Whether the hours decide the number of rounds, where they would decide the scale.
    is_open_ended: bool,
    started: Instant,
    /// The part of the budget that earlier calls have spent.
    spent_before: f64,
    /// The seconds of this call's last whole round, and of the one that is under way.
    round_seconds: (Option<f64>, f64),
}

fn tasks_left<G: Playable + Archived>(worker: &Worker<G>) -> Result<Vec<usize>, Error> {
    let pending = worker.folder.pending()?;
    Ok((0..pending.len()).filter(|&task| pending[task]).collect())
}

/// The first task whose scale may still change.
fn first_free<G: Playable + Archived>(worker: &Worker<G>) -> usize {
    let last_begun = (0..worker.schedule().tasks.len()).rfind(|&task| worker.folder.is_begun(task));
    last_begun.map_or(0, |task| task + 1)
}

impl Timing {
    /// Chooses the scale if hours are to decide it, and tells the user what is to come.
    pub(super) fn begin<G: Playable + Archived>(
        worker: &Worker<G>,
        pace: &mut Pace,
        amount: Amount,
        started: Instant,
        context: &Context,
    ) -> Result<Timing, Error> {
        let spent_before = pace.budget.as_ref().map_or(0.0, |budget| budget.spent);
        match amount {
            Amount::Hours(hours) | Amount::HoursOfRounds { hours, .. } => {
                pace.budget = Some(Budget {
                    seconds: hours * 3600.0,
                    spent: spent_before,
                });
            }
            Amount::AsBefore if !worker.schedule().plan.text.is_empty() => {}
            Amount::AsBefore | Amount::Scale(_) => pace.budget = None,
        }
        let mut timing = Timing {
            forecast: None,
            is_open_ended: matches!(amount, Amount::HoursOfRounds { .. }),
            started,
            spent_before,
            round_seconds: (None, 0.0),
        };
        let left = tasks_left(worker)?;
        if left.is_empty() {
            return Ok(timing);
        }
        match (amount, pace.budget.as_ref().map(|budget| budget.seconds)) {
            (Amount::HoursOfRounds { may_shrink, .. }, Some(seconds)) => {
                if may_shrink && first_free(worker) == 0 {
                    timing.shrink_rounds(worker, pace, seconds, context)?;
                }
                let scale = pace.scale(left[0]);
                context.note(&format!(
                    "rounds at scale {scale}, until {} are spent",
                    duration_text(seconds)
                ));
                return Ok(timing);
            }
            (_, Some(seconds)) => {
                timing.forecast = Some(timing.time_trials(worker, seconds, context)?);
                timing.keep_to_budget(worker, pace)?;
            }
            (_, None) => timing.forecast = short_trials(worker, pace, &left, context)?,
        }
        timing.announce(worker, pace, &left, context);
        Ok(timing)
    }

    fn spent(&self) -> f64 {
        self.spent_before + self.started.elapsed().as_secs_f64()
    }

    fn time_trials<G: Playable + Archived>(
        &self,
        worker: &Worker<G>,
        seconds: f64,
        context: &Context,
    ) -> Result<Forecast, Error> {
        let for_trials = (TRIAL_SHARE * (seconds - self.spent())).min(LONGEST_TRIALS);
        pilot::costs(worker, &|_| for_trials, 1.0, context).map(Forecast::new)
    }

    fn shrink_rounds<G: Playable + Archived>(
        &self,
        worker: &Worker<G>,
        pace: &mut Pace,
        seconds: f64,
        context: &Context,
    ) -> Result<(), Error> {
        let forecast = self.time_trials(worker, seconds, context)?;
        let schedule = worker.schedule();
        let tasks: Vec<usize> = schedule
            .rounds
            .iter()
            .take(FEWEST_ROUNDS)
            .flat_map(|round| round.tasks.clone())
            .collect();
        let scale = forecast.scale_for(
            schedule,
            &worker.volumes,
            pace,
            (0, &tasks),
            seconds - self.spent(),
        );
        pace.change(0, scale.min(1.0));
        Ok(())
    }

    /// Scales the tasks that have not begun, unless the run is going to end on time as it is.
    fn keep_to_budget<G: Playable + Archived>(
        &self,
        worker: &Worker<G>,
        pace: &mut Pace,
    ) -> Result<(), Error> {
        let Some(budget) = &mut pace.budget else {
            return Ok(());
        };
        budget.spent = self.spent();
        let budget = budget.clone();
        let Some(forecast) = &self.forecast else {
            return Ok(());
        };
        let schedule = worker.schedule();
        let left = tasks_left(worker)?;
        let first = first_free(worker);
        if first > 0
            && (left.is_empty()
                || budget.is_met_by(forecast.seconds(schedule, &worker.volumes, pace, &left)))
        {
            return Ok(());
        }
        let mut scale = forecast.scale_for(
            schedule,
            &worker.volumes,
            pace,
            (first, &left),
            budget.seconds - budget.spent,
        );
        if first > 0 {
            scale = scale.clamp(
                pace.scale(0) / MOST_CORRECTION,
                pace.scale(0) * MOST_CORRECTION,
            );
        }
        if first == 0 || scale != pace.scale(first) {
            pace.change(first, scale);
        }
        Ok(())
    }

    fn announce<G: Playable + Archived>(
        &self,
        worker: &Worker<G>,
        pace: &Pace,
        left: &[usize],
        context: &Context,
    ) {
        let schedule = worker.schedule();
        let scale = pace.scale(left[0]);
        let threads = context.threads as f64;
        let share_left = left.len() as f64 / schedule.tasks.len() as f64;
        let seconds = match &self.forecast {
            Some(_) => self.seconds_left(worker, pace, left),
            None => schedule
                .plan
                .core_hours
                .map(|hours| hours * 3600.0 * scale * share_left / threads),
        };
        let time = seconds.map(|seconds| {
            let core_hours = seconds * threads / 3600.0;
            let plural = if context.threads == 1 { "" } else { "s" };
            format!(
                " That takes about {} on {threads} thread{plural}, or {core_hours:.2} core-hours.",
                duration_text(seconds)
            )
        });
        context.note(&format!(
            "{}{}",
            amounts(worker, pace, left),
            time.unwrap_or_default()
        ));
        if let (Some(budget), Some(seconds)) = (&pace.budget, seconds)
            && budget.spent + seconds > 1.25 * budget.seconds
        {
            context
                .warn("the plan cannot be made small enough for these hours, and will take longer");
        }
    }

    /// Whether a task is to be begun. A run of rounds ends at the end of the round that is nearest to its time.
    pub(super) fn has_time_for<G: Playable + Archived>(
        &mut self,
        worker: &Worker<G>,
        pace: &Pace,
        task: usize,
    ) -> bool {
        let rounds = &worker.schedule().rounds;
        let round = rounds.iter().find(|round| round.tasks.start == task);
        let (Some(round), Some(budget), true) = (round, &pace.budget, self.is_open_ended) else {
            return true;
        };
        if self.round_seconds.1 > 0.0 {
            self.round_seconds = (Some(self.round_seconds.1), 0.0);
        }
        let mean = self.spent_before / f64::from(round.number.max(2) - 1);
        let next = self.round_seconds.0.unwrap_or(mean);
        round.number == 1
            || worker.folder.is_begun(task)
            || self.spent() + next / 2.0 < budget.seconds
    }

    /// Learns from a task that is done, and returns the seconds that are left if they are known.
    pub(super) fn after<G: Playable + Archived>(
        &mut self,
        worker: &Worker<G>,
        pace: &mut Pace,
        task: usize,
        seconds: f64,
    ) -> Result<Option<f64>, Error> {
        let schedule = worker.schedule();
        self.round_seconds.1 += seconds;
        if let Some(forecast) = &mut self.forecast {
            let work = worker.volumes.work(schedule, &|task| pace.scale(task));
            forecast.add(schedule, task, work[task], seconds);
        }
        self.keep_to_budget(worker, pace)?;
        Ok(self.seconds_left(worker, pace, &tasks_left(worker)?))
    }

    /// Better none than a guess, unless the run has a budget, to which it is held.
    fn seconds_left<G: Playable + Archived>(
        &self,
        worker: &Worker<G>,
        pace: &Pace,
        left: &[usize],
    ) -> Option<f64> {
        let forecast = self.forecast.as_ref().filter(|_| !left.is_empty())?;
        let schedule = worker.schedule();
        let is_known =
            pace.budget.is_some() || forecast.is_sound(schedule, &worker.volumes, pace, left);
        is_known.then(|| forecast.seconds(schedule, &worker.volumes, pace, left))
    }
}

/// A forecast for a run that has no budget, where that is worth its own cost. One that goes on has been told its cost.
fn short_trials<G: Playable + Archived>(
    worker: &Worker<G>,
    pace: &Pace,
    left: &[usize],
    context: &Context,
) -> Result<Option<Forecast>, Error> {
    let schedule = worker.schedule();
    let scale = pace.scale(left[0]);
    let is_small = scale < WORTH_TIMING * Volumes::least_scale(schedule);
    if is_small
        || first_free(worker) > 0
        || schedule.plan.core_hours.is_some()
        || worker.volumes.unscaled_games(schedule) > MOST_UNSCALED_GAMES
    {
        return Ok(None);
    }
    let allowed = |costs: &[Cost]| {
        let whole = Forecast::new(costs.to_vec()).seconds(schedule, &worker.volumes, pace, left);
        (SHORT_TRIAL_SHARE * whole).clamp(SHORT_TRIALS.0, SHORT_TRIALS.1)
    };
    match pilot::costs(worker, &allowed, scale / 20.0, context) {
        Ok(costs) => Ok(Some(Forecast::new(costs))),
        Err(error) if error.kind() == ErrorKind::Cancelled => Err(error),
        // A fit on a few dozen games may fail where the real one will not.
        Err(_) => Ok(None),
    }
}

/// The work that is left, in a sentence.
pub(super) fn amounts<G: Playable + Archived>(
    worker: &Worker<G>,
    pace: &Pace,
    left: &[usize],
) -> String {
    let schedule = worker.schedule();
    let work = worker.volumes.work(schedule, &|task| pace.scale(task));
    let total = |is_counted: fn(&Job) -> bool| {
        let counted = left
            .iter()
            .filter(|&&task| is_counted(&schedule.step(task).job));
        match counted.fold(0.0, |sum, &task| sum + work[task]) {
            total @ 1e6.. => format!("{:.1} million", total / 1e6),
            total => format!("{total:.0}"),
        }
    };
    format!(
        "{} steps to do at scale {}: about {} games to play, {} positions to label and {} to fit.",
        left.len(),
        pace.scale(left[0]),
        total(|job| matches!(job, Job::SelfPlay(_) | Job::Match(_))),
        total(|job| matches!(job, Job::Label(_) | Job::Book(_))),
        total(|job| matches!(job, Job::Fit(_))),
    )
}
