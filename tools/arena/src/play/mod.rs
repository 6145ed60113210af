//! Games and matches: where they start, how they are refereed and saved, and how they are counted.

mod description;
mod forecast;
mod header;
mod matches;
mod openings;
mod outcome;
mod pool;
mod referee;
mod result;
mod roster;
pub(crate) mod saved;
mod tally;
mod warnings;

pub(crate) use description::describe;
pub(crate) use forecast::announce;
pub(crate) use header::Header;
pub use matches::{Pairs, play_pairs};
pub(crate) use openings::Openings;
pub use outcome::GameNote;
pub(crate) use outcome::{Outcome, Usage};
pub(crate) use pool::{Worker, run_in_order};
pub(crate) use referee::{Played, Seat, play_game};
pub use result::{Estimate, MatchResult, Standing};
pub use roster::Roster;
pub(crate) use tally::{BROKEN, Tally};
pub(crate) use warnings::Warnings;
