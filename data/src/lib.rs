//! Turns files into replayed [`Record`]s, one at a time.
//!
//! ```
//! use evalsmith_data::{Event, Input, ReadOptions, read};
//! use evalsmith_engine::reversi::Reversi;
//!
//! let input = Input::built_in("games.txt", b"d3c3b3d2e1d6d7e3f4\nf5d6a1\n");
//! let mut results = Vec::new();
//! let summary = read(&Reversi, &input, &ReadOptions::default(), &mut |event| {
//!     if let Event::Record(record) = event {
//!         results.push(record.result(&Reversi));
//!     }
//!     Ok(())
//! })?;
//! assert_eq!((results, summary.rejected), (vec![Some(64)], 1));
//! # Ok::<(), evalsmith_engine::Error>(())
//! ```

mod catalogue;
mod containers;
mod formats;
mod games;
mod reading;
mod records;
mod replay;
mod starter;
mod text;

pub use catalogue::{Archive, ArchiveFile, Known, catalogue};
pub use containers::{copies_note, is_scratch, original_of};
pub use formats::{
    Format, archive_header, archive_line, archive_origin, parse_archive_line, program_of_book,
    split_note,
};
pub use games::{Archived, list, read, survey};
pub use reading::{ReadOptions, Summary};
pub use records::{Event, Input, Label, LabelKind, Record, Sorting, Wanted};
pub use text::{CsvWriter, Lines, MAX_RECORD, Row, Rows, TextLine, check_encoding, read_text};
