//! Which opening book a bot gets.

use crate::games::AnyGame;
use evalsmith_engine::{Book, Error};
use evalsmith_models::open_book;
use std::path::Path;

/// What the user has said about a bot's book.
#[derive(Clone, Debug)]
pub enum BookChoice {
    /// The game's shipped book, if it has one and the bot has room for it.
    Shipped,
    /// No book.
    Without,
    /// This one.
    Given(Book),
}

impl BookChoice {
    /// From a book's file or name, or `none`.
    pub fn open(game: &AnyGame, name: Option<&Path>) -> Result<BookChoice, Error> {
        Ok(match name {
            None => BookChoice::Shipped,
            Some(name) if name == "none" => BookChoice::Without,
            Some(name) => BookChoice::Given(open_book(game, name)?),
        })
    }

    /// The book that the user named.
    pub fn given(&self) -> Option<Book> {
        match self {
            BookChoice::Given(book) => Some(book.clone()),
            BookChoice::Shipped | BookChoice::Without => None,
        }
    }
}
