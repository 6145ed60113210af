//! Folders, gzip, bzip2 and zip: from an input to the plain streams inside it.

mod names;
mod origin;
mod unpack;
mod walk;

pub use names::is_scratch;
pub(crate) use origin::{Origin, Visitor};
pub(crate) use walk::walk;
