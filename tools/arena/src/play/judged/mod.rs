//! Games whose rules we do not have. One of Botzone's judge programs referees them, and they are saved as its logs.

mod game;
mod journal;
mod judge;
mod log;
mod merge;
mod source;

pub(super) use game::play_judged;
pub(super) use journal::LogJournal;
pub use judge::Judge;
pub(super) use log::{Log, SavedLog};
pub(crate) use merge::{holds_logs, merge_logs};
