//! Folders, gzip, bzip2 and zip: from an input to the plain streams inside it.

mod names;
mod origin;
mod unpack;
mod walk;

pub(crate) use names::original_name;
pub use names::{copies_note, is_scratch, original_of};
pub(crate) use origin::{Origin, Visitor};
pub(crate) use walk::walk;
