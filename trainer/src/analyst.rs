//! Whoever scores positions: our own search, or an outside engine that the arena drives.

use crate::{Progress, Reporter};
use evalsmith_engine::{Analysis, Error, Game};
use rayon::prelude::*;
use std::sync::{Mutex, PoisonError};

/// Scores positions, each as if it were the first.
pub trait Analyst<G: Game>: Send {
    /// The score and a best move.
    fn analyse(&mut self, position: &G::Position) -> Result<Analysis<G::Move>, Error>;
}

/// Makes one analyst for each thread.
pub type AnalystFactory<'a, G> = &'a (dyn Fn() -> Result<Box<dyn Analyst<G>>, Error> + Sync);

/// Workers that are costly to make, hired as threads need them and kept between jobs.
pub(crate) struct Crew<'a, W> {
    hire: &'a (dyn Fn() -> Result<W, Error> + Sync),
    idle: Mutex<Vec<W>>,
}

impl<'a, W: Send> Crew<'a, W> {
    pub(crate) fn new(hire: &'a (dyn Fn() -> Result<W, Error> + Sync)) -> Crew<'a, W> {
        Crew { hire, idle: Mutex::new(Vec::new()) }
    }

    /// Does `work` for each item on all threads, and returns the results in order.
    pub(crate) fn map<T: Sync, R: Send>(
        &self,
        items: &[T],
        report: Reporter,
        work: impl Fn(&mut W, &T) -> Result<R, Error> + Sync,
    ) -> Result<Vec<R>, Error> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let one = |item: &T| {
            let waiting = idle().pop();
            let mut worker = waiting.map_or_else(self.hire, Ok)?;
            let result = work(&mut worker, item)?;
            idle().push(worker);
            report(Progress::Steps(1));
            Ok(result)
        };
        items.par_iter().with_max_len(1).map(one).collect()
    }
}
