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
mod container;
mod formats;
mod games;
mod input;
mod lines;
mod reader;
mod record;
mod skip;
mod sniff;
mod spreadsheet;

pub use catalogue::{Archive, catalogue};
pub use formats::Format;
pub use formats::transcript::{archive_header, archive_line, parse_archive_line};
pub use games::Archived;
pub use input::Input;
pub use reader::{Event, ReadOptions, Summary, read};
pub use record::{Label, LabelKind, Record};

// For evalsmith's other crates alone.
#[doc(hidden)]
pub use {
    container::is_scratch,
    formats::MAX_RECORD,
    formats::transcript::{archive_origin, split_note},
    lines::{open_text, read_text},
    sniff::survey,
    spreadsheet::CsvWriter,
};
