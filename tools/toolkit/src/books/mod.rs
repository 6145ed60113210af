//! What a book says of a position, and a book in other formats.

mod answer;
mod edax;
mod listing;

pub use answer::{analysis, best_line};
pub use edax::edax_book;
pub use listing::listing;

/// A book as the bytes of another format.
pub struct Converted {
    pub bytes: Vec<u8>,
    /// The positions in it that have a move.
    pub positions: u64,
}
