use super::model_cache::Loaded;
use crate::protocols::{Cost, Player, Reply};
use evalsmith_engine::{Analysis, Book, Error, Game, Limits, Line, Searcher};
use std::sync::Arc;
use std::time::Instant;

/// Our own search, in this process.
pub(super) struct Own<G: Game> {
    pub(super) game: G,
    pub(super) searcher: G::Searcher,
    /// Empty if it has none.
    pub(super) book: Book,
    /// Held so that the cache counts it as in use.
    pub(super) _model: Arc<Loaded<G>>,
}

impl<G: Game> Player<G> for Own<G> {
    fn new_game(&mut self, _: &Limits) -> Result<(), Error> {
        self.searcher.forget();
        Ok(())
    }

    fn choose(&mut self, line: &Line<G>, limits: &Limits) -> Result<Reply<G::Move>, Error> {
        let started = Instant::now();
        // A match has its variety from its openings, so the book's best move is played and none is drawn.
        let analysis = match self.book.moves(&self.game, line.end()).first() {
            Some(&(played, score)) => Analysis::new(Some(played), score),
            None => self.searcher.search(line.end(), limits),
        };
        let cost = Cost::of(started.elapsed());
        Ok(Reply {
            played: analysis.best,
            score: Some(analysis.score),
            exact: analysis.exact,
            cost,
        })
    }
}
