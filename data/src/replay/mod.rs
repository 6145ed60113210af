//! A game's rules behind `dyn`, so that the formats are compiled once and not for each game.

mod entry;
mod line;
mod rules;

pub(crate) use entry::{Entry, Parsed, letter};
pub(crate) use line::Code;
pub(crate) use rules::{Coordinates, Rules};
