//! What files are: archives, a dataset, a model or a book.

mod archives;
mod inspection;

pub use archives::{ArchiveCounts, count_archives, games_of};
pub use inspection::{Inspection, ModelFacts, inspect_stored, is_model};
