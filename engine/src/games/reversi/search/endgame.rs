//! The exact solver for the last ten squares: null windows, whole discs, and no evaluation.

use super::last_squares::{self, NO_MOVE};
use super::ordering::{EDGES, MoveList, holes, late_freedom, prefer};
use super::solved::SolvedCache;
use crate::games::reversi::Square;
use crate::games::reversi::board::{Board, CORNERS};
use crate::games::reversi::kernel::Kernel;
use crate::games::reversi::square::Squares;
use crate::games::reversi::stability::Edges;

/// Up to this many empties, a result is not worth storing.
const UNCACHED_EMPTIES: u32 = 5;
/// From this many empties on, it pays to look up every move's position before searching any.
const LOOKUP_EMPTIES: u32 = 8;

const QUADRANTS: [u64; 4] = [
    0x0f0f_0f0f,
    0xf0f0_f0f0,
    0x0f0f_0f0f << 32,
    0xf0f0_f0f0 << 32,
];

static QUADRANT_OF: [u64; 64] = {
    let mut quadrants = [0; 64];
    let mut index = 0;
    while index < 64 {
        quadrants[index] = QUADRANTS[index / 32 * 2 + index % 8 / 4];
        index += 1;
    }
    quadrants
};

/// The quadrants with an odd number of empties. Whoever starts there tends to get the last move there.
#[inline(always)]
fn odd_quadrants(board: Board) -> u64 {
    QUADRANTS
        .iter()
        .map(|&quadrant| quadrant * u64::from((board.empty_squares() & quadrant).count_ones() & 1))
        .sum()
}

/// One thread's solver.
pub(super) struct Solver {
    pub(super) cache: SolvedCache,
    edges: &'static Edges,
    pub(super) nodes: u64,
}

impl Solver {
    pub(super) fn new() -> Solver {
        Solver {
            cache: SolvedCache::new(),
            edges: Edges::table(),
            nodes: 0,
        }
    }

    /// An upper bound no higher than `alpha`, if the opponent's stable discs give one.
    #[inline(always)]
    pub(super) fn stability_cut(&self, board: Board, empties: u32, alpha: i32) -> Option<i32> {
        // Below these limits the count hardly ever suffices, or cannot.
        if alpha < 2 * empties as i32 - 8 || 64 - 2 * board.opponent.count_ones() as i32 > alpha {
            return None;
        }
        let upper = 64 - 2 * self.edges.stable_discs(board.passed()).count_ones() as i32;
        (upper <= alpha).then_some(upper)
    }

    /// The margin if it lies between `alpha` and `beta`, and otherwise a bound beyond them.
    #[inline(always)]
    pub(super) fn solve<K: Kernel>(
        &mut self,
        kernel: K,
        board: Board,
        alpha: i32,
        beta: i32,
    ) -> i32 {
        let mut lower = -64;
        let mut upper = 64;
        let mut test = (alpha + beta) >> 1;
        while lower < upper && lower < beta && upper > alpha {
            test = test.clamp(lower.max(alpha), upper.min(beta) - 1);
            let bound = self.bound(kernel, board, test);
            if bound > test {
                lower = bound;
                test = bound;
            } else {
                upper = bound;
                test = bound - 1;
            }
        }
        if upper <= alpha { upper } else { lower }
    }

    /// A bound on the margin that is above `alpha` exactly if the margin is.
    #[inline(always)]
    fn bound<K: Kernel>(&mut self, kernel: K, board: Board, alpha: i32) -> i32 {
        match board.empties() {
            0 => board.final_margin(),
            1 => last_squares::one(
                kernel,
                board.mover,
                alpha,
                Square::lowest(board.empty_squares()),
            ),
            2..=UNCACHED_EMPTIES => self.by_square(kernel, board, kernel.moves(board), alpha),
            _ => self.cached(
                kernel,
                board,
                kernel.moves(board),
                alpha,
                odd_quadrants(board),
            ),
        }
    }

    #[inline(always)]
    fn four<K: Kernel>(&mut self, kernel: K, board: Board, alpha: i32) -> i32 {
        kernel.run(
            #[inline(always)]
            move || {
                let mut nodes = 0;
                let margin = last_squares::four(kernel, board, alpha, holes(board), &mut nodes);
                self.nodes += nodes;
                margin
            },
        )
    }

    /// Tries first the holes, where there is no reply, and among equals the corners and the edges.
    #[inline(always)]
    fn by_square<K: Kernel>(&mut self, kernel: K, board: Board, moves: u64, alpha: i32) -> i32 {
        kernel.run(
            #[inline(always)]
            move || {
                self.nodes += 1;
                if moves == 0 {
                    return match kernel.moves(board.passed()) {
                        0 => board.final_margin(),
                        replies => -self.by_square(kernel, board.passed(), replies, -alpha - 1),
                    };
                }
                let empties = board.empties();
                if let Some(upper) = self.stability_cut(board, empties, alpha) {
                    return upper;
                }
                let mut left = moves;
                let mut best = NO_MOVE;
                let holes = holes(board);
                while left != 0 {
                    let square =
                        Square::lowest(prefer(prefer(prefer(left, holes), CORNERS), EDGES));
                    left ^= square.bit();
                    let next = board.after(square, kernel.flips_at_once(board, square));
                    let margin = if empties == 5 {
                        -self.four(kernel, next, -alpha - 1)
                    } else {
                        -self.by_square(kernel, next, kernel.moves(next), -alpha - 1)
                    };
                    if margin > alpha {
                        return margin;
                    }
                    best = best.max(margin);
                }
                best
            },
        )
    }

    /// A node that uses the cache. `odd` has the quadrants with an odd number of empties.
    #[inline(always)]
    fn cached<K: Kernel>(
        &mut self,
        kernel: K,
        board: Board,
        moves: u64,
        alpha: i32,
        odd: u64,
    ) -> i32 {
        kernel.run(
            #[inline(always)]
            move || {
                self.nodes += 1;
                if moves == 0 {
                    return match kernel.moves(board.passed()) {
                        0 => board.final_margin(),
                        replies => -self.cached(kernel, board.passed(), replies, -alpha - 1, odd),
                    };
                }
                let mut known = self.cache.get(board);
                if i32::from(known.lower) > alpha {
                    return i32::from(known.lower);
                }
                if i32::from(known.upper) <= alpha {
                    return i32::from(known.upper);
                }
                let empties = board.empties();
                if let Some(upper) = self.stability_cut(board, empties, alpha) {
                    return upper;
                }
                let (margin, refutation) = if empties == UNCACHED_EMPTIES + 1 {
                    self.by_parity(kernel, board, moves, alpha, odd)
                } else {
                    self.fastest_first(kernel, board, moves, alpha, odd, known.best)
                };
                if refutation.is_some() {
                    known.lower = margin as i8;
                    known.best = refutation;
                } else {
                    known.upper = margin as i8;
                }
                self.cache.put(known);
                margin
            },
        )
    }

    /// As `by_square`, with the odd quadrants after the holes. It also gives the move that beats `alpha`, if one does.
    #[inline(always)]
    fn by_parity<K: Kernel>(
        &mut self,
        kernel: K,
        board: Board,
        moves: u64,
        alpha: i32,
        odd: u64,
    ) -> (i32, Option<Square>) {
        let holes = holes(board);
        let mut left = moves;
        let mut best = NO_MOVE;
        while left != 0 {
            let by_parity = prefer(prefer(left, holes), odd);
            let square = Square::lowest(prefer(prefer(by_parity, CORNERS), EDGES));
            left ^= square.bit();
            let next = board.after(square, kernel.flips_at_once(board, square));
            let margin = -self.by_square(kernel, next, kernel.moves(next), -alpha - 1);
            if margin > alpha {
                return (margin, Some(square));
            }
            best = best.max(margin);
        }
        (best, None)
    }

    /// As `by_parity`, but tries first `hash_move`, and then the moves that leave the opponent the fewest replies.
    #[inline(always)]
    fn fastest_first<K: Kernel>(
        &mut self,
        kernel: K,
        board: Board,
        moves: u64,
        alpha: i32,
        odd: u64,
        hash_move: Option<Square>,
    ) -> (i32, Option<Square>) {
        let hash_move = hash_move.map_or(0, Square::bit);
        let mut list = MoveList::<16>::new();
        let mut flips_and_replies = [(0, 0); 16];
        for (index, square) in Squares(moves).enumerate() {
            let flips = kernel.flips(board, square);
            let next = board.after(square, flips);
            self.cache.prefetch(next);
            let replies = kernel.moves(next);
            flips_and_replies[index & 15] = (flips, replies);
            let mut cost = late_freedom(next, square, replies);
            cost -= if odd & square.bit() != 0 { 8 } else { 0 };
            cost -= if hash_move == square.bit() { 1000 } else { 0 };
            // The low bits of the cost say where the move's flips are.
            list.push(square, 16 * cost + index as i32);
        }
        self.nodes += list.len() as u64;
        if board.empties() >= LOOKUP_EMPTIES {
            for (square, &(flips, _)) in Squares(moves).zip(&flips_and_replies) {
                let margin = -i32::from(self.cache.get(board.after(square, flips)).upper);
                // A board that is not in the cache gives -64, which is still a true bound.
                if margin > alpha {
                    return (margin, Some(square));
                }
            }
        }
        let mut best = NO_MOVE;
        while let Some((square, cost)) = list.take_cheapest() {
            let (flips, replies) = flips_and_replies[cost as usize & 15];
            let next = board.after(square, flips);
            let odd = odd ^ QUADRANT_OF[square.index()];
            let margin = -self.cached(kernel, next, replies, -alpha - 1, odd);
            if margin > alpha {
                return (margin, Some(square));
            }
            best = best.max(margin);
        }
        (best, None)
    }
}
