//! The Reversi search: its settings, its memory and its threads.

mod endgame;
mod last_squares;
mod leaves;
mod node;
mod ordering;
mod probcut;
mod root;
mod split;
mod table;
#[cfg(test)]
mod tests;
mod worker;

use self::probcut::Margins;
use self::root::Goal;
use self::split::{Pool, SHARED_DEPTH, SHARED_EMPTIES};
use self::table::Table;
use self::worker::{Memory, Shared, Worker};
use super::board::Board;
use super::kernel::Kernel;
use super::{Move, Position, Reversi, ReversiEvaluator};
use crate::{Analysis, Error, Evaluator, Game, Limits, Parameter, SearchOptions, Searcher};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::time::Instant;

const MAX_THREADS: usize = 1024;

/// Alpha-beta with Multi-ProbCut and an exact endgame.
///
/// Its one parameter, `probcut`, is how many standard deviations a shallow score must lie outside the
/// window to prune; 0 prunes nothing. An exact solve is exact at any setting.
pub struct ReversiSearcher {
    evaluator: ReversiEvaluator,
    table: Table,
    margins: Margins,
    /// One for each thread.
    memories: Vec<Memory>,
}

impl ReversiSearcher {
    pub(super) const PARAMETERS: [Parameter; 1] = [Parameter::new("probcut", 1.2, 0.0, 10.0)];

    pub(super) fn new(evaluator: &ReversiEvaluator, options: &SearchOptions) -> Result<ReversiSearcher, Error> {
        let confidence = Parameter::values(&Reversi, evaluator.0.parameters.iter().chain(&options.parameters))?[0];
        if !(1..=MAX_THREADS).contains(&options.threads) {
            return Err(Error::new(format!("a search takes 1 to {} threads, not {}", MAX_THREADS, options.threads)));
        }
        let too_large = || Error::new(format!("there is no memory for a table of {} MiB", options.table_megabytes));
        Ok(ReversiSearcher {
            evaluator: evaluator.clone(),
            table: Table::new(options.table_megabytes).ok_or_else(too_large)?,
            margins: Margins::new(evaluator.0.pruning.as_ref(), confidence),
            memories: (0..options.threads).map(|_| Memory::new()).collect(),
        })
    }

    /// Searches a board on which the mover has a move.
    pub(super) fn search_with<K: Kernel>(&mut self, kernel: K, board: Board, limits: &Limits) -> Analysis<Move> {
        let started = Instant::now();
        let empties = board.empties();
        // The last dozen squares take no time to speak of.
        let budget = limits.budget(empties.saturating_sub(14) / 2 + 1);
        let depth =
            limits.depth.filter(|_| empties > limits.exact_within).map_or(empties, |depth| depth.clamp(1, empties));
        let goal = Goal { depth, last_start: budget.and_then(|budget| started.checked_add(budget.0)) };
        let parallel = self.memories.len() > 1 && depth > if depth == empties { SHARED_EMPTIES } else { SHARED_DEPTH };
        self.table.begin_search();
        let shared = &Shared {
            evaluator: &self.evaluator.0,
            table: &self.table,
            margins: &self.margins,
            pool: parallel.then(Pool::default),
            deadline: budget.and_then(|budget| started.checked_add(budget.1)),
            stop_request: limits.stop.as_deref(),
            stopped: AtomicBool::new(false),
        };
        self.memories.iter_mut().for_each(|memory| memory.solver.nodes = 0);
        let (own, others) = self.memories.split_first_mut().expect("there is at least one thread");
        let mut analysis = std::thread::scope(|scope| {
            let _dismissal = shared.pool.as_ref().map(Dismissal);
            for (memory, pool) in others.iter_mut().zip(shared.pool.iter().cycle()) {
                let help =
                    move || Worker::new(kernel, shared, memory).help_until(pool, None, &|| pool.finished.load(Acquire));
                // A thread that cannot be had only slows the search down.
                drop(std::thread::Builder::new().spawn_scoped(scope, help));
            }
            Worker::new(kernel, shared, own).deepen(board, &goal)
        });
        analysis.nodes = self.memories.iter().map(|memory| memory.solver.nodes).sum();
        analysis
    }
}

/// Sends the helpers home when dropped, so that even a panic does not leave them waiting.
struct Dismissal<'a>(&'a Pool);

impl<'a> Drop for Dismissal<'a> {
    fn drop(&mut self) {
        self.0.finished.store(true, Release);
    }
}

impl Searcher<Reversi> for ReversiSearcher {
    fn search(&mut self, position: &Position, limits: &Limits) -> Analysis<Move> {
        if let Some(margin) = Reversi.result(position) {
            return Analysis::solved(None, margin as f32);
        }
        let mut analysis = match Reversi.play(position, Move::Pass) {
            Some(passed) => {
                let reply = self.search(&passed, limits);
                Analysis { best: Some(Move::Pass), score: 0.0 - reply.score, ..reply }
            }
            None => with_cpu!(cpu => self.search_with(cpu, position.board, limits)),
        };
        if limits.depth == Some(0) && position.board.empties() > limits.exact_within {
            (analysis.score, analysis.depth, analysis.exact) = (self.evaluator.evaluate(position), 0, false);
        }
        analysis
    }

    fn forget(&mut self) {
        self.table.forget();
        self.memories.iter_mut().for_each(Memory::forget);
    }
}
