//! The formats of stored files.

mod book;
pub(crate) mod envelope;
mod model;
mod npz;
mod older;

pub use book::{BookInfo, open_book};
pub use envelope::{FileKind, FrameReader, FrameWriter};
pub use model::*;
pub use npz::NPZ_VERSION;
