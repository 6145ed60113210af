//! Shares out tasks that take a fraction of a millisecond in all, which is too short for a thread to sleep in between.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

/// How long a thread with nothing left to do stays awake for the others.
const PATIENCE: Duration = Duration::from_micros(500);

pub(super) type Task<'a> = Box<dyn FnOnce() + Send + 'a>;

/// Runs all tasks on the current pool. A thread begins with the same part of `large` every time, whose data are thus
/// still in its cache, and the `small` ones fill the gaps at the end.
pub(super) fn run_all(large: Vec<Task>, small: Vec<Task>) {
    let threads = rayon::current_num_threads();
    if threads == 1 {
        large.into_iter().chain(small).for_each(|task| task());
        return;
    }
    let count = large.len() + small.len();
    let unfinished = AtomicUsize::new(count);
    let lists = [large, small].map(|tasks| {
        let slots = tasks.into_iter().map(|task| Mutex::new(Some(task)));
        slots.collect::<Vec<_>>()
    });
    let work = || {
        let thread = rayon::current_thread_index().unwrap_or(0);
        for slots in &lists {
            let start = thread * slots.len() / threads;
            let end = (thread + 1) * slots.len() / threads;
            // Those of other threads are taken from the far end.
            let others = slots[end..].iter().chain(&slots[..start]).rev();
            for slot in slots[start..end].iter().chain(others) {
                let task = slot.lock().unwrap_or_else(PoisonError::into_inner).take();
                if let Some(task) = task {
                    task();
                    unfinished.fetch_sub(1, Relaxed);
                }
            }
        }
        let idle = Instant::now();
        while unfinished.load(Relaxed) > 0 && idle.elapsed() < PATIENCE {
            std::thread::yield_now();
        }
    };
    rayon::scope(|scope| {
        for _ in 1..threads.min(count) {
            scope.spawn(|_| work());
        }
        work();
    });
}

#[test]
fn every_task_runs_once_on_any_number_of_threads() {
    for (threads, large) in [(1, 3), (2, 0), (2, 7), (5, 2), (5, 11)] {
        let mut runs = [0; 11];
        let mut tasks: Vec<Task> = Vec::new();
        for runs in &mut runs {
            tasks.push(Box::new(move || *runs += 1));
        }
        let small = tasks.split_off(large);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
        pool.build().unwrap().install(|| run_all(tasks, small));
        assert_eq!(runs, [1; 11], "{threads} threads");
    }
}
