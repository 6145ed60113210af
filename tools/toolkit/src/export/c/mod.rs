//! A model as one C header.

mod coder;
pub(super) mod features;
mod header;
mod scorer;

pub use header::{Header, header};
