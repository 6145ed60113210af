//! Threads share a node once its first move is searched ("young brothers wait").
//! Such nodes are put on offer, and an idle thread joins the one with the most work.

use super::node::{Best, Node};
use super::ordering::MoveList;
use super::worker::Worker;
use crate::games::reversi::kernel::Kernel;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The least depths at which a node repays the cost of offering it.
pub(super) const SHARED_DEPTH: u32 = 6;
pub(super) const SHARED_EMPTIES: u32 = 14;

/// A node whose remaining moves any thread may take.
pub(super) struct Split {
    node: Node,
    level: u8,
    parent: Option<Arc<Split>>,
    refuted: AtomicBool,
    helpers: AtomicUsize,
    progress: Mutex<Progress>,
}

struct Progress {
    moves: MoveList,
    best: Best,
    is_selective: bool,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Split {
    fn ancestry(&self) -> impl Iterator<Item = &Split> {
        std::iter::successors(Some(self), |split| split.parent.as_deref())
    }

    /// Whether this node, or one above it, has had its cut-off.
    pub(super) fn is_refuted(&self) -> bool {
        self.ancestry().any(|split| split.refuted.load(Relaxed))
    }
}

/// The nodes on offer.
#[derive(Default)]
pub(super) struct Pool {
    open: Mutex<Vec<Arc<Split>>>,
    /// Counts the offers, so that idle threads can wait without taking the lock.
    offers: AtomicUsize,
    pub(super) finished: AtomicBool,
    pub(super) nodes: Tally,
}

/// A count that all threads add to, on a cache line of its own.
#[derive(Default)]
#[repr(align(64))]
pub(super) struct Tally(pub(super) AtomicU64);

/// Ends the helpers when dropped, so that even a panic does not leave them waiting.
pub(super) struct StopGuard<'a>(pub(super) &'a Pool);

impl<'a> Drop for StopGuard<'a> {
    fn drop(&mut self) {
        self.0.finished.store(true, Release);
    }
}

impl Pool {
    /// Signs up for the deepest open node, which has to be below `under` if that is given.
    fn join(&self, under: Option<&Split>) -> Option<Arc<Split>> {
        let open = lock(&self.open);
        let allowed = |split: &Split| {
            under.is_none_or(|under| split.ancestry().any(|above| std::ptr::eq(above, under)))
        };
        let candidates = open.iter().filter(|split| {
            allowed(split) && !split.is_refuted() && lock(&split.progress).moves.len() > 0
        });
        let split = candidates.max_by_key(|split| split.node.depth)?;
        split.helpers.fetch_add(1, AcqRel);
        Some(Arc::clone(split))
    }
}

impl<'a, K: Kernel> Worker<'a, K> {
    #[inline(always)]
    pub(super) fn worth_sharing(&self, node: Node) -> bool {
        self.shared.pool.is_some()
            && node.depth
                >= if node.depth == node.board.empties() {
                    SHARED_EMPTIES
                } else {
                    SHARED_DEPTH
                }
    }

    /// Searches the rest of a node's moves along with any thread that is free.
    #[inline(never)]
    pub(super) fn share(&mut self, node: Node, moves: MoveList, best: Best) -> Best {
        let pool = self
            .shared
            .pool
            .as_ref()
            .expect("only searches with a pool share nodes");
        let split = Arc::new(Split {
            node,
            level: self.level,
            parent: self.split.clone(),
            refuted: AtomicBool::new(false),
            helpers: AtomicUsize::new(0),
            progress: Mutex::new(Progress {
                moves,
                best,
                is_selective: false,
            }),
        });
        lock(&pool.open).push(Arc::clone(&split));
        pool.offers.fetch_add(1, Release);
        self.work_on(&split);
        lock(&pool.open).retain(|open| !Arc::ptr_eq(open, &split));
        // Work from elsewhere could keep this thread long after its own node is done.
        self.help_until(pool, Some(&split), &|| split.helpers.load(Acquire) == 0);
        let progress = lock(&split.progress);
        self.selective_cuts += u64::from(progress.is_selective);
        progress.best
    }

    /// Takes work from the pool until `done`.
    pub(super) fn help_until(
        &mut self,
        pool: &Pool,
        under: Option<&Split>,
        done: &dyn Fn() -> bool,
    ) {
        while !done() {
            let offers = pool.offers.load(Acquire);
            if let Some(split) = pool.join(under) {
                self.enter(split.node.board);
                self.work_on(&split);
                split.helpers.fetch_sub(1, AcqRel);
                continue;
            }
            while !done() && pool.offers.load(Acquire) == offers {
                std::thread::yield_now();
            }
        }
    }

    fn work_on(&mut self, split: &Arc<Split>) {
        let outer_split = self.split.replace(Arc::clone(split));
        let outer_level = self.level;
        let cuts_before = self.selective_cuts;
        self.level = split.level;
        loop {
            let mut progress = lock(&split.progress);
            let Some((square, _)) = progress.moves.take_cheapest() else {
                break;
            };
            let node = Node {
                alpha: split.node.alpha.max(progress.best.score),
                ..split.node
            };
            drop(progress);
            if node.alpha >= node.beta {
                break;
            }
            let score = self.try_move(node, square, false);
            if self.halted() {
                break;
            }
            let mut progress = lock(&split.progress);
            progress.is_selective |= self.selective_cuts != cuts_before;
            progress.best.offer(square, score);
            if score >= node.beta {
                split.refuted.store(true, Relaxed);
            }
        }
        self.split = outer_split;
        self.level = outer_level;
        self.selective_cuts = cuts_before;
    }
}
