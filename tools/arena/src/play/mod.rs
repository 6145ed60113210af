//! Games and matches: where they start, how they are refereed and saved, and how they are counted.

mod description;
mod forecast;
mod header;
mod judged;
mod levelling;
mod matches;
mod openings;
mod outcome;
mod played;
mod pool;
mod referee;
mod result;
mod roster;
pub(crate) mod saved;
mod starts;
mod store;
mod tally;
mod warnings;

pub(crate) use description::describe;
pub(crate) use forecast::announce;
pub(crate) use header::Header;
pub use judged::Judge;
pub(crate) use judged::{holds_logs, merge_logs};
pub use matches::{Pairs, play_pairs};
pub use outcome::GameNote;
pub(crate) use outcome::{Outcome, Usage};
pub(crate) use played::Played;
pub(crate) use pool::{Worker, run_in_order};
pub(crate) use referee::Seat;
pub use result::{Estimate, MatchResult, Standing};
pub use roster::Roster;
pub(crate) use starts::Starts;
pub(crate) use store::{Store, usual_path};
pub(crate) use tally::{BROKEN, Tally};
pub(crate) use warnings::{Warnings, objection_text};
