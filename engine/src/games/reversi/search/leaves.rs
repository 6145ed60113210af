//! The last two plies of a midgame search, where most of its time goes.

use super::node::{INFINITY, Node};
use super::ordering::{C_SQUARES, MoveList, X_SQUARES, prefer};
use super::worker::Worker;
use crate::games::reversi::Square;
use crate::games::reversi::board::{Board, CORNERS};
use crate::games::reversi::evaluator::WIPEOUT;
use crate::games::reversi::kernel::Kernel;

impl<'a, K: Kernel> Worker<'a, K> {
    /// A search of one ply.
    #[inline(always)]
    pub(super) fn frontier(&mut self, board: Board, alpha: i32, beta: i32) -> i32 {
        self.kernel.run(
            #[inline(always)]
            move || {
                self.count_node();
                let moves = self.kernel.moves(board);
                if moves == 0 {
                    return self.pass(Node {
                        board,
                        depth: 1,
                        alpha,
                        beta,
                    });
                }
                if beta - alpha == 1 {
                    if let Some(score) = self.futility_cut(board, 1, alpha) {
                        return score;
                    }
                }
                let empties = board.empties() as usize;
                match self.shared.evaluator.single_block(empties - 1) {
                    Some(tables) => self.best_leaf(
                        board,
                        moves,
                        beta,
                        #[inline(always)]
                        |worker, square, flips| {
                            worker.count_node();
                            tables.score_after(
                                worker.kernel,
                                board,
                                &worker.memory.indices[empties][0],
                                square,
                                flips,
                            )
                        },
                    ),
                    None => self.best_leaf(
                        board,
                        moves,
                        beta,
                        #[inline(always)]
                        |worker, square, flips| {
                            let next = worker.descend(board, square, flips);
                            worker.evaluate(next)
                        },
                    ),
                }
            },
        )
    }

    /// The best of `moves`, or the first to reach `beta`. `reply` gives the opponent's score after one.
    #[inline(always)]
    fn best_leaf<F: Fn(&mut Self, Square, u64) -> i32>(
        &mut self,
        board: Board,
        moves: u64,
        beta: i32,
        reply: F,
    ) -> i32 {
        let empties = board.empties() as usize;
        let killer = self.memory.killers[empties];
        let mut left = moves;
        let mut best = -INFINITY;
        while left != 0 {
            let square = Square::lowest(prefer(
                prefer(prefer(left, killer), CORNERS),
                !(X_SQUARES | C_SQUARES),
            ));
            left ^= square.bit();
            let flips = self.kernel.flips(board, square);
            best = best.max(if flips == board.opponent {
                WIPEOUT
            } else {
                -reply(self, square, flips)
            });
            if best >= beta {
                self.memory.killers[empties] = square.bit();
                break;
            }
        }
        best
    }

    /// A null-window search of two plies. It is too small to repay a look in the table.
    #[inline(always)]
    pub(super) fn two_plies(&mut self, board: Board, alpha: i32) -> i32 {
        self.kernel.run(
            #[inline(always)]
            move || {
                self.count_node();
                let node = Node {
                    board,
                    depth: 2,
                    alpha,
                    beta: alpha + 1,
                };
                let moves = self.kernel.moves(board);
                if moves == 0 {
                    return self.pass(node);
                }
                if let Some(score) = self.futility_cut(board, 2, alpha) {
                    return score;
                }
                let empties = board.empties() as usize;
                let mut best = -INFINITY;
                let mut list = MoveList::new();
                // The move that refuted a neighbour usually does so here, and then the others need no ranking.
                let killer = moves & self.memory.killers[empties];
                for group in [killer, moves ^ killer] {
                    self.rank(node, group, &mut list);
                    while let Some((square, _)) = list.take_cheapest() {
                        let next = self.descend(board, square, self.kernel.flips(board, square));
                        best = best.max(-self.frontier(next, -alpha - 1, -alpha));
                        if best > alpha {
                            self.memory.killers[empties] = square.bit();
                            return best;
                        }
                    }
                }
                best
            },
        )
    }
}
