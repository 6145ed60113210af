//! Players and the protocols between them, matches with their statistics, the long jobs, and plans of those.
//!
//! ```
//! use evalsmith_arena::{Contest, Match, play_match};
//! use evalsmith_engine::reversi::Reversi;
//! use evalsmith_trainer::Context;
//!
//! let engines = vec!["model=reversi-hand,depth=1".parse()?; 2];
//! let settings = Match { engines, games: 4, sprt: None, contest: Contest::default() };
//! let result = play_match(&Reversi, &settings, &Context::new(&|_| {}))?;
//! assert_eq!((result.games, result.score), (4, 0.5));
//! # Ok::<(), evalsmith_engine::Error>(())
//! ```

mod games;
mod jobs;
mod merge;
mod plans;
mod play;
mod players;
mod protocols;
mod statistics;
mod tournament;
mod tuning;

pub use games::{Depths, Facts, GtpDialect, OpeningSource, Playable, Protocol, RoundSize, Rung};
pub use jobs::*;
pub use merge::{MergeResult, merge_shards};
pub use plans::*;
pub use play::{Estimate, GameNote, Judge, MatchResult, Pairs, Roster, Standing, play_pairs};
pub use players::{Entrant, Label, Spec, labels, parse_clock, parse_time, short_paths};
pub use protocols::{BotSource, DEFAULT_TIME, Folded, Served, Setup, serve};
pub use statistics::{Sprt, Verdict};
pub use tournament::{Meeting, Rated, Tournament, TournamentResult, play_tournament};
pub use tuning::{Knob, ModelTuning, TuneResult, Tuned, Tuning, tune, tune_model};
