//! What long work needs: checked files, progress, a pool of workers, a journal to resume from, and shards.

mod analyst;
mod archive;
mod files;
mod journal;
mod merge;
mod pool;
mod progress;
mod shards;

pub use analyst::{Analyst, AnalystFactory};
pub(crate) use files::is_read_by;
pub use merge::{Merged, merge};
pub(crate) use pool::Pool;
pub use progress::duration_text;
pub use progress::{Epoch, Progress, Reporter};
pub use shards::Shard;
pub use {
    archive::{open_archive, read_notes},
    files::Files,
    journal::{Journal, JournalPlan, fingerprint},
};
