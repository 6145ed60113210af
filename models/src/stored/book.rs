//! The book file: an opening book, and where it came from.

use super::other_books;
use crate::{FileKind, FrameReader, FrameWriter, InputRecord, Named, Output, shipped};
use evalsmith_engine::{Book, Error, Game};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::io::Read;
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

    /// Opens what a user has named: a shipped book, one of ours, or one of Edax or Egaroucid.
    pub fn open(name: &Path) -> Result<(BookInfo, Book), Error> {
        match Named::book(name)? {
            Named::Shipped(name) => BookInfo::shipped(name),
            Named::File(path) => match other_books::program(path) {
                Some(program) => other_books::convert(path, program),
                None => BookInfo::read(FrameReader::open(path, FileKind::Book)?),
            },
        }
    }

    /// Opens a shipped book, whatever files there are.
    pub fn shipped(name: &str) -> Result<(BookInfo, Book), Error> {
        let bytes = shipped::book_file(name)
            .ok_or_else(|| Error::at(name, "there is no such shipped book"))?;
        BookInfo::read(FrameReader::new(bytes, FileKind::Book, name)?)
    }

    fn read(mut reader: FrameReader<impl Read>) -> Result<(BookInfo, Book), Error> {
        let info = reader.value()?;
        let book = Book::from_bytes(&reader.bytes()?)
            .ok_or_else(|| reader.damaged("its entries are malformed"))?;
        reader.finish().map(|()| (info, book))
    }

    /// [`BookInfo::open`], unless the book is for another game, size or rule.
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

/// Whether `name` is a shipped book's, or a plain file that opens as a book does: one of ours, or of Edax or Egaroucid.
pub fn is_book(name: &Path) -> bool {
    matches!(Named::book(name), Ok(Named::Shipped(_)))
        || FileKind::of(name) == Some(FileKind::Book)
        || other_books::program(name).is_some()
}

/// The SHA-256 of a book's entries, by which runs know it.
pub fn book_hash(book: &Book) -> String {
    format!("{:x}", Sha256::digest(book.to_bytes()))
}
