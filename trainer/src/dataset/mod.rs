//! Archives and datasets, as one stream of distinct records.

mod file;
pub(crate) mod inputs;

pub use file::{DatasetInfo, dataset_info, dataset_positions, import};
pub use inputs::{InputReport, read_records};

#[doc(hidden)]
pub use inputs::read_input;
