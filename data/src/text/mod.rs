//! Bytes as text, text as lines, and lines as the rows of a table.

mod decode;
mod lines;
mod prose;
mod rows;
mod spreadsheet;

pub(crate) use decode::describe;
pub use decode::{check_encoding, read_text};
pub use lines::{Lines, MAX_RECORD, TextLine};
pub(crate) use prose::{count_squares, excerpt, is_prose, strip_prefix_in_any_case};
pub use rows::{Row, Rows};
pub use spreadsheet::CsvWriter;
