//! Tuning by play: SPSA. Each pair of games is between two settings on either side of the current one,
//! and the setting moves towards the winner.

use crate::openings::Openings;
use crate::referee::{self, Outcome, Seat};
use crate::{Entrant, Playable};
use evalsmith_data::Record;
use evalsmith_engine::{Error, Line, Random};
use evalsmith_trainer::{Journal, Progress, Reporter, fingerprint};
use rayon::prelude::*;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::atomic::Ordering;

/// Pairs that are played from one setting. It is fixed, so that the result does not depend on the threads.
const BATCH: u64 = 4;
/// How far the two sides of a pair lie from the setting, as a share of the range: at first, and at last.
const NUDGE: (f64, f64) = (0.25, 0.12);
/// A range whose ends differ by this factor is searched by ratios.
const WIDE: f64 = 20.0;

/// A number to tune: `NAME=START:LOW:HIGH`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Knob {
    /// A search parameter, or a `{name}` in an outside program's command.
    pub name: String,
    /// The first value.
    pub start: f64,
    /// The least value to try.
    pub low: f64,
    /// The greatest.
    pub high: f64,
    /// Whether all three were written as whole numbers. An outside program then gets only such.
    pub is_whole: bool,
}

impl FromStr for Knob {
    type Err = Error;

    fn from_str(text: &str) -> Result<Knob, Error> {
        let (name, range) = text.split_once('=').unwrap_or_default();
        let numbers: Option<Vec<f64>> = range
            .split(':')
            .map(|number| number.trim().parse().ok().filter(|number: &f64| number.is_finite()))
            .collect();
        let Some(&[start, low, high]) = numbers.as_deref().filter(|_| !name.trim().is_empty()) else {
            return Err(Error::new("expected NAME=START:LOW:HIGH, such as exploration=0.3:0.01:1"));
        };
        if low >= high || !(low..=high).contains(&start) {
            return Err(Error::new("LOW must be less than HIGH, and START between them"));
        }
        let is_whole = !range.contains(['.', 'e', 'E']) && high - low > 1.0;
        Ok(Knob { name: name.trim().to_string(), start, low, high, is_whole })
    }
}

impl Knob {
    fn is_wide(&self) -> bool {
        self.low > 0.0 && self.high / self.low >= WIDE
    }

    /// Where the start lies in the range, from 0 to 1.
    fn first_place(&self) -> f64 {
        if self.is_wide() {
            (self.start / self.low).log(self.high / self.low)
        } else {
            (self.start - self.low) / (self.high - self.low)
        }
    }

    /// The value at a place, to four digits.
    fn value(&self, place: f64, whole_numbers: bool) -> f64 {
        let value = if self.is_wide() {
            self.low * (self.high / self.low).powf(place)
        } else {
            self.low + place * (self.high - self.low)
        };
        let rounded = if self.is_whole && whole_numbers {
            value.round()
        } else {
            format!("{value:.3e}").parse().unwrap_or(value)
        };
        rounded.clamp(self.low, self.high)
    }
}

/// What to tune.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tuning<G: Playable> {
    /// The numbers.
    pub knobs: Vec<Knob>,
    /// Pairs of games to play.
    pub pairs: u64,
    /// The archive of the games, from which a run is resumed.
    pub games: PathBuf,
    /// Where the pairs start; if empty, balanced random openings.
    pub openings: Vec<Line<G>>,
    /// Whether to go on from an unfinished run.
    pub resume: bool,
    /// Decides the openings and the nudges.
    pub seed: u64,
}

impl<G: Playable> Tuning<G> {
    /// A run with the default settings.
    pub fn new(knobs: Vec<Knob>, pairs: u64, games: PathBuf) -> Tuning<G> {
        Tuning { knobs, pairs, games, openings: Vec::new(), resume: false, seed: 1 }
    }

    /// The knobs' names with these values.
    pub fn named(&self, values: impl IntoIterator<Item = f64>) -> Vec<(String, f64)> {
        self.knobs.iter().map(|knob| knob.name.clone()).zip(values).collect()
    }
}

/// The outcome of tuning.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tuned {
    /// For each knob, its mean place over the last third of the run.
    pub values: Vec<f64>,
    /// The number of games so far and the knobs' values, from the start on.
    pub path: Vec<(u64, Vec<f64>)>,
}

/// The state of SPSA, in places from 0 to 1. It knows nothing of games.
struct Spsa {
    places: Vec<f64>,
    pairs: u64,
    seed: u64,
}

impl Spsa {
    fn directions(&self, pair: u64) -> impl Iterator<Item = f64> + use<> {
        let mut random = Random::new(self.seed, !pair);
        std::iter::repeat_with(move || [1.0, -1.0][random.below(2)])
    }

    /// The setting of one side of a pair: 1 for the first, and -1 for the second.
    fn nudged(&self, pair: u64, side: f64) -> impl Iterator<Item = f64> {
        let nudge = NUDGE.0 + (NUDGE.1 - NUDGE.0) * pair as f64 / self.pairs as f64;
        self.places
            .iter()
            .zip(self.directions(pair))
            .map(move |(place, direction)| (place + side * nudge * direction).clamp(0.0, 1.0))
    }

    /// `lead` is the first side's, from -1 to 1. A longer run takes smaller steps, and they shrink towards its end.
    fn learn(&mut self, pair: u64, lead: f64) {
        let step = (self.pairs.max(20) as f64).powf(-0.6) * (1.0 - 0.85 * pair as f64 / self.pairs as f64);
        let directions = self.directions(pair);
        self.places
            .iter_mut()
            .zip(directions)
            .for_each(|(place, direction)| *place = (*place + step * lead * direction).clamp(0.0, 1.0));
    }
}

/// Tunes the entrant's knobs on the current rayon pool.
pub fn tune<G: Playable>(game: &G, entrant: &Entrant<G>, plan: &Tuning<G>, report: Reporter) -> Result<Tuned, Error> {
    let values = |places: &mut dyn Iterator<Item = f64>| -> Vec<f64> {
        plan.knobs.iter().zip(places).map(|(knob, place)| knob.value(place, entrant.model_hash().is_none())).collect()
    };
    for end in [0.0, 1.0] {
        entrant.with_values(&plan.named(values(&mut std::iter::repeat(end))))?.player()?;
    }
    let knobs: Vec<String> =
        plan.knobs.iter().map(|knob| format!("{}={}:{}:{}", knob.name, knob.start, knob.low, knob.high)).collect();
    let settings = [
        ("by", "tune".to_string()),
        ("engine", entrant.identity()),
        ("parameters", knobs.join(" ")),
        ("games", (2 * plan.pairs).to_string()),
        ("openings", fingerprint(game, &plan.openings)),
        ("seed", plan.seed.to_string()),
    ];
    let mut outcomes = Vec::new();
    let mut recall = |record: Record<G>| Outcome::of(&record.note).map(|outcome| outcomes.push(outcome));
    let mut journal = Journal::open(game, &plan.games, &settings, plan.resume.then_some(&mut recall))?;
    report(Progress::Task("tuning", Some((2 * plan.pairs).saturating_sub(journal.games()))));
    let mut openings = Openings::new(game, &plan.openings, !plan.seed)?;
    let mut spsa =
        Spsa { places: plan.knobs.iter().map(Knob::first_place).collect(), pairs: plan.pairs, seed: plan.seed };
    let mut places = vec![(0, spsa.places.clone())];
    for first in (0..plan.pairs).step_by(BATCH as usize) {
        let pairs = first..plan.pairs.min(first + BATCH);
        let starts: Vec<Line<G>> = pairs.clone().map(|_| openings.draw()).collect();
        let play = |number: u64| {
            let [one, other] =
                [1.0, -1.0].map(|side| entrant.with_values(&plan.named(values(&mut spsa.nudged(number / 2, side)))));
            let (sides, opening) = ([one?, other?], &starts[(number / 2 - first) as usize]);
            let played = referee::play(game, &mut sides.each_ref().map(Seat::new), number as usize % 2, opening);
            report(Progress::Steps(1));
            Ok(played)
        };
        let played: Vec<_> =
            (outcomes.len() as u64..2 * pairs.end).into_par_iter().map(play).collect::<Result<_, Error>>()?;
        if entrant.interrupt.load(Ordering::Relaxed) {
            return Err(Error::new("interrupted; the same command with --resume goes on from here"));
        }
        let (records, new): (Vec<_>, Vec<Outcome>) = played.into_iter().unzip();
        let faults: Vec<&String> = new.iter().filter_map(|outcome| outcome.fault.as_ref()).collect();
        match faults.first() {
            Some(fault) if faults.len() == new.len() => {
                return Err(Error::new(format!("{} {fault}, in every game", entrant.name())));
            }
            Some(fault) => report(Progress::Warning(&format!("a setting lost because it {fault}"))),
            None => {}
        }
        journal.append(&records)?;
        outcomes.extend(new);
        for pair in pairs.clone() {
            spsa.learn(
                pair,
                outcomes[2 * pair as usize..][..2].iter().map(|outcome| outcome.half_points() as f64).sum::<f64>()
                    / 2.0
                    - 1.0,
            );
        }
        let now = plan.named(values(&mut spsa.places.iter().copied()));
        report(Progress::Status(
            &now.iter().map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join(" "),
        ));
        places.push((2 * pairs.end, spsa.places.clone()));
    }
    journal.finish()?;
    let last_third = &places[places.len() * 2 / 3..];
    let mean = |knob: usize| last_third.iter().map(|step| step.1[knob]).sum::<f64>() / last_third.len() as f64;
    let path = places.iter().map(|(games, places)| (*games, values(&mut places.iter().copied()))).collect();
    Ok(Tuned { values: values(&mut (0..plan.knobs.len()).map(mean)), path })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bad_settings_are_brought_back_and_an_idle_one_does_no_harm() {
        let (best, mut random) = ([0.2, 0.7], Random::new(5, 0));
        let mut spsa = Spsa { places: vec![0.95, 0.05, 0.5], pairs: 2000, seed: 1 };
        for pair in 0..spsa.pairs {
            let elo = |side: f64| {
                -spsa.nudged(pair, side).zip(best).map(|(place, best)| 600.0 * (place - best).powi(2)).sum::<f64>()
            };
            let chance = 1.0 / (1.0 + 10f64.powf((elo(-1.0) - elo(1.0)) / 400.0));
            spsa.learn(pair, (0..2).map(|_| f64::from(random.unit() < chance)).sum::<f64>() - 1.0);
        }
        assert!(spsa.places.iter().zip(best).all(|(place, best)| (place - best).abs() < 0.12), "{:?}", spsa.places);
    }

    #[test]
    fn wide_ranges_go_by_ratios() {
        let [narrow, wide] = ["a=2:0:10", "b=0.1:0.01:1"].map(|text| text.parse::<Knob>().unwrap());
        assert_eq!([narrow.value(0.33, false), narrow.value(0.33, true), wide.value(0.5, true)], [3.3, 3.0, 0.1]);
        assert!(
            ["a=5:0:1", "a=1:2", "=1:0:2", "a=1:1:1", "a=nan:0:1"].iter().all(|text| text.parse::<Knob>().is_err())
        );
    }
}
