//! One module for each format, and what they have in common.

pub(crate) mod botzone;
pub(crate) mod championship;
pub(crate) mod csv;
pub(crate) mod egaroucid;
pub(crate) mod ggf;
pub(crate) mod logistello;
pub(crate) mod obf;
pub(crate) mod offsets;
pub(crate) mod pgn;
mod properties;
pub(crate) mod psq;
pub(crate) mod sgf;
pub(crate) mod transcript;
pub(crate) mod wthor;

use crate::Record;
use crate::lines::TextLine;
use crate::skip::{Cause, Skip};
use evalsmith_engine::{Color, Error, Game, Line};
use std::io::Read;

/// The most text that one record may have.
pub const MAX_RECORD: usize = 4 << 20;

pub(crate) type Parsed<G> = Result<Record<G>, Skip>;
/// Records, each with the number of the line on which it starts.
pub(crate) type Found<G> = Vec<(u64, Parsed<G>)>;
/// Takes the records of a binary file, each with its number.
pub(crate) type Taker<'a, G> = &'a mut dyn FnMut(u64, Parsed<G>) -> Result<(), Error>;

/// A way in which games are stored.
pub struct Format<G: Game> {
    pub(crate) name: &'static str,
    pub(crate) layout: Layout<G>,
}

pub(crate) enum Layout<G: Game> {
    /// A record on each line.
    Lines {
        /// Whether a line is meant to be in this format, sound or not.
        resembles: fn(&G, &str) -> bool,
        parse: fn(&G, &str) -> Parsed<G>,
    },
    /// Records that may span lines.
    Text {
        /// Whether a file with these first lines is in this format.
        recognises: fn(&G, &[TextLine]) -> bool,
        start: fn(&G) -> Box<dyn Parser<G>>,
    },
    Binary {
        /// Whether a file with these first bytes is in this format.
        recognises: fn(&[u8]) -> bool,
        /// Returns false for a companion file, which has no games. Errors carry the file's name.
        read: fn(&str, &mut dyn Read, Taker<G>) -> Result<bool, Error>,
    },
}

/// Gathers lines into records. It gets the comments too.
pub(crate) trait Parser<G: Game> {
    fn line(&mut self, line: &TextLine, found: &mut Found<G>);
    /// Ends the record in hand, as at the end of the file.
    fn end(&mut self, found: &mut Found<G>);
}

fn replay<G: Game>(game: &G, start: G::Position, moves: &[G::Move]) -> Parsed<G> {
    Line::replay(game, start, moves).map(Record::new).map_err(|error| Cause::IllegalMove.because(error))
}

/// Replays moves that each name their side.
fn replay_colored<G: Game>(game: &G, start: G::Position, moves: &[(Color, G::Move)]) -> Parsed<G> {
    // Some writers go on passing after the last disc.
    let count = moves.iter().rposition(|colored| Some(colored.1) != game.pass()).map_or(0, |last| last + 1);
    let record = replay(game, start, &moves[..count].iter().map(|colored| colored.1).collect::<Vec<_>>())?;
    let is_placement = |played: G::Move| Some(played) != game.pass();
    let movers = record.line.positions().iter().zip(record.line.moves()).filter(|pair| is_placement(*pair.1));
    let stated = moves.iter().zip(1..).filter(|pair| is_placement(pair.0.1));
    for ((position, &played), (&(color, _), number)) in movers.zip(stated) {
        if game.to_move(position) != color {
            let text = game.move_text(played);
            return Err(Cause::IllegalMove
                .because(format!("move {number} ({text}) is marked as {color}'s, but it is {}'s turn", !color)));
        }
    }
    Ok(record)
}

/// Replays a judged game, whose last move may be the illegal one that lost it.
fn replay_to_forfeit<G: Game>(game: &G, moves: &[G::Move]) -> Parsed<G> {
    let (&last, earlier) = moves.split_last().ok_or_else(|| Cause::Abandoned.because("there are no moves"))?;
    let mut record = replay(game, game.start(), earlier)?;
    if !record.line.push(game, last) {
        if earlier.is_empty() || game.result(record.line.end()).is_some() {
            return replay(game, game.start(), moves);
        }
        record.forfeit = Some(last);
    }
    Ok(record)
}

fn other_size<G: Game>(game: &G, size: &str) -> Skip {
    Cause::OtherSize.because(format!("the board has size {}, not {}", crate::skip::excerpt(size), game.size()))
}

/// Splits a line that opens with the cells of a board into them and what follows.
fn split_board(line: &str) -> Option<(&str, &str)> {
    let cells = line.bytes().take_while(|cell| b"XxOo*-.".contains(cell)).count();
    // Half a board is plainly meant as one, and gets the parser's error. A row of dashes is only a rule.
    (cells >= 32 && line[..cells].contains(['X', 'x', 'O', 'o'])).then(|| line.split_at(cells))
}
