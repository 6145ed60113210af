//! What every game's search takes and gives.

use crate::{Evaluator, Game};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

/// What `think` finds, unless the game is over. At depth 0 the score is the static one.
pub(crate) fn analyse<G: Game, F: FnOnce() -> Analysis<G::Move>>(
    game: G,
    evaluator: G::Evaluator,
    position: &G::Position,
    limits: &Limits,
    think: F,
) -> Analysis<G::Move> {
    if let Some(score) = game.result(position) {
        return Analysis::solved(None, score as f32);
    }
    let analysis = think();
    match limits.depth {
        Some(0) => Analysis { nodes: analysis.nodes, ..Analysis::new(analysis.best, evaluator.evaluate(position)) },
        _ => analysis,
    }
}

/// When a search ends. With no limit it solves the game.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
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
}

impl Limits {
    /// A search of so many plies.
    pub fn depth(plies: u32) -> Limits {
        Limits { depth: Some(plies), ..Limits::default() }
    }

    /// A search of so much time.
    pub fn time(move_time: Duration) -> Limits {
        Limits { move_time: Some(move_time), ..Limits::default() }
    }

    /// The time after which no new iteration starts, and the time at which the search is cut off.
    /// The clock has to last for `moves_to_go` moves of real thought.
    pub(crate) fn budget(&self, moves_to_go: u32) -> Option<(Duration, Duration)> {
        let by_move = self.move_time.map(|time| (time, time));
        let by_game = self.clock.map(|clock| {
            // Pipes and a busy machine take time that the search never sees.
            let reserve = Duration::from_millis(40) + Duration::from_millis(4) * moves_to_go;
            let usable = clock.remaining.saturating_sub(reserve);
            let share = (usable / moves_to_go.max(1)).saturating_add(clock.increment).min(usable / 2);
            (share / 3 * 2, (share * 2).min(usable / 2))
        });
        match (by_move, by_game) {
            (Some(one), Some(other)) => Some((one.0.min(other.0), one.1.min(other.1))),
            (one, other) => one.or(other),
        }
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

/// How a searcher is set up.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SearchOptions {
    /// Threads for one search. With one, a search to a fixed depth repeats exactly.
    pub threads: usize,
    /// Memory for the transposition table, in MiB.
    pub table_megabytes: usize,
    /// Named search parameters of the game. An unknown name is refused.
    pub parameters: Vec<(String, f64)>,
}

impl Default for SearchOptions {
    fn default() -> SearchOptions {
        SearchOptions { threads: 1, table_megabytes: 16, parameters: Vec::new() }
    }
}

/// What a search found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Analysis<M> {
    /// A legal move, unless the game is over.
    pub best: Option<M>,
    /// The score for the side to move.
    pub score: f32,
    /// The depth of the last finished iteration.
    pub depth: u32,
    /// Whether `score` is proven to be the result of perfect play.
    pub exact: bool,
    /// Positions visited, leaves included.
    pub nodes: u64,
    /// A forced win move by move, from a search that spells one out; otherwise empty.
    pub line: Vec<M>,
}

impl<M> Analysis<M> {
    /// An estimate with no account of its depth or cost.
    pub fn new(best: Option<M>, score: f32) -> Analysis<M> {
        Analysis { best, score, depth: 0, exact: false, nodes: 0, line: Vec::new() }
    }

    /// A proven result.
    pub fn solved(best: Option<M>, score: f32) -> Analysis<M> {
        Analysis { exact: true, ..Analysis::new(best, score) }
    }
}
