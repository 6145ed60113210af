//! From what a user names to what is read.

mod openings;
mod source;

pub use openings::{Openings, read_openings};
pub use source::Source;
