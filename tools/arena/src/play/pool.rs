//! Jobs on a pool of threads, whose results are taken in order, so that what comes of them does not depend on timing.

use evalsmith_engine::{Error, ErrorKind};
use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::mpsc;

/// Does the job with a number. It may give up once the closure says that the job is no longer wanted.
pub(crate) type Worker<'a, T> = Box<dyn FnMut(u64, &dyn Fn() -> bool) -> Result<T, Error> + 'a>;

/// Stops the workers when the results are no longer taken, whatever the reason.
struct StopGuard<'a>(&'a AtomicBool);

impl Drop for StopGuard<'_> {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// Does the jobs with one worker from `spawn` on each thread, until they end, one fails, or `take` breaks off.
pub(crate) fn run_in_order<'a, T: Send>(
    jobs: Range<u64>,
    threads: usize,
    spawn: &(dyn Fn() -> Worker<'a, T> + Sync),
    take: &mut dyn FnMut(T) -> Result<ControlFlow<()>, Error>,
) -> Result<(), Error> {
    let next = AtomicU64::new(jobs.start);
    let stop = AtomicBool::new(false);
    let is_wanted = || !stop.load(Ordering::Relaxed);
    let work = |results: mpsc::Sender<(u64, Result<T, Error>)>| {
        let mut worker = spawn();
        while let job = next.fetch_add(1, Ordering::Relaxed)
            && jobs.contains(&job)
            && is_wanted()
        {
            let result = worker(job, &is_wanted);
            let has_failed = result.is_err();
            if results.send((job, result)).is_err() || has_failed {
                break;
            }
        }
    };
    std::thread::scope(|scope| {
        let _guard = StopGuard(&stop);
        let (sender, results) = mpsc::channel();
        let threads = jobs
            .end
            .saturating_sub(jobs.start)
            .min(threads.max(1) as u64);
        for _ in 0..threads {
            let sender = sender.clone();
            let work = &work;
            std::thread::Builder::new()
                .spawn_scoped(scope, move || work(sender))
                .map_err(|error| {
                    let cause = format!("cannot start {threads} threads: {error}; lower --threads");
                    Error::new(cause).with_kind(ErrorKind::Resource)
                })?;
        }
        drop(sender);
        let mut waiting = BTreeMap::new();
        let mut due = jobs.start;
        for (job, result) in results {
            waiting.insert(job, result?);
            while let Some(result) = waiting.remove(&due) {
                due += 1;
                if take(result)?.is_break() {
                    return Ok(());
                }
            }
        }
        Ok(())
    })
}
