//! Counts the nodes of a search on one thread, and says when it has to end.

use crate::Limits;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

/// Nodes between looks at the clock: about 0.1 ms, against 30 ns a look.
const NODES_PER_LOOK: u64 = 128;

#[derive(Default)]
pub(crate) struct Watch {
    pub(crate) nodes: u64,
    /// The search ends at this count.
    pub(crate) most_nodes: u64,
    /// Once this is set, scores mean nothing.
    pub(crate) stopped: bool,
    /// No iteration starts after the first, and the search is cut off at the second.
    times: Option<(Instant, Instant)>,
    stop: Option<Arc<AtomicBool>>,
}

impl Watch {
    pub(crate) fn new(limits: &Limits, moves_to_go: u32) -> Watch {
        let now = Instant::now();
        let times =
            limits.budget(moves_to_go).and_then(|budget| now.checked_add(budget.0).zip(now.checked_add(budget.1)));
        Watch { nodes: 0, most_nodes: u64::MAX, stopped: false, times, stop: limits.stop.clone() }
    }

    pub(crate) fn is_timed(&self) -> bool {
        self.times.is_some()
    }

    #[inline]
    pub(crate) fn count(&mut self) {
        self.nodes += 1;
        if self.nodes.is_multiple_of(NODES_PER_LOOK) {
            self.stopped |= self.nodes >= self.most_nodes
                || self.times.is_some_and(|times| Instant::now() >= times.1)
                || self.stop.as_ref().is_some_and(|stop| stop.load(Ordering::Relaxed));
        }
    }

    /// Whether it is too late to start on more work.
    pub(crate) fn is_late(&self) -> bool {
        self.stopped || self.times.is_some_and(|times| Instant::now() >= times.0)
    }
}
