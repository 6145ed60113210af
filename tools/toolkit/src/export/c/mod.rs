//! A model as one C header.

mod book;
mod header;
mod scorer;
mod syntax;

pub use header::header;
