//! Our engine behind each protocol.

pub(crate) mod gomocup;
pub(crate) mod gtp;
pub(crate) mod nboard;

use crate::{Playable, Protocol};
use evalsmith_engine::botzone::Bot;
use evalsmith_engine::{Book, Error, Game, Limits, Requests, SearchOptions, Searcher};
use evalsmith_models::Model;
use std::io::{self, Read, Write};
use std::time::{Duration, Instant};

/// The time a move when neither the user nor the other side sets a limit. It leaves a tenth of Botzone's spare.
pub const DEFAULT_TIME: Duration = Duration::from_millis(900);

/// What an engine's search is made from. A protocol may ask for another, for another size or rule.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Setup {
    /// The weights.
    pub model: Model,
    /// Threads, memory and parameters.
    pub options: SearchOptions,
    /// An opening book, with the [variant](Game::variant) that it is for.
    pub book: Option<(String, Book)>,
    /// Decides among the book's moves.
    pub seed: u64,
}

impl Setup {
    /// A search with no book.
    pub fn new(model: Model, options: SearchOptions) -> Setup {
        Setup { model, options, book: None, seed: 1 }
    }

    fn searcher<G: Game>(&self, game: &G) -> Result<Box<dyn Searcher<G>>, Error> {
        let searcher = game.searcher(&self.model.evaluator(game)?, &self.options)?;
        Ok(match self.book.as_ref().filter(|book| book.0 == game.variant()) {
            Some((_, book)) => book.before(game, searcher, self.seed),
            None => Box::new(searcher),
        })
    }
}

/// An engine and its input.
#[non_exhaustive]
pub struct Served<G: Game> {
    setup: Setup,
    searcher: Box<dyn Searcher<G>>,
    /// The user's limits. The other side may add a depth or a clock.
    pub limits: Limits,
    /// Where commands come from.
    pub input: Box<dyn Read + Send>,
    /// When the process began.
    pub started: Instant,
    /// Whether a Botzone bot asks to be kept running.
    pub keep_running: bool,
}

impl<G: Game> Served<G> {
    /// An engine that starts now.
    pub fn new(game: &G, setup: Setup, limits: Limits, input: Box<dyn Read + Send>) -> Result<Served<G>, Error> {
        let started = Instant::now();
        Ok(Served { searcher: setup.searcher(game)?, setup, limits, input, started, keep_running: true })
    }
}

fn bounded(mut limits: Limits) -> Limits {
    if limits.depth.is_none() && limits.clock.is_none() {
        limits.move_time = limits.move_time.or(Some(DEFAULT_TIME));
    }
    limits
}

/// Speaks a protocol until the input ends or says to quit.
pub fn serve<G: Playable>(game: &G, protocol: Protocol, mut engine: Served<G>, out: &mut dyn Write) -> io::Result<()> {
    if matches!(protocol, Protocol::Botzone | Protocol::BotzoneSimple) {
        let mut bot = Bot::new(bounded(engine.limits), engine.started);
        bot.keep_running = engine.keep_running;
        return bot.serve(game, &mut *engine.searcher, &mut Requests::new(engine.input, |_| {}), out);
    }
    let unspoken = || Err(io::Error::other(format!("the {} engine does not speak {}", game.name(), protocol.name())));
    game.server(protocol, engine, out).unwrap_or_else(unspoken)
}
