//! Which move to try first.

use super::node::Node;
use super::worker::Worker;
use crate::games::reversi::Square;
use crate::games::reversi::board::{Board, COLUMN_A, COLUMN_H, CORNERS, spread};
use crate::games::reversi::evaluator::{DISC, WIPEOUT};
use crate::games::reversi::kernel::Kernel;
use crate::games::reversi::square::Squares;

/// The squares diagonally beside the corners.
pub(super) const X_SQUARES: u64 = 0x0042_0000_0000_4200;
/// The edge squares beside the corners.
pub(super) const C_SQUARES: u64 = 0x4281_0000_0000_8142;
/// The outer ring of squares.
pub(super) const EDGES: u64 = 0xff81_8181_8181_81ff;
/// Up to this many empties, a net's order does not repay its time in a solve. That of tables does.
const NETLESS_EMPTIES: u32 = 12;

/// The `wanted` ones among `squares`, or all if there are none.
#[inline(always)]
pub(super) fn prefer(squares: u64, wanted: u64) -> u64 {
    if squares & wanted != 0 {
        squares & wanted
    } else {
        squares
    }
}

/// Moves with costs. Most nodes need only one or two of them, so they are picked and never sorted.
#[derive(Clone)]
pub(super) struct MoveList<const N: usize = 64> {
    /// The cost, with the square in the low six bits.
    keys: [i32; N],
    count: usize,
}

impl<const N: usize> MoveList<N> {
    #[inline(always)]
    pub(super) fn new() -> MoveList<N> {
        MoveList {
            keys: [0; N],
            count: 0,
        }
    }

    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.count
    }

    #[inline(always)]
    pub(super) fn push(&mut self, square: Square, cost: i32) {
        self.keys[self.count] = 64 * cost + square.index() as i32;
        self.count += 1;
    }

    #[inline(always)]
    pub(super) fn take_cheapest(&mut self) -> Option<(Square, i32)> {
        self.count = self.count.checked_sub(1)?;
        let mut least = self.keys[self.count];
        for key in &mut self.keys[..self.count] {
            let greater = least.max(*key);
            least = least.min(*key);
            *key = greater;
        }
        Some((Square::from_index(least as u32), least >> 6))
    }
}

/// How much room a move on `square` leaves the opponent, who has `replies` on `next`. A reply counts 16.
#[inline(always)]
pub(super) fn freedom(next: Board, square: Square, replies: u64) -> i32 {
    let count = |squares: u64| squares.count_ones() as i32;
    let played = square.bit();
    16 * count(replies)
        + 16 * count(replies & CORNERS)
        + 2 * count(spread(next.opponent) & next.empty_squares())
        - 8 * count(played & CORNERS)
        + 4 * count(played & X_SQUARES)
}

/// As `freedom`, in the last ten squares. There a reply in a hole counts more, since it cannot be answered.
#[inline(always)]
pub(super) fn late_freedom(next: Board, square: Square, replies: u64) -> i32 {
    let count = |squares: u64| squares.count_ones() as i32;
    16 * count(replies)
        + 16 * count(replies & CORNERS)
        + 10 * count(replies & holes(next))
        + 3 * count(spread(next.opponent) & next.empty_squares())
        - 8 * count(square.bit() & CORNERS)
}

/// The empty squares that touch no other.
#[inline(always)]
pub(super) fn holes(board: Board) -> u64 {
    let empty = board.empty_squares();
    let beside = ((empty & !COLUMN_H) << 1) | ((empty & !COLUMN_A) >> 1);
    empty & !(beside | ((empty | beside) << 8) | ((empty | beside) >> 8))
}

/// How large a tree a move on `square` is likely to leave in a solve, whatever its score. The weights are fitted to
/// the sizes of the trees below each move, in solves of positions from self-play.
#[inline(always)]
fn tree_size<K: Kernel>(kernel: K, next: Board, square: Square, flips: u64) -> i32 {
    let count = |squares: u64| squares.count_ones() as i32;
    let played = square.bit();
    let replies = kernel.moves(next);
    130 * count(replies)
        + 200 * count(replies & CORNERS)
        + 70 * count(replies & EDGES)
        + 100 * count(replies & holes(next))
        + 54 * count(spread(next.opponent) & next.empty_squares())
        - 50 * count(kernel.moves(next.passed()) & !replies)
        - 32 * count(flips & EDGES)
        - 85 * count(played & CORNERS)
        + 52 * count(played & X_SQUARES)
        + 80 * count(played & C_SQUARES)
}

impl<'a, K: Kernel> Worker<'a, K> {
    /// Adds `moves` to `list`, ranked by a shallow search and by the freedom they leave.
    /// The constants minimise the nodes searched on positions from the training games.
    #[inline(always)]
    pub(super) fn rank(&mut self, node: Node, moves: u64, list: &mut MoveList) {
        let Node {
            board,
            depth,
            alpha,
            ..
        } = node;
        let pv = node.beta - node.alpha > 1;
        if moves & moves.wrapping_sub(1) == 0 {
            Squares(moves).for_each(|square| list.push(square, 0));
            return;
        }
        let empties = board.empties();
        // Just above the leaves, evaluating every move costs more than a good order saves.
        let is_small_solve = depth == empties && empties <= NETLESS_EMPTIES;
        let by_freedom_alone =
            (depth <= 2 && !pv) || (is_small_solve && self.shared.evaluator.is_net());
        let shallowest = if depth == empties { 17 } else { 7 };
        let lookahead = ((depth + 2 * u32::from(pv)).saturating_sub(shallowest) / 3).min(6);
        // A small search finds few of the net's rows in the cache, and they come sooner when all are asked for at once.
        let evaluator = self.shared.evaluator;
        if pv && depth <= 3 && !by_freedom_alone && evaluator.is_net() {
            let indices = &self.memory.indices[empties as usize];
            for square in Squares(moves) {
                let flips = self.kernel.flips(board, square);
                evaluator.prefetch_after(self.kernel, indices, square, flips);
            }
        }
        // A move far outside the window need not be told from one further still.
        let floor = (alpha - 10 * DISC).max(-WIPEOUT);
        let ceiling = if pv {
            WIPEOUT
        } else {
            (alpha + 24 * DISC).min(WIPEOUT)
        };
        for square in Squares(moves) {
            self.count_node();
            let flips = self.kernel.flips(board, square);
            let next = board.after(square, flips);
            let score = if next.mover == 0 {
                -2 * WIPEOUT
            } else if by_freedom_alone {
                0
            } else {
                self.descend(board, square, flips);
                if lookahead == 0 {
                    self.evaluate(next)
                } else {
                    self.estimate(next, lookahead, -ceiling, -floor)
                }
            };
            let cost = if depth == empties {
                // Among the moves that are likely to suffice, a small tree matters more than a better score.
                let doubt = if by_freedom_alone {
                    0
                } else {
                    (score + alpha + 10 * DISC).max(0)
                };
                (50 * score + 42 * doubt) / 16 + 8 * tree_size(self.kernel, next, square, flips)
            } else {
                24 * score + DISC * freedom(next, square, self.kernel.moves(next))
            };
            list.push(square, cost);
        }
    }
}
