//! Principal variation search. The same nodes serve the midgame and the top of a solve:
//! a pass uses no depth, so a search as deep as there are empties reaches the end of the game.

use super::entry::{Draft, Entry};
use super::ordering::MoveList;
use super::probcut::UNPRUNED;
use super::worker::Worker;
use crate::games::reversi::Square;
use crate::games::reversi::board::Board;
use crate::games::reversi::evaluator::{DISC, WIPEOUT};
use crate::games::reversi::kernel::Kernel;
use crate::games::reversi::square::Squares;
use crate::prefetch;

/// Beyond any score.
pub(super) const INFINITY: i32 = WIPEOUT + 1;
/// Up to this many empties, a solve goes to the `Solver`.
pub(super) const SOLVER_EMPTIES: u32 = 10;
/// From these depths on, it pays to look up every move's position before searching any.
const LOOKUP_EMPTIES: u32 = SOLVER_EMPTIES + 1;
const LOOKUP_DEPTH: u32 = 7;

/// A position with the depth and window of its search.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub(super) board: Board,
    pub(super) depth: u32,
    pub(super) alpha: i32,
    pub(super) beta: i32,
}

/// The best of the moves whose search has finished.
#[derive(Clone, Copy)]
pub(super) struct Best {
    pub(super) score: i32,
    pub(super) square: Option<Square>,
}

impl Best {
    pub(super) const NONE: Best = Best {
        score: -INFINITY,
        square: None,
    };

    #[inline(always)]
    pub(super) fn offer(&mut self, square: Square, score: i32) {
        if score > self.score {
            *self = Best {
                score,
                square: Some(square),
            };
        }
    }
}

impl<'a, K: Kernel> Worker<'a, K> {
    /// The score of the current position if it is inside the window, and otherwise a bound beyond it.
    #[inline(always)]
    fn search(&mut self, board: Board, depth: u32, alpha: i32, beta: i32) -> i32 {
        if depth == 1 && board.empties() > 1 {
            return self.frontier(board, alpha, beta);
        }
        if depth == 2 && beta - alpha == 1 && board.empties() > 2 {
            return self.two_plies(board, alpha);
        }
        self.interior(Node {
            board,
            depth,
            alpha,
            beta,
        })
    }

    /// A shallow search, for move ordering or for ProbCut's forecast. It prunes as hard as a midgame search. Its score is
    /// never the result, so its cuts are not counted, and a solve that calls it stays exact.
    #[inline(always)]
    pub(super) fn estimate(&mut self, board: Board, depth: u32, alpha: i32, beta: i32) -> i32 {
        let level = self.level;
        let cuts_before = self.selective_cuts;
        if self.shared.margins.prune() {
            self.level = 0;
        }
        let score = self.search(board, depth, alpha, beta);
        self.level = level;
        self.selective_cuts = cuts_before;
        score
    }

    /// The score when the mover has no move.
    #[inline(always)]
    pub(super) fn pass(&mut self, node: Node) -> i32 {
        if self.kernel.moves(node.board.passed()) == 0 {
            return DISC * node.board.final_margin();
        }
        self.change_sides(node.board);
        let score = -self.search(node.board.passed(), node.depth, -node.beta, -node.alpha);
        self.change_sides(node.board);
        score
    }

    #[inline(always)]
    fn interior(&mut self, node: Node) -> i32 {
        self.kernel.run(
            #[inline(always)]
            move || {
                let Node {
                    board,
                    depth,
                    alpha,
                    beta,
                } = node;
                self.count_node();
                self.check_time();
                let table = self.shared.table;
                let place = table.place(board);
                let moves = self.kernel.moves(board);
                if moves == 0 {
                    return self.pass(node);
                }
                let solving = depth == board.empties();
                if solving {
                    if let Some(upper) =
                        self.memory
                            .solver
                            .stability_cut(board, depth, alpha.div_euclid(DISC))
                    {
                        return DISC * upper;
                    }
                }
                let pv = beta - alpha > 1;
                let cuts_before = self.selective_cuts;
                let known = table.probe(place);
                if let Some(score) =
                    known.and_then(|entry| self.settled_by(entry, depth, alpha, beta))
                {
                    return score;
                }
                if !pv {
                    if let Some(score) = self.probcut(board, depth, alpha) {
                        return score;
                    }
                    if depth
                        >= if solving {
                            LOOKUP_EMPTIES
                        } else {
                            LOOKUP_DEPTH
                        }
                    {
                        if let Some(score) = self.refuted_in_table(node, moves) {
                            return score;
                        }
                    }
                }

                // The hash move usually settles the node, and then the others need no ranking.
                let mut best = Best::NONE;
                let mut others = moves;
                if let Some(square) = known
                    .and_then(Entry::best)
                    .filter(|square| moves & square.bit() != 0)
                {
                    others ^= square.bit();
                    best.offer(square, self.try_move(node, square, true));
                }
                if best.score < beta && others != 0 && !self.halted() {
                    let mut list = MoveList::new();
                    self.rank(node, others, &mut list);
                    best = self.try_moves(node, &mut list, best);
                }
                if !self.halted() {
                    let level = if self.selective_cuts == cuts_before {
                        UNPRUNED
                    } else {
                        self.level
                    };
                    table.store(
                        place,
                        Draft::new(depth, level),
                        (alpha, beta),
                        best.score,
                        best.square,
                    );
                }
                best.score
            },
        )
    }

    /// The score that a table entry gives for this search, if it is thorough enough and decides it.
    #[inline(always)]
    fn settled_by(&mut self, entry: Entry, depth: u32, alpha: i32, beta: i32) -> Option<i32> {
        if entry.draft().depth() < depth || entry.draft().level() < self.level {
            return None;
        }
        let score = if entry.upper() <= alpha {
            entry.upper()
        } else if entry.lower() >= beta || entry.lower() == entry.upper() {
            entry.lower()
        } else {
            return None;
        };
        self.selective_cuts += u64::from(entry.draft().level() < UNPRUNED);
        Some(score)
    }

    /// Enhanced transposition cut-off: a score of `beta` or more that some move is already known to reach.
    #[inline(always)]
    fn refuted_in_table(&mut self, node: Node, moves: u64) -> Option<i32> {
        let kernel = self.kernel;
        let table = self.shared.table;
        let board = node.board;
        if node.depth == board.empties() && node.depth == SOLVER_EMPTIES + 1 {
            return self.refuted_in_cache(node, moves);
        }
        for square in Squares(moves) {
            prefetch(
                table
                    .place(board.after(square, kernel.flips(board, square)))
                    .bucket,
            );
        }
        for square in Squares(moves) {
            let known = table.probe(table.place(board.after(square, kernel.flips(board, square))));
            if let Some(entry) = known.filter(|entry| -entry.upper() >= node.beta) {
                if let Some(score) = self.settled_by(entry, node.depth - 1, -node.beta, -node.alpha)
                {
                    return Some(-score);
                }
            }
        }
        None
    }

    /// The same, where the moves lead to the solver.
    #[inline(always)]
    fn refuted_in_cache(&self, node: Node, moves: u64) -> Option<i32> {
        for square in Squares(moves) {
            let next = node
                .board
                .after(square, self.kernel.flips(node.board, square));
            let score = -DISC * i32::from(self.memory.solver.cache.get(next).upper);
            if score >= node.beta {
                return Some(score);
            }
        }
        None
    }

    /// Searches the listed moves, cheapest first, until one reaches `beta`.
    #[inline(always)]
    pub(super) fn try_moves(&mut self, node: Node, list: &mut MoveList, mut best: Best) -> Best {
        while best.score < node.beta {
            if best.square.is_some() && list.len() > 1 && self.worth_sharing(node) {
                return self.share(node, list.clone(), best);
            }
            let Some((square, _)) = list.take_cheapest() else {
                break;
            };
            let score = self.try_move(
                Node {
                    alpha: node.alpha.max(best.score),
                    ..node
                },
                square,
                best.square.is_none(),
            );
            if self.halted() {
                break;
            }
            best.offer(square, score);
        }
        best
    }

    /// Searches one move. Unless it is the `first`, a null window tries to show that it is no better.
    #[inline(always)]
    pub(super) fn try_move(&mut self, node: Node, square: Square, first: bool) -> i32 {
        self.kernel.run(
            #[inline(always)]
            move || {
                let Node {
                    board,
                    depth,
                    alpha,
                    beta,
                } = node;
                let flips = self.kernel.flips(board, square);
                let next = board.after(square, flips);
                let to_solver = depth == board.empties() && depth <= SOLVER_EMPTIES + 1;
                if !to_solver {
                    if depth > 2 {
                        prefetch(self.shared.table.place(next).bucket);
                    }
                    self.descend(board, square, flips);
                    if depth == 1 {
                        return if next.mover == 0 {
                            WIPEOUT
                        } else {
                            -self.evaluate(next)
                        };
                    }
                }
                let mut ceiling = if first { beta } else { alpha + 1 };
                loop {
                    let score = if to_solver {
                        -DISC
                            * self.memory.solver.solve(
                                self.kernel,
                                next,
                                (-ceiling).div_euclid(DISC),
                                -alpha.div_euclid(DISC),
                            )
                    } else {
                        -self.search(next, depth - 1, -ceiling, -alpha)
                    };
                    if score <= alpha || score >= beta || ceiling == beta {
                        return score;
                    }
                    ceiling = beta;
                }
            },
        )
    }
}
