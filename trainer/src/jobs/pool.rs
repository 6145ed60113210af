//! Work shared out among threads.

use crate::{Progress, Reporter};
use evalsmith_engine::Error;
use rayon::prelude::*;
use std::sync::{Mutex, PoisonError};

/// Workers that are costly to make, spawned as threads need them and kept between jobs.
pub struct Pool<'a, W> {
    spawn: &'a (dyn Fn() -> Result<W, Error> + Sync),
    idle: Mutex<Vec<W>>,
}

impl<'a, W: Send> Pool<'a, W> {
    /// A pool with no worker yet.
    pub fn new(spawn: &'a (dyn Fn() -> Result<W, Error> + Sync)) -> Pool<'a, W> {
        Pool {
            spawn,
            idle: Mutex::new(Vec::new()),
        }
    }

    /// Does `work` for each item on all threads, and returns the results in order.
    pub fn map<T: Sync, R: Send>(
        &self,
        items: &[T],
        report: Reporter,
        work: impl Fn(&mut W, &T) -> Result<R, Error> + Sync,
    ) -> Result<Vec<R>, Error> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let one = |item: &T| {
            let waiting = idle().pop();
            let mut worker = waiting.map_or_else(self.spawn, Ok)?;
            let result = work(&mut worker, item)?;
            idle().push(worker);
            report(Progress::Steps(1));
            Ok(result)
        };
        items.par_iter().with_max_len(1).map(one).collect()
    }
}
