//! What long work needs: progress, a pool of workers, a journal to resume from, and shards.

mod analyst;
pub(crate) mod journal;
mod pool;
mod progress;
pub(crate) mod shards;

pub use analyst::{Analyst, AnalystFactory};
#[doc(hidden)]
pub use journal::{Journal, fingerprint};
pub(crate) use pool::Pool;
pub use progress::{Progress, Reporter};
#[doc(hidden)]
pub use shards::read_notes;
pub use shards::{Merged, Shard, merge};
