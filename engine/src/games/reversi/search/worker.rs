//! One thread's state in a search: its pattern indices, its node count, and when it has to stop.

use super::endgame::Solver;
use super::probcut::Margins;
use super::split::{Pool, Split};
use super::table::Table;
use super::table::side_hashes;
use crate::games::reversi::Square;
use crate::games::reversi::board::Board;
use crate::games::reversi::evaluator::Unpacked;
use crate::games::reversi::features::{NO_SLOTS, Slots};
use crate::games::reversi::kernel::Kernel;
use crate::games::reversi::patterns::{Indices, Lanes};
use crate::search::cache::EvaluationCache;
use crate::search::time::TimeManager;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

/// Nodes between two checks of the time: about 0.1 ms, against 30 ns a check.
const NODES_PER_CHECK: u64 = 1024;

/// What the threads of one search share.
pub(super) struct Shared<'a> {
    pub(super) evaluator: &'a Unpacked,
    pub(super) table: &'a Table,
    pub(super) margins: &'a Margins,
    /// `None` with one thread.
    pub(super) pool: Option<Pool>,
    pub(super) time: TimeManager,
    pub(super) stopped: AtomicBool,
}

/// What one thread keeps between searches.
pub(super) struct Memory {
    pub(super) solver: Solver,
    /// The pattern indices along the current line, by number of empties.
    pub(super) indices: Box<[Indices; 65]>,
    /// By number of empties, the move that last refuted a node just above the leaves.
    pub(super) killers: [u64; 65],
    /// The board after the best move of the last solve, and its exact score.
    pub(super) proven: Option<(Board, i32)>,
    slots: Slots,
    cache: EvaluationCache,
}

impl Memory {
    pub(super) fn new() -> Memory {
        Memory {
            solver: Solver::new(),
            indices: Box::new([[Lanes::ZERO; 2]; 65]),
            killers: [0; 65],
            proven: None,
            slots: NO_SLOTS,
            cache: EvaluationCache::new(),
        }
    }

    pub(super) fn forget(&mut self) {
        self.solver.cache.forget();
        self.killers = [0; 65];
        self.proven = None;
    }
}

pub(super) struct Worker<'a, K> {
    pub(super) kernel: K,
    pub(super) shared: &'a Shared<'a>,
    pub(super) memory: &'a mut Memory,
    /// How little is pruned; see `probcut`.
    pub(super) level: u8,
    /// Counts the results that rest on pruning. A subtree that adds none is as good as an unpruned one.
    pub(super) selective_cuts: u64,
    /// The innermost shared node that this thread works under.
    pub(super) split: Option<Arc<Split>>,
    next_check: u64,
    /// How many of this thread's nodes the pool has counted.
    pooled_nodes: u64,
}

impl<'a, K: Kernel> Worker<'a, K> {
    pub(super) fn new(kernel: K, shared: &'a Shared<'a>, memory: &'a mut Memory) -> Worker<'a, K> {
        let next_check = shared.time.next_check(0, NODES_PER_CHECK);
        Worker {
            kernel,
            shared,
            memory,
            level: 0,
            selective_cuts: 0,
            split: None,
            next_check,
            pooled_nodes: 0,
        }
    }

    #[inline(always)]
    pub(super) fn count_node(&mut self) {
        self.memory.solver.nodes += 1;
    }

    #[inline(always)]
    pub(super) fn check_time(&mut self) {
        if self.memory.solver.nodes >= self.next_check {
            self.check_time_now();
        }
    }

    #[cold]
    fn check_time_now(&mut self) {
        let nodes = self.memory.solver.nodes;
        self.next_check = self.shared.time.next_check(nodes, NODES_PER_CHECK);
        if let Some(pool) = self.shared.pool.as_ref() {
            pool.nodes
                .0
                .fetch_add(nodes.saturating_sub(self.pooled_nodes), Relaxed);
            self.pooled_nodes = nodes;
        }
        if self.shared.time.must_stop(nodes) {
            self.shared.stopped.store(true, Relaxed);
        }
    }

    /// The nodes of all threads, but for those that the others have visited since they last checked the time.
    pub(super) fn nodes_so_far(&self) -> u64 {
        let pooled = self
            .shared
            .pool
            .as_ref()
            .map_or(0, |pool| pool.nodes.0.load(Relaxed));
        pooled + self.memory.solver.nodes.saturating_sub(self.pooled_nodes)
    }

    /// Whether the work at hand is no longer wanted. Scores returned from then on mean nothing.
    #[inline(always)]
    pub(super) fn halted(&self) -> bool {
        self.shared.stopped.load(Relaxed)
            || self.split.as_ref().is_some_and(|split| split.is_refuted())
    }

    /// Makes `board` the current position.
    #[inline(always)]
    pub(super) fn enter(&mut self, board: Board) {
        self.memory.indices[board.empties() as usize] =
            self.shared.evaluator.features.indices(board);
    }

    /// Plays a move from the current position. Nothing needs undoing: the parent's indices stay.
    #[inline(always)]
    pub(super) fn descend(&mut self, board: Board, square: Square, flips: u64) -> Board {
        let empties = board.empties() as usize;
        let indices = &mut *self.memory.indices;
        for (index, block) in self
            .shared
            .evaluator
            .features
            .patterns
            .blocks
            .iter()
            .enumerate()
            .take(2)
        {
            indices[empties - 1][index] =
                self.kernel
                    .advance(&indices[empties][index], &block.steps, square, flips);
        }
        board.after(square, flips)
    }

    /// Hands the turn to the other side, or back again.
    #[inline(always)]
    pub(super) fn change_sides(&mut self, board: Board) {
        for lanes in &mut self.memory.indices[board.empties() as usize] {
            lanes.0.iter_mut().for_each(|index| *index = -*index);
        }
    }

    /// The static value of the current position, which is `board`.
    #[inline(always)]
    pub(super) fn evaluate(&mut self, board: Board) -> i32 {
        self.count_node();
        let evaluator = self.shared.evaluator;
        let kernel = self.kernel;
        let Memory {
            ref indices,
            ref mut slots,
            ref mut cache,
            ..
        } = *self.memory;
        let indices = &indices[board.empties() as usize];
        if !evaluator.is_net() {
            return evaluator.score(kernel, board, indices, slots);
        }
        let [mover, opponent] = side_hashes(board);
        cache.get_or(
            mover.wrapping_add(opponent.rotate_left(29)),
            #[inline(always)]
            || evaluator.score(kernel, board, indices, slots),
        )
    }
}
