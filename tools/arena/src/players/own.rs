use super::model_cache::Loaded;
use crate::protocols::{Cost, Player, Reply};
use evalsmith_engine::{Error, Game, Limits, Line, Searcher};
use std::sync::Arc;
use std::time::Instant;

/// Our own search, in this process.
pub(super) struct Own<G: Game> {
    pub(super) searcher: G::Searcher,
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
        let analysis = self.searcher.search(line.end(), limits);
        let cost = Cost::of(started.elapsed());
        Ok(Reply {
            played: analysis.best,
            score: Some(analysis.score),
            exact: analysis.exact,
            cost,
        })
    }
}
