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

mod container;
mod format;
mod input;
mod lines;
mod reader;
mod record;
mod reversi;
mod transcript;

pub use format::{Archived, Format};
pub use input::Input;
pub use lines::read_text;
pub use reader::{Event, ReadOptions, Summary, read};
pub use record::{Label, LabelKind, Record};
pub use transcript::{archive_header, archive_line, parse_archive_line};
