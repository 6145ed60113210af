//! A request is a line of JSON, and for `read` the bytes of a file after it. Each has the whole game, so nothing but
//! unpacked weights is kept from one to the next.

mod evaluators;
mod reading;
mod searching;
#[cfg(test)]
mod tests;
mod typed;
mod view;

pub use evaluators::Evaluators;

use crate::games::{Shown, Task, with_game};
use evalsmith_engine::{Book, Error, Limits, Line, Weights};
use serde::Deserialize;
use serde_json::Value;
use std::borrow::Cow;

/// The largest file of games that the page opens.
pub const MOST_FILE: usize = 4 << 20;

/// What runs the engine: a server, or a worker of the browser.
pub trait Host {
    /// The weights of a model that the page offers.
    fn weights(&self, model: &str) -> Result<Cow<'_, Weights>, Error>;
    /// The book that the page has for this variant.
    fn book(&self, variant: &str) -> Result<Book, Error>;
    /// What a search's limits start from: how it tells the time, and how it is stopped.
    fn limits(&self) -> Limits;
    /// Sends the result of a search so far.
    fn progress(&self, result: &Value);
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Ask {
    /// The games in a text or a file.
    Read,
    /// The list of moves, and the board.
    View,
    /// The best lines.
    Search,
    /// What the next move of the game loses.
    Judge,
    /// The book's moves.
    Book,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Request {
    ask: Ask,
    game: String,
    /// The board that the game began from, unless that is the usual one.
    #[serde(default)]
    start: String,
    #[serde(default)]
    moves: String,
    /// The position after so many moves is meant, passes not counted. The default is the last.
    at: Option<usize>,
    #[serde(default)]
    model: String,
    depth: Option<u32>,
    nodes: Option<u64>,
    /// In milliseconds.
    time: Option<u64>,
    lines: Option<usize>,
    /// The name of the file that is read, unless it is typed text.
    file: Option<String>,
}

impl Request {
    /// The game with any forced pass at its end, and the number in it of the position that is meant.
    fn line<G: Shown>(&self, game: &G) -> Result<(Line<G>, usize), Error> {
        let mut line = Line::replay(
            game,
            game.parse_position(&self.start)?,
            &game.parse_moves(&self.moves)?,
        )?;
        line.pass_if_forced(game);
        let mut placements =
            (0..line.moves().len()).filter(|&index| Some(line.moves()[index]) != game.pass());
        let index = self
            .at
            .and_then(|at| placements.nth(at))
            .unwrap_or(line.moves().len());
        Ok((line, index))
    }
}

struct Answer<'a> {
    request: &'a Request,
    file: &'a [u8],
    evaluators: &'a Evaluators,
    host: &'a dyn Host,
}

impl Task for Answer<'_> {
    type Output = Value;

    fn run<G: Shown>(self, game: &G) -> Result<Value, Error> {
        let Answer {
            request,
            file,
            evaluators,
            host,
        } = self;
        let evaluator = || evaluators.get(game, &request.model, host);
        match request.ask {
            Ask::Read => reading::read(game, request.file.as_deref(), file),
            Ask::View => view::view(game, request),
            Ask::Book => view::book_moves(game, request, &host.book(&request.game)?),
            Ask::Search => searching::search(game, request, &evaluator()?, host),
            Ask::Judge => searching::judge(game, request, &evaluator()?, host),
        }
    }
}

pub fn answer(message: &[u8], evaluators: &Evaluators, host: &dyn Host) -> Result<Value, Error> {
    let (head, file) = message.split_at(
        message
            .iter()
            .position(|&byte| byte == b'\n')
            .map_or(message.len(), |end| end + 1),
    );
    let request: Request = serde_json::from_slice(head)
        .map_err(|error| Error::at("the request is malformed", error))?;
    with_game(
        &request.game,
        Answer {
            request: &request,
            file,
            evaluators,
            host,
        },
    )
}
