//! Archives and datasets, as one stream of distinct records.

mod book;
pub(crate) mod file;
pub(crate) mod inputs;
pub(crate) mod labels;
mod random_opening;

pub use file::{DatasetInfo, dataset_info, import};
pub use inputs::{Entry, InputReport, read_entries, read_input, read_records};
