use crate::protocols::{Cost, Player, Reply};
use evalsmith_engine::{Error, Game, Limits, Line, Searcher};
use std::time::Instant;

/// Our own search, in this process.
pub(super) struct Own<G: Game>(pub(super) G::Searcher);

impl<G: Game> Player<G> for Own<G> {
    fn new_game(&mut self, _: &Limits) -> Result<(), Error> {
        self.0.forget();
        Ok(())
    }

    fn choose(&mut self, line: &Line<G>, limits: &Limits) -> Result<Reply<G::Move>, Error> {
        let started = Instant::now();
        let analysis = self.0.search(line.end(), limits);
        let cost = Cost::of(started.elapsed());
        Ok(Reply {
            played: analysis.best,
            score: Some(analysis.score),
            exact: analysis.exact,
            cost,
        })
    }
}
