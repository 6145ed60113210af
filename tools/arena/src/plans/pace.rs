//! The scale of a run, and how it is chosen so that the run takes a given time.

use super::schedule::Schedule;
use super::volume::Volumes;
use evalsmith_engine::Error;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;

/// No time makes a plan more than so many times as large.
const LARGEST_SCALE: f64 = 1e4;
/// A run keeps its scale while it is forecast to end within this share of its hours.
const TOLERANCE: f64 = 0.1;

/// How large a run is to be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Amount {
    /// As the folder was begun, or else as the plan is written.
    AsBefore,
    /// The plan's amounts of data, so many times.
    Scale(f64),
    /// The scale at which the whole plan takes so many hours on this machine.
    Hours(f64),
    /// As many of the plan's rounds as so many hours allow. If they may shrink, there are at least a few.
    HoursOfRounds {
        /// Counting those that the folder has had.
        hours: f64,
        /// Whether a round may have fewer games than the plan gives it.
        may_shrink: bool,
    },
}

impl Amount {
    /// The amount that a user has given as a scale, as hours, or not at all.
    pub fn of(scale: Option<f64>, hours: Option<f64>) -> Result<Amount, Error> {
        let checked = |name: &str, value: f64| {
            let is_sound = value > 0.0 && value <= LARGEST_SCALE;
            let refusal = || {
                Error::usage(format!(
                    "{name} is {value}; it must be above 0, and at most {LARGEST_SCALE}"
                ))
            };
            is_sound.then_some(value).ok_or_else(refusal)
        };
        match (scale, hours) {
            (Some(_), Some(_)) => Err(Error::usage(
                "hours choose the scale, so give only one of the two",
            )),
            (Some(scale), None) => checked("scale", scale).map(Amount::Scale),
            (None, Some(hours)) => checked("hours", hours).map(Amount::Hours),
            (None, None) => Ok(Amount::AsBefore),
        }
    }
}

/// What a step takes on this machine, in seconds.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cost {
    pub(super) fixed: f64,
    /// For each unit of [`Volumes::work`].
    pub(super) rate: f64,
    /// Whether the trials were mostly start-up, so that `rate` may be a hundred times off.
    pub(super) is_guess: bool,
}

impl Cost {
    pub(super) fn seconds(self, work: f64) -> f64 {
        self.fixed + self.rate * work
    }
}

/// The scales that a run has had.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(super) struct Pace {
    /// Each scale with the first task that has it, in order.
    scales: Vec<(usize, f64)>,
    /// The time that the run is to take, if it was given one.
    pub(super) budget: Option<Budget>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(super) struct Budget {
    pub(super) seconds: f64,
    /// Up to the end of the last finished task.
    pub(super) spent: f64,
}

impl Pace {
    pub(super) fn at(scale: f64) -> Pace {
        Pace {
            scales: vec![(0, scale)],
            budget: None,
        }
    }

    pub(super) fn scale(&self, task: usize) -> f64 {
        self.scales
            .iter()
            .rfind(|&&(first, _)| first <= task)
            .map_or(1.0, |&(_, scale)| scale)
    }

    /// Gives the tasks from `first` on another scale.
    pub(super) fn change(&mut self, first: usize, scale: f64) {
        self.scales.retain(|&(task, _)| task < first);
        self.scales.push((first, scale));
    }

    /// The scales up to a task, as a plan's model records them.
    pub(super) fn describe(&self, schedule: &Schedule) -> String {
        let begun = self
            .scales
            .iter()
            .filter(|&&(task, _)| task < schedule.tasks.len());
        let describe = |&(task, scale): &(usize, f64)| match task {
            0 => scale.to_string(),
            _ => format!("{scale} from {}", schedule.name(task)),
        };
        begun.map(describe).collect::<Vec<_>>().join(", ")
    }
}

/// Says how long tasks will take, from a trial and from the tasks that have been timed since.
pub(super) struct Forecast {
    costs: Vec<Cost>,
    /// For each kind of job, the seconds that its tasks took and those that their costs gave. Recent ones count most.
    timed: HashMap<&'static str, (f64, f64)>,
}

impl Forecast {
    pub(super) fn new(costs: Vec<Cost>) -> Forecast {
        Forecast {
            costs,
            timed: HashMap::new(),
        }
    }

    fn by_cost(&self, schedule: &Schedule, task: usize, work: f64) -> f64 {
        self.costs[schedule.tasks[task].step].seconds(work)
    }

    /// Learns from a task that did this work.
    pub(super) fn add(&mut self, schedule: &Schedule, task: usize, work: f64, seconds: f64) {
        let expected = self.by_cost(schedule, task, work);
        let (took, gave) = self
            .timed
            .entry(schedule.step(task).job.kind())
            .or_default();
        *took = 0.7 * *took + seconds;
        *gave = 0.7 * *gave + expected;
    }

    /// The seconds of these tasks.
    pub(super) fn seconds(
        &self,
        schedule: &Schedule,
        volumes: &Volumes,
        pace: &Pace,
        tasks: &[usize],
    ) -> f64 {
        let work = volumes.work(schedule, &|task| pace.scale(task));
        let seconds = |&task: &usize| {
            let (took, gave) = self
                .timed
                .get(schedule.step(task).job.kind())
                .copied()
                .unwrap_or_default();
            // A task of a second or two says little about a long one.
            self.by_cost(schedule, task, work[task]) * (took + 3.0) / (gave + 3.0)
        };
        tasks.iter().map(seconds).sum()
    }

    /// Whether most of the time of these tasks has been measured, and not guessed.
    pub(super) fn is_sound(
        &self,
        schedule: &Schedule,
        volumes: &Volumes,
        pace: &Pace,
        tasks: &[usize],
    ) -> bool {
        let is_guessed = |task: &usize| {
            self.costs[schedule.tasks[*task].step].is_guess
                && !self.timed.contains_key(schedule.step(*task).job.kind())
        };
        let guessed: Vec<usize> = tasks.iter().copied().filter(is_guessed).collect();
        let seconds = |tasks: &[usize]| self.seconds(schedule, volumes, pace, tasks);
        2.0 * seconds(&guessed) <= seconds(tasks)
    }

    /// The scale for the tasks from `first` on at which `tasks` take `seconds`, to three digits.
    pub(super) fn scale_for(
        &self,
        schedule: &Schedule,
        volumes: &Volumes,
        pace: &Pace,
        (first, tasks): (usize, &[usize]),
        seconds: f64,
    ) -> f64 {
        let mut trial = pace.clone();
        let mut low = Volumes::least_scale(schedule);
        let mut high = LARGEST_SCALE;
        while high > 1.001 * low {
            let middle = (low * high).sqrt();
            trial.change(first, middle);
            if self.seconds(schedule, volumes, &trial, tasks) > seconds {
                high = middle
            } else {
                low = middle
            }
        }
        format!("{low:.2e}").parse().expect("a number reads back")
    }
}

impl Budget {
    /// Whether a run that has `left` seconds of work to do ends near enough to its time.
    pub(super) fn is_met_by(&self, left: f64) -> bool {
        (self.spent + left - self.seconds).abs() <= TOLERANCE * self.seconds
    }
}
