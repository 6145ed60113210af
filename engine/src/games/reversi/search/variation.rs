//! The principal variation, read from the table once an iteration is over.

use super::node::{Node, SOLVER_EMPTIES};
use super::probcut::UNPRUNED;
use super::worker::Worker;
use crate::games::reversi::board::Board;
use crate::games::reversi::evaluator::{DISC, WIPEOUT};
use crate::games::reversi::kernel::Kernel;
use crate::games::reversi::square::Squares;
use crate::games::reversi::{Move, Square};
use crate::search::deepening::RootMove;

impl<'a, K: Kernel> Worker<'a, K> {
    /// The line that begins with `first`, of up to `depth` moves and any passes. The table has neither the last ply
    /// nor the solver's squares, so those are searched again if the line is wanted `in_full`.
    pub(super) fn principal_variation(
        &mut self,
        root: Board,
        first: RootMove<Square>,
        depth: u32,
        in_full: bool,
    ) -> Vec<Move> {
        let nodes = self.memory.solver.nodes;

        let mut line = Vec::with_capacity(depth as usize + 2);
        line.push(Move::Place(first.played));
        let mut board = self.after(root, first.played);
        let mut score = -first.score;
        for left in (1..depth).rev() {
            let passes = self.moves(board) == 0;
            if passes {
                board = board.passed();
                score = -score;
            }
            let square = if left == board.empties() && left <= SOLVER_EMPTIES {
                in_full.then(|| self.perfect_move(board)).flatten()
            } else if left == 1 {
                in_full.then(|| self.greedy_move(board)).flatten()
            } else if first.exact {
                self.hash_move(board, score)
                    .or_else(|| in_full.then(|| self.proven_move(board, score)).flatten())
            } else {
                self.hash_move(board, 1 - WIPEOUT)
            };
            let Some(square) = square else { break };
            line.extend(passes.then_some(Move::Pass));
            line.push(Move::Place(square));
            board = self.after(board, square);
            score = -score;
        }
        // Filling in the line is no part of the search.
        self.memory.solver.nodes = nodes;
        line
    }

    pub(super) fn after(&self, board: Board, square: Square) -> Board {
        board.after(
            square,
            self.kernel.run(
                #[inline(always)]
                || self.kernel.flips(board, square),
            ),
        )
    }

    pub(super) fn moves(&self, board: Board) -> u64 {
        self.kernel.run(
            #[inline(always)]
            || self.kernel.moves(board),
        )
    }

    /// The table's move, if it is known to score at least `least`.
    fn hash_move(&self, board: Board, least: i32) -> Option<Square> {
        let entry = self
            .shared
            .table
            .probe(self.shared.table.place(board))
            .filter(|entry| entry.lower() >= least)?;
        entry
            .best()
            .filter(|square| self.moves(board) & square.bit() != 0)
    }

    /// A move that reaches the board's exact `score`, where the table has lost it.
    fn proven_move(&mut self, board: Board, score: i32) -> Option<Square> {
        self.enter(board);
        self.level = UNPRUNED;
        let node = Node {
            board,
            depth: board.empties(),
            alpha: score - 1,
            beta: score,
        };
        Squares(self.moves(board))
            .find(|&square| self.try_move(node, square, true) >= score)
            .filter(|_| !self.halted())
    }

    fn perfect_move(&mut self, board: Board) -> Option<Square> {
        let widest = WIPEOUT / DISC + 1;
        Squares(self.moves(board)).min_by_key(|&square| {
            let next = self.after(board, square);
            self.memory.solver.solve(self.kernel, next, -widest, widest)
        })
    }

    fn greedy_move(&self, board: Board) -> Option<Square> {
        Squares(self.moves(board)).min_by_key(|&square| match self.after(board, square) {
            next if next.mover == 0 => -WIPEOUT,
            next => self.shared.evaluator.score_afresh(self.kernel, next),
        })
    }
}
