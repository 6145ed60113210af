//! Archives and datasets, as one stream of distinct records.

pub(crate) mod file;
pub(crate) mod inputs;
pub(crate) mod labels;

pub use file::{DatasetInfo, dataset_info, import};
pub use inputs::{InputReport, read_records};

pub use inputs::read_input;
