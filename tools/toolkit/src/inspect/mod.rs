//! What files are: archives, a dataset, a model or a book.

mod archives;
mod inspection;

pub use archives::{ArchiveCounts, by_game, count_archives};
pub use inspection::{Inspection, ModelFacts, inspect_stored, is_model};
