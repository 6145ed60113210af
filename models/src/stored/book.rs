//! The book file: an opening book, and where it came from.

use super::other_books;
use crate::{FileKind, FrameReader, FrameWriter, InputRecord, Output};
use evalsmith_engine::{Book, Error, Game};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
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

    /// Reads the file, which may also be a book of Edax or Egaroucid.
    pub fn open(path: &Path) -> Result<(BookInfo, Book), Error> {
        if let Some(program) = other_books::program(path) {
            return other_books::convert(path, program);
        }
        let mut reader = FrameReader::open(path, FileKind::Book)?;
        let info = reader.value()?;
        let book = Book::from_bytes(&reader.bytes()?)
            .ok_or_else(|| reader.damaged("its entries are malformed"))?;
        reader.finish().map(|()| (info, book))
    }

    /// The same, unless it is for another game, size or rule.
    pub fn open_for<G: Game>(game: &G, path: &Path) -> Result<(BookInfo, Book), Error> {
        let (info, book) = BookInfo::open(path)?;
        if info.game != game.variant() {
            let cause = format!(
                "the book is for the game {:?}, not {}",
                info.game,
                game.variant()
            );
            return Err(Error::at(path.display(), cause));
        }
        Ok((info, book))
    }
}

/// Reads a book, unless it is for another game, size or rule.
pub fn open_book<G: Game>(game: &G, path: &Path) -> Result<Book, Error> {
    Ok(BookInfo::open_for(game, path)?.1)
}

/// Whether the plain file at `path` opens as a book does: one of ours, or of Edax or Egaroucid.
pub fn is_book(path: &Path) -> bool {
    FileKind::of(path) == Some(FileKind::Book) || other_books::program(path).is_some()
}

/// The SHA-256 of a book's entries, by which runs know it.
pub fn book_hash(book: &Book) -> String {
    format!("{:x}", Sha256::digest(book.to_bytes()))
}
