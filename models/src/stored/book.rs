//! The book file: an opening book, and where it came from.

use crate::{FileKind, FrameReader, FrameWriter, InputRecord, Output};
use evalsmith_engine::{Book, Error, Game};
use serde::{Deserialize, Serialize};
use std::path::Path;

/// What a book holds.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct BookInfo {
    /// The game's [variant](Game::variant).
    pub game: String,
    /// The positions in which it has a move.
    pub positions: u64,
    /// The moves of its longest line.
    pub plies: u64,
    /// Who searched its positions.
    pub oracle: String,
    /// The archives that its lines come from.
    pub inputs: Vec<InputRecord>,
}

impl BookInfo {
    /// Writes the file.
    pub fn save(&self, book: &Book, path: &Path) -> Result<(), Error> {
        let write = |output: Output| {
            let mut writer = FrameWriter::new(output, FileKind::Book)?;
            writer.value(self)?;
            writer.bytes(&book.to_bytes())?;
            writer.finish()
        };
        write(Output::create(path)?)
            .map_err(|error| Output::failure(path, &error))?
            .finish()
    }

    /// Reads the file.
    pub fn open(path: &Path) -> Result<(BookInfo, Book), Error> {
        let mut reader = FrameReader::open(path, FileKind::Book)?;
        let info = reader.value()?;
        let book = Book::from_bytes(&reader.bytes()?)
            .ok_or_else(|| reader.damaged("its entries are malformed"))?;
        reader.finish().map(|()| (info, book))
    }
}

/// Reads a book, unless it is for another game, size or rule.
pub fn open_book<G: Game>(game: &G, path: &Path) -> Result<Book, Error> {
    match BookInfo::open(path)? {
        (info, book) if info.game == game.variant() => Ok(book),
        (info, _) => Err(Error::at(
            path.display(),
            format!(
                "the book is for the game {:?}, not {}",
                info.game,
                game.variant()
            ),
        )),
    }
}
