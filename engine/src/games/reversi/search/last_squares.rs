//! Null-window solves of the last four squares, in whole discs, with no move lists.
//! Each returns a bound on the mover's margin that is above `alpha` exactly if the margin is.

use super::ordering::prefer;
use crate::games::reversi::Square;
use crate::games::reversi::board::{Board, spread};
use crate::games::reversi::kernel::Kernel;

/// Lower than any margin.
pub(super) const NO_MOVE: i32 = -100;

static NEIGHBOURS: [u64; 64] = {
    let mut neighbours = [0; 64];
    let mut index = 0;
    while index < 64 {
        neighbours[index] = spread(1 << index);
        index += 1;
    }
    neighbours
};

#[inline(always)]
fn try_square<K: Kernel>(kernel: K, board: Board, square: Square) -> Option<Board> {
    if NEIGHBOURS[square.index()] & board.opponent == 0 {
        return None;
    }
    let flips = kernel.flips_at_once(board, square);
    if flips == 0 {
        None
    } else {
        Some(board.after(square, flips))
    }
}

#[inline(always)]
pub(super) fn one<K: Kernel>(kernel: K, mover: u64, alpha: i32, square: Square) -> i32 {
    // The margin if the mover got the last square and turned nothing.
    let margin = 2 * mover.count_ones() as i32 - 62;
    let flips = kernel.last_flips(mover, square);
    if flips != 0 {
        return margin + 2 * flips;
    }
    let unplayed = if margin > 0 { margin } else { margin - 2 };
    if unplayed <= alpha {
        return unplayed;
    }
    match kernel.last_flips(!mover, square) {
        0 => unplayed,
        flips => margin - 2 - 2 * flips,
    }
}

/// Tries each listed square in turn, and hands the other squares to `$rest`. Written out in full,
/// each try has branches of its own, which the CPU predicts better than a loop's.
macro_rules! best_of {
    ($kernel:ident, $board:ident, $alpha:ident, $nodes:ident, $rest:ident: $($square:ident => $others:expr),+) => {{
        *$nodes += 1;
        let mut board = $board;
        let mut alpha = $alpha;
        let mut sign = 1;
        loop {
            let mut best = NO_MOVE;
            $(if let Some(next) = try_square($kernel, board, $square) {
                let margin = -$rest($kernel, next, -alpha - 1, $others, $nodes);
                if margin > alpha {
                    break sign * margin;
                }
                best = best.max(margin);
            })+
            if best != NO_MOVE {
                break sign * best;
            }
            if sign < 0 {
                break $board.final_margin();
            }
            board = board.passed();
            alpha = -alpha - 1;
            sign = -1;
        }
    }};
}

#[inline(always)]
fn last<K: Kernel>(kernel: K, board: Board, alpha: i32, square: Square, nodes: &mut u64) -> i32 {
    *nodes += 1;
    one(kernel, board.mover, alpha, square)
}

#[inline(always)]
fn two<K: Kernel>(
    kernel: K,
    board: Board,
    alpha: i32,
    [a, b]: [Square; 2],
    nodes: &mut u64,
) -> i32 {
    best_of!(kernel, board, alpha, nodes, last: a => b, b => a)
}

#[inline(always)]
fn same_quadrant(one: Square, other: Square) -> bool {
    (one.index() ^ other.index()) & 0b100_100 == 0
}

#[inline(always)]
fn three<K: Kernel>(
    kernel: K,
    board: Board,
    alpha: i32,
    [a, b, c]: [Square; 3],
    nodes: &mut u64,
) -> i32 {
    // A square alone in its quadrant goes first.
    let (a, b, c) = if same_quadrant(a, b) {
        (c, a, b)
    } else if same_quadrant(a, c) {
        (b, a, c)
    } else {
        (a, b, c)
    };
    best_of!(kernel, board, alpha, nodes, two: a => [b, c], b => [a, c], c => [a, b])
}

/// `first` has the empty squares to try before the others.
#[inline(always)]
pub(super) fn four<K: Kernel>(
    kernel: K,
    board: Board,
    alpha: i32,
    first: u64,
    nodes: &mut u64,
) -> i32 {
    let mut left = board.empty_squares();
    let mut take = || {
        let square = Square::lowest(prefer(left, first));
        left ^= square.bit();
        square
    };
    let a = take();
    let b = take();
    let c = take();
    let d = take();
    best_of!(kernel, board, alpha, nodes, three: a => [b, c, d], b => [a, c, d], c => [a, b, d], d => [a, b, c])
}
