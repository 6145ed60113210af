//! The count of a match's games as they come.

use super::outcome::{Outcome, Usage};
use super::result::{Estimate, MatchResult, Standing};
use crate::protocols::fault;
use crate::statistics::{Pentanomial, Sprt, Verdict};
use evalsmith_engine::Error;
use std::collections::{BTreeMap, HashSet};

/// With a fault in so many games in a row, something is broken, and playing on would measure nothing.
pub(crate) const BROKEN: usize = 6;

/// What a game adds to its pair.
#[derive(Clone, Copy)]
struct Half {
    half_points: usize,
    is_new: bool,
    is_forfeit: bool,
}

/// Counts games. It knows no game's rules.
pub(crate) struct Tally {
    pub(crate) names: [String; 2],
    pub(crate) result: MatchResult,
    pub(crate) usage: [Usage; 2],
    seen: HashSet<u64>,
    /// The first game of a pair whose second has not come.
    open_pair: Option<Half>,
    /// The distinct pairs with no forfeit.
    pub(crate) sound_pairs: Pentanomial,
    /// The engine at fault in each game since the last that had no fault.
    culprits: Vec<usize>,
    /// How often a judge had each objection to each engine.
    pub(crate) objections: BTreeMap<(usize, String), u64>,
}

impl Tally {
    pub(crate) fn new(names: [String; 2], sprt: Option<Sprt>) -> Tally {
        let mut tally = Tally {
            result: MatchResult {
                engines: names.clone(),
                sprt,
                score: 0.5,
                ..MatchResult::default()
            },
            names,
            usage: Default::default(),
            seen: HashSet::new(),
            open_pair: None,
            sound_pairs: Pentanomial::default(),
            culprits: Vec::new(),
            objections: BTreeMap::new(),
        };
        tally.estimate();
        tally
    }

    /// Adds the next game. One with the `key` of an earlier game repeats it.
    pub(crate) fn add(&mut self, outcome: &Outcome, key: u64) {
        let result = &mut self.result;
        let half = Half {
            half_points: outcome.half_points(),
            is_new: self.seen.insert(key),
            is_forfeit: outcome.forfeit().is_some(),
        };
        result.games += 1;
        result.distinct_games += u64::from(half.is_new);
        *[&mut result.losses, &mut result.draws, &mut result.wins][half.half_points] += 1;
        result.score = (result.wins as f64 + result.draws as f64 / 2.0) / result.games as f64;
        match outcome.forfeit() {
            Some((engine, reason)) => {
                result.fault_reasons.push(format!(
                    "game {}: {} {reason}",
                    result.games, self.names[engine]
                ));
                result.faults += 1;
                result.faults_by_engine[engine] += 1;
                self.culprits.push(engine);
            }
            None => self.culprits.clear(),
        }
        if let (Some(winner), Some(objection)) = (outcome.winner, &outcome.objection) {
            *self
                .objections
                .entry((1 - winner, objection.clone()))
                .or_default() += 1;
        }
        for (engine, usage) in self.usage.iter_mut().enumerate() {
            usage.add(&outcome.usage[engine]);
            result.milliseconds_a_move[engine] = usage.milliseconds_a_turn();
            result.slowest_milliseconds[engine] = usage.slowest_milliseconds();
            result.peak_megabytes[engine] = usage.peak_megabytes();
        }
        match self.open_pair.take() {
            Some(first) => self.add_pair([first, half]),
            None => self.open_pair = Some(half),
        }
    }

    fn add_pair(&mut self, pair: [Half; 2]) {
        let half_points = pair[0].half_points + pair[1].half_points;
        self.result.pairs[half_points] += 1;
        // Even one repeated game would count again in each pair that held it.
        if pair.iter().all(|half| half.is_new) {
            self.result.distinct_pairs[half_points] += 1;
            self.sound_pairs.0[half_points] += u64::from(!pair.iter().any(|half| half.is_forfeit));
        }
        self.estimate();
    }

    fn estimate(&mut self) {
        let result = &mut self.result;
        let evidence = Pentanomial(result.distinct_pairs);
        let elo = evidence.elo();
        result.elo = elo.estimate;
        result.elo_low = elo.low;
        result.elo_high = elo.high;
        result.llr = result.sprt.map(|sprt| sprt.llr(evidence));
        result.verdict = result.llr.map(Verdict::of);
        result.history.push(Standing {
            games: result.games,
            elo: [elo.low, elo.estimate, elo.high],
            llr: result.llr,
        });
        let sound = self.sound_pairs;
        result.without_forfeits = (result.faults > 0 && sound.count() > 0).then(|| {
            let elo = sound.elo();
            Estimate {
                games: 2 * sound.count(),
                score: sound.score(),
                elo: elo.estimate,
                elo_low: elo.low,
                elo_high: elo.high,
            }
        });
    }

    pub(crate) fn is_decided(&self) -> bool {
        self.result
            .verdict
            .is_some_and(|verdict| verdict != Verdict::Undecided)
    }

    /// Fails if the last games were all forfeited.
    pub(crate) fn check_run_of_faults(&self) -> Result<(), Error> {
        let Some(last) = self.culprits.last_chunk::<BROKEN>() else {
            return Ok(());
        };
        let who = if last.iter().all(|&engine| engine == last[0]) {
            "one engine is"
        } else {
            "the engines are"
        };
        Err(fault(format!(
            "{who} at fault in {BROKEN} games in a row; {}",
            self.last_reasons()
        )))
    }

    /// Fails if each engine has forfeited and no game was played out, since the figures would then mean nothing.
    pub(crate) fn check_some_game_was_played(&self) -> Result<(), Error> {
        if self.result.faults < self.result.games || self.result.faults_by_engine.contains(&0) {
            return Ok(());
        }
        Err(fault(format!(
            "both engines are at fault, and no game was played to its end; {}",
            self.last_reasons()
        )))
    }

    /// The last fault of each engine in the present run of them.
    fn last_reasons(&self) -> String {
        let reasons =
            &self.result.fault_reasons[self.result.fault_reasons.len() - self.culprits.len()..];
        let last = |engine| self.culprits.iter().rposition(|&culprit| culprit == engine);
        [0, 1]
            .into_iter()
            .filter_map(last)
            .map(|index| reasons[index].as_str())
            .collect::<Vec<_>>()
            .join("; ")
    }
}
