//! The time manager: how long a search may take, and the count of nodes by which it checks.

use super::limits::{Clock, Limits};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// Nodes between two checks: about 0.1 ms, against 30 ns a check.
const NODES_PER_CHECK: u64 = 128;

/// The time for one move.
#[derive(Clone, Copy, Debug)]
struct Budget {
    /// No iteration starts after this.
    soft: Duration,
    /// The search is cut off at this.
    hard: Duration,
}

impl Budget {
    /// The clock has to last for `moves_to_go` moves of real thought.
    fn of_clock(clock: Clock, moves_to_go: u32) -> Budget {
        // Pipes and a busy machine take time that the search never sees.
        let reserve = Duration::from_millis(40) + Duration::from_millis(4) * moves_to_go;
        let usable = clock.remaining.saturating_sub(reserve);
        let share = (usable / moves_to_go.max(1))
            .saturating_add(clock.increment)
            .min(usable / 2);
        Budget {
            soft: share / 3 * 2,
            hard: (share * 2).min(usable / 2),
        }
    }

    fn new(limits: &Limits, moves_to_go: u32) -> Option<Budget> {
        let by_move = limits.move_time.map(|time| Budget {
            soft: time,
            hard: time,
        });
        let by_game = limits
            .clock
            .map(|clock| Budget::of_clock(clock, moves_to_go));
        match (by_move, by_game) {
            (Some(one), Some(other)) => Some(Budget {
                soft: one.soft.min(other.soft),
                hard: one.hard.min(other.hard),
            }),
            (one, other) => one.or(other),
        }
    }
}

#[derive(Clone, Copy)]
enum Stopwatch {
    System(Instant),
    Supplied {
        now: fn() -> Duration,
        start: Duration,
    },
}

impl Stopwatch {
    fn start(source: Option<fn() -> Duration>) -> Stopwatch {
        source.map_or_else(
            || Stopwatch::System(Instant::now()),
            |now| Stopwatch::Supplied { now, start: now() },
        )
    }

    fn elapsed(self) -> Duration {
        match self {
            Stopwatch::System(start) => start.elapsed(),
            Stopwatch::Supplied { now, start } => now().saturating_sub(start),
        }
    }
}

/// Says when a search has to end. All threads of the search may share it.
pub(crate) struct TimeManager {
    timing: Option<(Stopwatch, Budget)>,
    max_nodes: u64,
    stop: Option<Arc<AtomicBool>>,
}

impl TimeManager {
    /// Starts the clock. A game clock is shared out as if `moves_to_go` moves were to come.
    pub(crate) fn new(limits: &Limits, moves_to_go: u32) -> TimeManager {
        TimeManager {
            timing: Budget::new(limits, moves_to_go)
                .map(|budget| (Stopwatch::start(limits.time_source), budget)),
            max_nodes: limits.nodes.unwrap_or(u64::MAX),
            stop: limits.stop.clone(),
        }
    }

    /// The same, with a limit of nodes that is at most `nodes`.
    pub(crate) fn within(self, nodes: u64) -> TimeManager {
        TimeManager {
            max_nodes: self.max_nodes.min(nodes),
            ..self
        }
    }

    /// The count at which to check next: `interval` nodes on, or at the limit.
    #[inline]
    pub(crate) fn next_check(&self, nodes: u64, interval: u64) -> u64 {
        (nodes + interval).min(self.max_nodes)
    }

    /// Whether the search has to end at once.
    #[inline(never)]
    pub(crate) fn must_stop(&self, nodes: u64) -> bool {
        nodes >= self.max_nodes
            || self
                .timing
                .is_some_and(|(watch, budget)| watch.elapsed() >= budget.hard)
            || self
                .stop
                .as_ref()
                .is_some_and(|stop| stop.load(Ordering::Relaxed))
    }

    /// Whether it is too late to start on more work.
    pub(crate) fn is_late(&self, nodes: u64) -> bool {
        nodes >= self.max_nodes
            || self
                .timing
                .is_some_and(|(watch, budget)| watch.elapsed() >= budget.soft)
    }

    /// Whether less than a sixteenth of the time is left.
    pub(crate) fn is_nearly_out(&self) -> bool {
        self.timing
            .is_some_and(|(watch, budget)| watch.elapsed() >= budget.hard / 16 * 15)
    }
}

/// Counts the nodes of a search on one thread, and asks the time manager now and then.
pub(crate) struct NodeCounter {
    pub(crate) nodes: u64,
    /// Once this is set, scores mean nothing.
    pub(crate) stopped: bool,
    pub(crate) time: TimeManager,
    next_check: u64,
}

impl NodeCounter {
    pub(crate) fn new(time: TimeManager) -> NodeCounter {
        NodeCounter {
            nodes: 0,
            stopped: false,
            next_check: time.next_check(0, NODES_PER_CHECK),
            time,
        }
    }

    #[inline]
    pub(crate) fn count(&mut self) {
        self.nodes += 1;
        if self.nodes >= self.next_check {
            self.check();
        }
    }

    #[cold]
    fn check(&mut self) {
        self.stopped |= self.time.must_stop(self.nodes);
        self.next_check = self.time.next_check(self.nodes, NODES_PER_CHECK);
    }

    /// Whether it is too late to start on more work.
    pub(crate) fn is_late(&self) -> bool {
        self.stopped || self.time.is_late(self.nodes)
    }
}
