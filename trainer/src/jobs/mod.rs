//! What long work needs: a context, checked files, progress, a pool of workers, a journal to resume from, and shards.

mod analyst;
mod archive;
mod context;
mod files;
mod identity;
mod journal;
mod merge;
mod pool;
mod progress;
mod shards;

pub use analyst::{Analyst, AnalystFactory, OFF_PATH_NOTE};
pub use archive::{open_archive, read_notes};
pub use context::{Claim, Context, Locator};
pub use files::{Files, is_read_by};
pub use identity::{Difference, Identity};
pub use journal::{Journal, JournalPlan, fingerprint};
pub use merge::{Merged, merge};
pub use pool::Pool;
pub use progress::{Epoch, Progress, Reporter, duration_text};
pub use shards::Shard;
