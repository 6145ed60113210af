//! Players: our own search, and one driver for each protocol.

pub(crate) mod botzone;
pub(crate) mod egaroucid;
pub(crate) mod gomocup;
pub(crate) mod gtp;
pub(crate) mod nboard;

use crate::process::{Launcher, Process};
use evalsmith_engine::{Error, Game, Limits, Line, Searcher};
use std::time::Duration;

/// What a player says on its turn.
pub struct Reply<M> {
    /// `None` resigns.
    pub(crate) played: Option<M>,
    pub(crate) score: Option<f32>,
    pub(crate) exact: bool,
}

impl<M> Reply<M> {
    pub(crate) fn unscored(played: Option<M>) -> Reply<M> {
        Reply { played, score: None, exact: false }
    }
}

/// Chooses moves. After an error it is not asked again. `patience` bounds the wait for an outside program.
pub trait Player<G: Game>: Send {
    /// Gets ready for a game, off the clock.
    fn new_game(&mut self, limits: &Limits, patience: Duration) -> Result<(), Error>;
    /// The move at the end of `line`, legal or not.
    fn choose(&mut self, line: &Line<G>, limits: &Limits, patience: Duration) -> Result<Reply<G::Move>, Error>;
    /// Whether it has to be asked even when it can only pass.
    fn answers_passes(&self) -> bool {
        false
    }
}

pub(crate) struct Own<G: Game>(pub(crate) G::Searcher);

impl<G: Game> Player<G> for Own<G> {
    fn new_game(&mut self, _: &Limits, _: Duration) -> Result<(), Error> {
        self.0.forget();
        Ok(())
    }

    fn choose(&mut self, line: &Line<G>, limits: &Limits, _: Duration) -> Result<Reply<G::Move>, Error> {
        let analysis = self.0.search(line.end(), limits);
        Ok(Reply { played: analysis.best, score: Some(analysis.score), exact: analysis.exact })
    }
}

/// A program that is started when it is first needed.
pub(crate) struct Session {
    launcher: Launcher,
    process: Option<Process>,
}

impl Session {
    pub(crate) fn new(launcher: Launcher) -> Session {
        Session { launcher, process: None }
    }

    pub(crate) fn is_running(&self) -> bool {
        self.process.is_some()
    }

    pub(crate) fn request(&mut self, patience: Duration) -> Result<&mut Process, Error> {
        let process = self.process.take().map_or_else(|| self.launcher.start(), Ok)?;
        let process = self.process.insert(process);
        process.begin(patience);
        Ok(process)
    }

    pub(crate) fn end(&mut self) {
        self.process = None;
    }
}
