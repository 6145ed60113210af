//! Our engine, ready to be put behind a protocol.

use evalsmith_engine::{Book, Error, Game, Limits, SearchOptions, Searcher};
use evalsmith_models::Model;
use std::io::Read;
use std::time::{Duration, Instant};

/// The time a move when neither the user nor the other side sets a limit. It leaves a tenth of Botzone's spare.
pub const DEFAULT_TIME: Duration = Duration::from_millis(900);

/// What an engine's search is made from. A protocol may ask for another, for another size or rule.
#[derive(Clone, Debug)]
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
        Setup {
            model,
            options,
            book: None,
            seed: 1,
        }
    }

    pub(super) fn searcher<G: Game>(&self, game: &G) -> Result<Box<dyn Searcher<G>>, Error> {
        let searcher = game.searcher(&self.model.evaluator(game)?, &self.options)?;
        Ok(
            match self.book.as_ref().filter(|book| book.0 == game.variant()) {
                Some((_, book)) => book.before(game, searcher, self.seed),
                None => Box::new(searcher),
            },
        )
    }
}

/// An engine and its input.
pub struct Served<G: Game> {
    pub(super) setup: Setup,
    pub(super) searcher: Box<dyn Searcher<G>>,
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
    pub fn new(
        game: &G,
        setup: Setup,
        limits: Limits,
        input: Box<dyn Read + Send>,
    ) -> Result<Served<G>, Error> {
        let started = Instant::now();
        Ok(Served {
            searcher: setup.searcher(game)?,
            setup,
            limits,
            input,
            started,
            keep_running: true,
        })
    }
}

/// The limits, with the default time if there is no other.
pub(super) fn bounded(mut limits: Limits) -> Limits {
    if limits.depth.is_none() && limits.nodes.is_none() && limits.clock.is_none() {
        limits.move_time = limits.move_time.or(Some(DEFAULT_TIME));
    }
    limits
}
