//! The formats of stored files.

mod book;
mod book_tree;
pub(crate) mod envelope;
mod model;
mod npz;
mod older;
mod other_books;

pub use book::{BookInfo, book_hash, is_book, open_book};
pub use book_tree::{BookNode, BookTree};
pub use envelope::{FileKind, FrameReader, FrameWriter};
pub use model::*;
pub use npz::NPZ_VERSION;
