//! Threads that help one search, and stop when it does.

use super::limits::Limits;
use super::options::SearchOptions;
use crate::Error;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

const MAX_THREADS: usize = 1024;

/// The number of threads that is asked for, unless it is out of range.
pub(crate) fn checked_threads(options: &SearchOptions) -> Result<usize, Error> {
    if !(1..=MAX_THREADS).contains(&options.threads) {
        return Err(Error::new(format!(
            "a search takes 1 to {} threads, not {}",
            MAX_THREADS, options.threads
        )));
    }
    Ok(options.threads)
}

/// How many of `threads` help the first under these limits. A limit of nodes has to repeat exactly, so none do then.
pub(crate) fn helpers(threads: usize, limits: &Limits) -> usize {
    if limits.nodes.is_some() {
        0
    } else {
        threads - 1
    }
}

/// Stops the helpers even if the search panics.
struct StopGuard(Arc<AtomicBool>);

impl Drop for StopGuard {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// Runs `lead` here, and `help` with each of `helpers` on a thread of its own, under limits that end when `lead` has.
pub(crate) fn with_helpers<T, R, H, L>(helpers: &mut [T], help: H, lead: L) -> R
where
    T: Send,
    H: Fn(usize, &mut T, &Limits) + Sync,
    L: FnOnce() -> R,
{
    if helpers.is_empty() {
        return lead();
    }
    let stop = Arc::new(AtomicBool::new(false));
    let limits = &Limits {
        stop: Some(stop.clone()),
        ..Limits::depth(u32::MAX)
    };
    let help = &help;
    std::thread::scope(|scope| {
        let _guard = StopGuard(stop);
        for (index, helper) in helpers.iter_mut().enumerate() {
            // A thread that cannot be had only slows the search down.
            drop(
                std::thread::Builder::new()
                    .spawn_scoped(scope, move || help(index, helper, limits)),
            );
        }
        lead()
    })
}
