//! What is read, and what comes of it.

mod input;
mod record;
mod skip;

pub use input::{Input, Sorting, Wanted};
pub use record::{Event, Label, LabelKind, Record};
pub(crate) use skip::{Cause, Skip};
