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

mod drivers;
mod entrant;
mod ggf;
mod improve;
mod matches;
mod openings;
mod playable;
mod process;
mod referee;
mod servers;
mod spec;
mod statistics;
mod tally;
mod tune;

pub use entrant::Entrant;
pub use improve::{Improvement, Round, improve};
pub use matches::{Match, play_match};
pub use playable::Playable;
pub use spec::{Protocol, Spec};
pub use statistics::{Sprt, Verdict};
pub use tally::{MatchResult, Standing};
pub use tune::{Knob, Tuned, Tuning, tune};

// For evalsmith's command line alone.
#[doc(hidden)]
pub use {
    improve::Step,
    servers::{DEFAULT_TIME, Served, Setup, serve},
    spec::{parse_clock, parse_time},
};
