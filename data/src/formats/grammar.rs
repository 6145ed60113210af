//! What every format supplies. None of it is generic, so it is compiled once.

use super::claim::Claim;
use crate::records::{Cause, Skip};
use crate::replay::{Parsed, Rules};
use crate::text::{Lines, MAX_RECORD, TextLine, excerpt, is_prose};
use evalsmith_engine::Error;
use std::io::Read;

/// Takes each record, with the number of the line on which it starts or, in a binary file, its own.
pub(crate) type Taker<'a> = &'a mut dyn FnMut(u64, Parsed) -> Result<(), Error>;

/// How a game appears in SGF.
#[derive(Clone, Copy)]
pub(crate) struct SgfGame {
    /// Its `GM`.
    pub(super) number: u32,
    /// Its size where there is no `SZ`, if SGF gives it one.
    pub(super) usual_size: Option<usize>,
    /// The least and the greatest size that it has, if it has several.
    pub(super) sizes: Option<[usize; 2]>,
    /// The rule that a value of `RU` stands for.
    pub(super) rule: fn(&str) -> Option<&'static str>,
}

/// What a file is read as.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub(crate) rules: &'a Rules,
    /// The file's full path through any zip, in lower case.
    pub(crate) path: &'a str,
    /// Whether the user named this game. If not, it is only being tried.
    pub(crate) is_named: bool,
    /// Whether the user named the format.
    pub(crate) is_forced: bool,
    /// Every known game that has an SGF form, this one first.
    pub(crate) sgf_games: &'a [(&'a Rules, SgfGame)],
}

#[derive(Clone, Copy)]
pub(crate) struct Grammar {
    pub(crate) name: &'static str,
    pub(crate) layout: Layout,
    /// What a file with these first lines says of its game, if it is in this format and says anything.
    pub(crate) claim: fn(&Context, &[TextLine]) -> Option<Claim>,
}

#[derive(Clone, Copy)]
pub(crate) enum Layout {
    /// A record on each line.
    Lines {
        /// Whether a line is meant to be in this format, sound or not.
        resembles: fn(&Rules, &str) -> bool,
        parse: fn(&Context, &str) -> Parsed,
    },
    /// Records that may span lines.
    Text {
        /// Whether a file with these first lines is in this format.
        recognises: fn(&Context, &[TextLine]) -> bool,
        read: fn(&Context, &mut Lines, Taker) -> Result<(), Error>,
    },
    Binary {
        /// Whether a file with these first bytes is in this format.
        recognises: fn(&[u8]) -> bool,
        /// Returns false for a companion file, which has no games. Errors carry the file's name.
        read: fn(&Rules, &str, &mut dyn Read, Taker) -> Result<bool, Error>,
    },
}

impl Grammar {
    /// A format whose files do not name their game.
    pub(super) const fn new(name: &'static str, layout: Layout) -> Grammar {
        Grammar {
            name,
            layout,
            claim: |_, _| None,
        }
    }
}

/// Records, each with the number of the line on which it starts.
pub(super) type Found = Vec<(u64, Parsed)>;

/// Gathers lines into records. It gets the comments too.
pub(super) trait Parser {
    fn line(&mut self, line: &TextLine, found: &mut Found);
    /// Ends the record in hand, as at the end of the file.
    fn end(&mut self, found: &mut Found);
}

/// Gives a parser all the lines.
pub(super) fn feed(parser: &mut dyn Parser, lines: &mut Lines, take: Taker) -> Result<(), Error> {
    let mut found = Vec::new();
    loop {
        let line = lines.next_line()?;
        match &line {
            Some(line) if line.too_long => {
                parser.end(&mut found);
                found.push((line.number, Err(too_long("line"))));
            }
            Some(line) => parser.line(line, &mut found),
            None => parser.end(&mut found),
        }
        found
            .drain(..)
            .try_for_each(|(number, parsed)| take(number, parsed))?;
        if line.is_none() {
            return Ok(());
        }
    }
}

pub(crate) fn too_long(what: &str) -> Skip {
    Cause::TooLong.because(format!("the {what} is longer than {MAX_RECORD} bytes"))
}

/// Counts text between records as a bad one, unless it is a heading.
pub(super) fn count_stray(text: &str, line: &TextLine, found: &mut Found) {
    if !is_prose(text) {
        found.push((
            line.number,
            Err(Cause::Malformed.because(format!("{} is part of no game", excerpt(text)))),
        ));
    }
}
