//! When a search ends.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

/// When a search ends. With no limit it solves the game.
#[derive(Clone, Debug, Default)]
pub struct Limits {
    /// Plies to look ahead, passes not counted. At 0 the score is static, and one ply chooses the move.
    pub depth: Option<u32>,
    /// With at most this many plies left in the game, `depth` gives way to an exact solve.
    pub exact_within: u32,
    /// Time for this move.
    pub move_time: Option<Duration>,
    /// Time for the rest of the game.
    pub clock: Option<Clock>,
    /// Another thread sets this to end the search.
    pub stop: Option<Arc<AtomicBool>>,
    /// The search ends at its first chance after so many nodes. It uses one thread, so that it repeats exactly.
    pub nodes: Option<u64>,
    /// Spend the time or nodes on a proof, as a search with no limit does, and not on a good move.
    pub solve: bool,
    /// How many of the best moves [`Analysis::variations`](crate::Analysis::variations) lists. With 1 or more, the
    /// search also takes a moment to play out the ends of lines that it has not stored.
    pub multi_pv: usize,
    /// Where time is the only limit, a forced move is played after a shallow search. That saves a player's time, but
    /// leaves a score that is worth little.
    pub hurry_forced_moves: bool,
    /// The time since any fixed moment, for a platform such as WebAssembly, where [`std::time::Instant`] panics.
    /// A search with no limit of time reads no clock at all.
    pub time_source: Option<fn() -> Duration>,
}

impl Limits {
    /// A search of so many plies.
    pub fn depth(plies: u32) -> Limits {
        Limits {
            depth: Some(plies),
            ..Limits::default()
        }
    }

    /// A search of so much time.
    pub fn time(move_time: Duration) -> Limits {
        Limits {
            move_time: Some(move_time),
            ..Limits::default()
        }
    }

    /// A search of so many nodes.
    pub fn nodes(nodes: u64) -> Limits {
        Limits {
            nodes: Some(nodes),
            ..Limits::default()
        }
    }

    /// Whether time or nodes may run out, so that each iteration should be worth playing from.
    pub(crate) fn is_budgeted(&self) -> bool {
        !self.solve && (self.move_time.is_some() || self.clock.is_some() || self.nodes.is_some())
    }

    /// Whether a forced move gets only a shallow search.
    pub(crate) fn is_hurried(&self) -> bool {
        self.hurry_forced_moves
            && self.is_budgeted()
            && self.depth.is_none()
            && self.nodes.is_none()
    }

    /// Whether only a proof is wanted.
    pub(crate) fn is_solving(&self) -> bool {
        self.depth.is_none() && !self.is_budgeted()
    }

    /// How many moves of the root get a score of their own.
    pub(crate) fn root_moves(&self) -> usize {
        self.multi_pv.max(1)
    }
}

/// One side's game clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clock {
    /// Time left.
    pub remaining: Duration,
    /// Time added after each move.
    pub increment: Duration,
}
