//! Finds out what each stream is, reads its records, and deals with what is bad.

mod candidate;
mod chances;
mod gameless;
mod reader;
mod sniff;
mod stream;
mod summary;
mod survey;

pub(crate) use candidate::Candidate;
pub(crate) use reader::{Destination, Finding, read};
pub use summary::{ReadOptions, Summary};
pub(crate) use survey::survey;
