//! Games and matches: where they start, how they are refereed and saved, and how they are counted.

mod header;
mod matches;
mod merge;
mod openings;
mod outcome;
mod pool;
mod referee;
mod result;
mod tally;
mod warnings;

pub(crate) use header::Header;
pub use matches::{Match, play_match};
pub use merge::{MergeResult, merge_shards};
pub(crate) use openings::Openings;
pub(crate) use outcome::Outcome;
pub(crate) use referee::{Played, Seat, play_game};
pub use result::{Estimate, MatchResult, Standing};
pub(crate) use warnings::Warnings;
