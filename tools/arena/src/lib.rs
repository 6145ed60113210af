//! Players, the protocols between them, and matches with their statistics.
//!
//! ```
//! use evalsmith_arena::{Entrant, Match, play_match};
//! use evalsmith_engine::reversi::Reversi;
//!
//! let player = Entrant::new(&Reversi, &"model=reversi-hand,depth=1".parse()?, &Default::default())?;
//! let result = play_match(&Reversi, [&player, &player], &Match::new(2), &|_| {})?;
//! assert_eq!((result.games, result.score), (4, 0.5));
//! # Ok::<(), evalsmith_engine::Error>(())
//! ```

mod games;
mod improve;
mod merge;
mod play;
mod players;
mod protocols;
mod statistics;
mod tournament;
mod tuning;

pub use games::{GtpDialect, Playable, Protocol};
pub use improve::{Improvement, Round, improve};
pub use play::{Estimate, Match, MatchResult, Standing, play_match};
pub use players::{Entrant, Label, Spec, labels, short_paths};
pub use statistics::{Sprt, Verdict};
pub use tournament::{Meeting, Rated, Tournament, TournamentResult, play_tournament};
pub use tuning::{Knob, Tuned, Tuning, tune};

// For evalsmith's own crates alone.
pub use {
    games::{OpeningSource, Rung},
    improve::Step,
    merge::{MergeResult, merge_shards},
    play::{GameNote, Roster},
    players::{parse_clock, parse_time},
    protocols::{DEFAULT_TIME, Served, Setup, serve},
    tuning::{ModelTuning, TuneResult, tune_model},
};
