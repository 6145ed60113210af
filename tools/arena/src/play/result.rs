//! A match's figures.

use crate::statistics::{Sprt, Verdict};
use serde::Serialize;

/// A match's figures, for the first engine. A list by engine has the first engine's figure and then the second's.
///
/// The counts and the score are of all games. The Elo and the test leave out each pair that repeats an earlier game.
#[derive(Clone, Debug, Default, Serialize)]
pub struct MatchResult {
    /// Who played, each with the limits that were applied to it.
    pub engines: [String; 2],
    /// Games played.
    pub games: u64,
    /// Those that repeat no earlier one.
    pub distinct_games: u64,
    /// Games won, forfeits included.
    pub wins: u64,
    /// Games drawn.
    pub draws: u64,
    /// Games lost.
    pub losses: u64,
    /// The share of the points.
    pub score: f64,
    /// How many pairs gave 0, 0.5, 1, 1.5 and 2 points: the pentanomial counts.
    pub pairs: [u64; 5],
    /// The same for the pairs with no repeated game.
    pub distinct_pairs: [u64; 5],
    /// The estimated difference in strength.
    pub elo: f64,
    /// The low end of its 95% interval.
    pub elo_low: f64,
    /// The high end.
    pub elo_high: f64,
    /// Games that either engine lost by a fault.
    pub faults: u64,
    /// The same by engine.
    pub faults_by_engine: [u64; 2],
    /// Each fault, with its game and engine.
    pub fault_reasons: Vec<String>,
    /// If there were faults, the figures of the pairs that had none, unless there is no such pair.
    pub without_forfeits: Option<Estimate>,
    /// Each engine's mean time a move, in the games played since the last start.
    pub milliseconds_a_move: [Option<f64>; 2],
    /// Its slowest move in those games.
    pub slowest_milliseconds: [Option<f64>; 2],
    /// The most memory that an outside program was seen to hold in them, in MiB. Only Linux tells.
    pub peak_megabytes: [Option<f64>; 2],
    /// The test, if there is one.
    #[serde(skip)]
    pub sprt: Option<Sprt>,
    /// The test's log-likelihood ratio.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub llr: Option<f64>,
    /// The test's verdict.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Verdict>,
    /// What decided the openings, where that is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    /// Each reason to doubt the figures.
    pub warnings: Vec<String>,
    /// Whether the match was cut short, and can be resumed.
    pub interrupted: bool,
    /// The standing before the first pair, and after each.
    #[serde(skip)]
    pub history: Vec<Standing>,
}

/// The first engine's strength, from a part of a match's games.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Estimate {
    /// The games that it is from.
    pub games: u64,
    /// The share of their points.
    pub score: f64,
    /// The estimated difference in strength.
    pub elo: f64,
    /// The low end of its 95% interval.
    pub elo_low: f64,
    /// The high end.
    pub elo_high: f64,
}

/// How a match stood after one of its pairs.
#[derive(Clone, Copy, Debug)]
pub struct Standing {
    /// Games so far.
    pub games: u64,
    /// The low end of the Elo's interval, the estimate, and the high end.
    pub elo: [f64; 3],
    /// The test's log-likelihood ratio.
    pub llr: Option<f64>,
}
