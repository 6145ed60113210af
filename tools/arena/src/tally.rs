//! The count of a match's games, and the figures that follow from it.

use crate::referee::Outcome;
use crate::statistics::Pairs;
use crate::{Sprt, Verdict};
use evalsmith_engine::Error;
use evalsmith_trainer::read_notes;
use serde::Serialize;
use std::path::Path;
use std::time::Duration;

/// A match's figures, for the first engine.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct MatchResult {
    /// Games played.
    pub games: u64,
    /// Games won, forfeits included.
    pub wins: u64,
    /// Games drawn.
    pub draws: u64,
    /// Games lost.
    pub losses: u64,
    /// The share of the points.
    pub score: f64,
    /// How many pairs gave 0, 0.5, 1, 1.5 and 2 points.
    pub pairs: [u64; 5],
    /// The estimated difference in strength.
    pub elo: f64,
    /// The low end of its 95% interval.
    pub elo_low: f64,
    /// The high end.
    pub elo_high: f64,
    /// Games that either engine lost by a fault.
    pub faults: u64,
    /// Each fault, with its game and engine.
    pub fault_reasons: Vec<String>,
    /// Each engine's mean time a move, in the games played since the last start.
    pub milliseconds_a_move: [Option<f64>; 2],
    /// The test's log-likelihood ratio.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub llr: Option<f64>,
    /// The test's verdict.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Verdict>,
    /// Whether the match was cut short, and can be resumed.
    pub interrupted: bool,
    /// The standing before the first pair, and after each.
    #[serde(skip)]
    pub history: Vec<Standing>,
}

impl MatchResult {
    /// The figures of a match whose games were saved, or merged from its shards.
    pub fn of_archive(path: &Path) -> Result<MatchResult, Error> {
        let mut tally = Tally::new(["the first engine", "the second engine"].map(String::from), None);
        read_notes(path, &mut |note| Outcome::of(note).map(|outcome| tally.add(outcome)))?;
        Ok(tally.result)
    }
}

/// How a match stood after one of its pairs.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Standing {
    /// Games so far.
    pub games: u64,
    /// The low end of the Elo's interval, the estimate, and the high end.
    pub elo: [f64; 3],
    /// The test's log-likelihood ratio.
    pub llr: Option<f64>,
}

/// Counts games as they come.
pub(crate) struct Tally {
    names: [String; 2],
    sprt: Option<Sprt>,
    pub(crate) outcomes: Vec<Outcome>,
    thought: [(u32, Duration); 2],
    pub(crate) result: MatchResult,
}

impl Tally {
    pub(crate) fn new(names: [String; 2], sprt: Option<Sprt>) -> Tally {
        let result = MatchResult::default();
        let mut tally = Tally { names, sprt, outcomes: Vec::new(), thought: Default::default(), result };
        tally.estimate();
        tally
    }

    pub(crate) fn add(&mut self, outcome: Outcome) {
        let result = &mut self.result;
        result.games += 1;
        *[&mut result.losses, &mut result.draws, &mut result.wins][outcome.half_points()] += 1;
        if let (Some(winner), Some(fault)) = (outcome.winner, &outcome.fault) {
            result.fault_reasons.push(format!("game {}: {} {fault}", result.games, self.names[1 - winner]));
            result.faults += 1;
        }
        for (side, (moves, time)) in self.thought.iter_mut().enumerate() {
            (*moves, *time) = (*moves + outcome.thought[side].0, *time + outcome.thought[side].1);
            result.milliseconds_a_move[side] = (*moves > 0).then(|| 1e3 * time.as_secs_f64() / f64::from(*moves));
        }
        if let Some(first) = self.outcomes.last().filter(|_| result.games.is_multiple_of(2)) {
            result.pairs[first.half_points() + outcome.half_points()] += 1;
            self.estimate();
        }
        self.outcomes.push(outcome);
    }

    fn estimate(&mut self) {
        let (pairs, result) = (Pairs(self.result.pairs), &mut self.result);
        let elo = pairs.elo();
        ([result.elo_low, result.elo, result.elo_high], result.score) = (elo, pairs.score());
        (result.llr, result.verdict) = self.sprt.map(|sprt| sprt.test(pairs)).unzip();
        result.history.push(Standing { games: result.games, elo, llr: result.llr });
    }

    pub(crate) fn is_decided(&self) -> bool {
        self.result.verdict.is_some_and(|verdict| verdict != Verdict::Undecided)
    }
}
