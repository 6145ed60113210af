//! The games of a tuning run.

use super::knob::Knob;
use super::spsa::Spsa;
use crate::games::Playable;
use crate::play::{Header, Judge, Outcome, Played, Seat, Starts, Warnings, announce};
use crate::players::{Entrant, Spec, labels};
use crate::protocols::fault;

use evalsmith_engine::{Error, ErrorKind, Line};
use evalsmith_trainer::{Files, Progress, Reporter, Shard, fingerprint};
use rayon::prelude::*;
use std::ops::Range;
use std::path::PathBuf;

/// Pairs that are played from one setting. It is fixed, so that the result does not depend on the threads.
const BATCH: u64 = 4;

/// What to tune.
#[derive(Clone, Debug)]
pub struct Tuning<G: Playable> {
    /// The numbers.
    pub knobs: Vec<Knob>,
    /// Pairs of games to play.
    pub pairs: u64,
    /// The archive of the games, from which a run is resumed.
    pub games: PathBuf,
    /// Where the pairs start; if empty, balanced random openings.
    pub openings: Vec<Line<G>>,
    /// If there is one, both settings of a pair play this player, and not each other.
    pub opponent: Option<Spec>,
    /// Whether to go on from an unfinished run.
    pub resume: bool,
    /// Decides the openings and the perturbations.
    pub seed: u64,
    /// Referees the games in place of the game's rules, if there is one. The entrants then come from [`Judge::enter`].
    pub judge: Option<Judge>,
}

impl<G: Playable> Tuning<G> {
    /// A run with the default settings.
    pub fn new(knobs: Vec<Knob>, pairs: u64, games: PathBuf) -> Tuning<G> {
        Tuning {
            knobs,
            pairs,
            games,
            openings: Vec::new(),
            opponent: None,
            resume: false,
            seed: 1,
            judge: None,
        }
    }

    /// The entrant, ready to take the knobs' values.
    pub(super) fn prepare(&self, entrant: &Entrant<G>) -> Result<Entrant<G>, Error> {
        entrant.prepared_for_tuning(
            &self
                .knobs
                .iter()
                .map(|knob| (knob.name.as_str(), knob.is_whole))
                .collect::<Vec<_>>(),
        )
    }

    /// The knobs' names with these values.
    pub fn named(&self, values: impl IntoIterator<Item = f64>) -> Vec<(String, f64)> {
        self.knobs
            .iter()
            .map(|knob| knob.name.clone())
            .zip(values)
            .collect()
    }
}

/// The outcome of tuning.
#[derive(Clone, Debug)]
pub struct Tuned {
    /// For each knob, its mean place over the last third of the run.
    pub values: Vec<f64>,
    /// The number of games so far and the knobs' values, from the start on.
    pub path: Vec<(u64, Vec<f64>)>,
    /// Each reason to doubt the values.
    pub warnings: Vec<String>,
}

/// The error of a run that was cancelled.
pub(super) fn interrupted() -> Error {
    Error::new("interrupted; the same command with --resume goes on from here")
        .with_kind(ErrorKind::Cancelled)
}

/// A run that is under way.
struct Tuner<'a, G: Playable> {
    game: &'a G,
    entrant: &'a Entrant<G>,
    opponent: Option<Entrant<G>>,
    plan: &'a Tuning<G>,
    starts: Starts<'a, G>,
    spsa: Spsa,
}

impl<G: Playable> Tuner<'_, G> {
    fn values(&self, places: impl IntoIterator<Item = f64>) -> Vec<f64> {
        let is_outside = self.entrant.program().is_some();
        self.plan
            .knobs
            .iter()
            .zip(places)
            .map(|(knob, place)| knob.value(place, is_outside))
            .collect()
    }

    fn entrant_at(&self, places: impl IntoIterator<Item = f64>) -> Result<Entrant<G>, Error> {
        self.entrant
            .with_values(&self.plan.named(self.values(places)))
    }

    /// Fails now if a knob is unknown or its range is not allowed.
    fn check(&self) -> Result<(), Error> {
        let knobs = &self.plan.knobs;
        let name = |index: usize| self.entrant.parameter_name(&knobs[index].name);
        let is_repeated = |&index: &usize| (0..index).any(|other| name(other) == name(index));
        if let Some(index) = (0..knobs.len()).find(is_repeated) {
            return Err(Error::usage(format!(
                "the parameter {} is given twice",
                knobs[index].name
            )));
        }
        for end in [0.0, 1.0] {
            self.entrant_at(std::iter::repeat(end))?.player()?;
        }
        self.entrant.check_openings(&self.plan.openings)?;
        self.opponent
            .iter()
            .try_for_each(|opponent| opponent.check_openings(&self.plan.openings))?;
        let opponents = self
            .opponent
            .iter()
            .flat_map(|opponent| opponent.spec.paths());
        Files::default()
            .uses(self.entrant.spec.paths())
            .uses(opponents)
            .writes_journal(&self.plan.games)
            .check()
    }

    fn header(&self) -> Header<'_, G> {
        let knob = |knob: &Knob| format!("{}={}:{}:{}", knob.name, knob.start, knob.low, knob.high);
        let run = [
            (
                "parameters",
                self.plan
                    .knobs
                    .iter()
                    .map(knob)
                    .collect::<Vec<_>>()
                    .join(" "),
            ),
            ("games", (2 * self.plan.pairs).to_string()),
            ("openings", fingerprint(self.game, &self.plan.openings)),
            ("seed", self.plan.seed.to_string()),
        ];
        let opponent = self.opponent.iter().map(|opponent| ("opponent", opponent));
        Header::new(
            "tune",
            &Vec::from_iter([("engine", self.entrant)].into_iter().chain(opponent)),
            &run.into_iter().collect(),
        )
    }

    /// Plays the games with these numbers, around the present setting.
    fn play(&self, games: Range<u64>, report: Reporter) -> Result<Vec<Played<G>>, Error> {
        if games.is_empty() {
            return Ok(Vec::new());
        }
        let first_pair = games.start / 2;
        let prepare = |pair: u64| {
            let [one, other] =
                [1.0, -1.0].map(|side| self.entrant_at(self.spsa.perturbed(pair, side)));
            Ok((self.starts.get(pair)?, [one?, other?]))
        };
        let pairs: Vec<_> = (first_pair..games.end / 2)
            .into_par_iter()
            .map(prepare)
            .collect::<Result<_, Error>>()?;
        let entrants: Vec<_> = [self.entrant].into_iter().chain(&self.opponent).collect();
        let labels = labels(&entrants);
        let play = |number: u64| {
            let (start, sides) = &pairs[(number / 2 - first_pair) as usize];
            let mut seats = sides
                .each_ref()
                .map(|side| Seat::new(side, &labels[0].name));
            let own = number as usize % 2;
            let mut black = own;
            // The opponent takes each setting's place in turn, so that the first seat's points still speak for the
            // first setting. Both settings have the same colour.
            if let Some(opponent) = &self.opponent {
                seats[1 - own] = Seat::new(opponent, &labels[1].name);
                black = (own + number as usize / 2) % 2;
            }
            let played = start.play(&mut seats, black, &|| true)?;
            report(Progress::Steps(1));
            Ok(played)
        };
        let played = games
            .into_par_iter()
            .map(play)
            .collect::<Result<Vec<_>, Error>>();
        self.entrant.cancel.check().map_err(|_| interrupted())?;
        let played = played?;
        let fault_of = |played: &Played<G>| {
            let (side, cause) = played.outcome.forfeit()?;
            Some(format!(
                "{} {cause}",
                played.outcome.players.as_ref()?[side]
            ))
        };
        let faults: Vec<String> = played.iter().filter_map(fault_of).collect();
        match faults.first() {
            // One game, as the rest of a batch can be, shows nothing.
            Some(first) if faults.len() == played.len() && played.len() > 1 => {
                return Err(fault(format!("{first}, in every game")));
            }
            Some(first) => report(Progress::Warning(&format!(
                "a game was lost because {first}"
            ))),
            None => {}
        }
        Ok(played)
    }
}

/// A warning if nearly every game went one way, since a pair moves the values only if its two games end differently.
fn unequal_opponent(outcomes: &[Outcome]) -> Option<String> {
    // The second setting of a pair has the second seat.
    let half_points: usize = outcomes
        .chunks_exact(2)
        .map(|pair| pair[0].half_points() + 2 - pair[1].half_points())
        .sum();
    let percent = 50.0 * half_points as f64 / outcomes.len() as f64;
    let better = if percent < 50.0 { "weaker" } else { "stronger" };
    ((percent - 50.0).abs() > 40.0).then(|| {
        format!(
            "the settings scored {percent:.0}% against the opponent, so few games told them apart; choose a {better} opponent"
        )
    })
}

/// Tunes the entrant's knobs by SPSA, on the current rayon pool.
pub fn tune<G: Playable>(
    game: &G,
    entrant: &Entrant<G>,
    plan: &Tuning<G>,
    report: Reporter,
) -> Result<Tuned, Error> {
    let spsa = Spsa {
        places: plan.knobs.iter().map(Knob::first_place).collect(),
        pairs: plan.pairs,
        seed: plan.seed,
    };
    let opponent = plan
        .opponent
        .as_ref()
        .map(|spec| match &plan.judge {
            Some(judge) => judge.enter(game, spec),
            None => Entrant::new(game, spec, entrant.cancel.flag()),
        })
        .transpose()?;
    let entrant = &plan.prepare(entrant)?;
    let starts = Starts::new(game, plan.judge.as_ref(), &plan.openings, !plan.seed);
    let mut tuner = Tuner {
        game,
        entrant,
        opponent,
        plan,
        starts,
        spsa,
    };
    tuner.check()?;
    let mut warnings = Warnings::new(report);
    let mut outcomes = Vec::new();
    let mut recall = |played: Played<G>| {
        outcomes.push(played.outcome);
        Ok(())
    };
    let earlier = plan.resume.then_some(&mut recall as _);
    let mut journal = tuner.header().open(
        game,
        plan.judge.as_ref(),
        &plan.games,
        earlier,
        report,
        &mut warnings,
    )?;
    warnings.add(entrant.warnings());
    let snapshot = entrant.snapshot();
    let games = (2 * plan.pairs).saturating_sub(journal.games());
    let first = tuner.entrant_at(tuner.spsa.places.clone())?;
    let shares = tuner
        .opponent
        .as_ref()
        .map_or(vec![(&first, 2 * games)], |other| {
            vec![(&first, games), (other, games)]
        });
    if plan.judge.is_none() {
        announce(game, &shares, rayon::current_num_threads(), report);
    }
    report(Progress::Task("tuning", Some(games)));

    let mut path = vec![(0, tuner.spsa.places.clone())];
    for first in (0..plan.pairs).step_by(BATCH as usize) {
        let end = plan.pairs.min(first + BATCH);
        let played = tuner.play(outcomes.len() as u64..2 * end, report)?;
        warnings.add(entrant.warnings());
        warnings.add_changes(&entrant.name(), &snapshot);
        journal.append(&played)?;
        outcomes.extend(played.into_iter().map(|played| played.outcome));
        for pair in first..end {
            let half_points: usize = outcomes[2 * pair as usize..][..2]
                .iter()
                .map(Outcome::half_points)
                .sum();
            tuner.spsa.learn(pair, half_points as f64 / 2.0 - 1.0);
        }
        let now = plan.named(tuner.values(tuner.spsa.places.clone()));
        let status: Vec<String> = now
            .iter()
            .map(|(name, value)| format!("{name}={value}"))
            .collect();
        report(Progress::Status(&status.join(" ")));
        path.push((2 * end, tuner.spsa.places.clone()));
    }
    journal.finish_shard(Shard::WHOLE, "")?;

    let forfeits = outcomes
        .iter()
        .filter(|outcome| outcome.fault.is_some())
        .count();
    let doubt = format!(
        "{forfeits} of the tuning's {} games were forfeited, and steered it as losses",
        outcomes.len()
    );
    warnings.add((forfeits > 0).then_some(doubt));
    warnings.add(
        plan.opponent
            .as_ref()
            .and_then(|_| unequal_opponent(&outcomes)),
    );
    let last_third = &path[path.len() * 2 / 3..];
    let mean = |knob: usize| {
        last_third
            .iter()
            .map(|(_, places)| places[knob])
            .sum::<f64>()
            / last_third.len() as f64
    };
    Ok(Tuned {
        values: tuner.values((0..plan.knobs.len()).map(mean)),
        path: path
            .iter()
            .map(|(games, places)| (*games, tuner.values(places.clone())))
            .collect(),
        warnings: warnings.all,
    })
}
