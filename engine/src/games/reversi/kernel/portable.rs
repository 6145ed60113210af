//! The kernels in plain Rust.

use super::Kernel;
use super::rays::{LINE_FLIPS, RAYS};
use crate::games::reversi::Square;
use crate::games::reversi::board::{Board, COLUMN_A, COLUMN_H};
use crate::games::reversi::lanes::{LANES, Lanes};
use crate::games::reversi::square::Squares;
use crate::platform::cpu::Portable;

impl Kernel for Portable {
    #[inline(always)]
    fn moves(self, board: Board) -> u64 {
        // The edge columns are masked so that a shift cannot wrap into the next row.
        let inner = board.opponent & !(COLUMN_A | COLUMN_H);
        let mut beyond = 0;
        for &(step, through) in &[(1, inner), (8, board.opponent), (9, inner), (7, inner)] {
            let mut up = through & (board.mover << step);
            let mut down = through & (board.mover >> step);
            up |= through & (up << step);
            down |= through & (down >> step);
            let pairs = through & (through << step);
            for _ in 0..2 {
                up |= pairs & (up << (2 * step));
                down |= (pairs >> step) & (down >> (2 * step));
            }
            beyond |= (up << step) | (down >> step);
        }
        beyond & board.empty_squares()
    }

    #[inline(always)]
    fn flips(self, board: Board, square: Square) -> u64 {
        let rays = &RAYS[square.index()];
        let mut flips = 0;
        for (&up, &down) in rays.up.iter().zip(&rays.down) {
            let stops = up & !board.opponent;
            let anchor = stops & stops.wrapping_neg() & board.mover;
            flips |= up & anchor.saturating_sub(1);
            let anchor = (1 << ((down & !board.opponent) | 1).ilog2()) & down & board.mover;
            flips |= down & (anchor << 1).wrapping_neg();
        }
        flips
    }

    #[inline(always)]
    fn last_flips(self, mover: u64, square: Square) -> i32 {
        let rays = &RAYS[square.index()];
        // A line with one square in each column collapses into the top byte.
        let along = |line: usize| {
            let discs = (mover & (rays.up[line] | rays.down[line])).wrapping_mul(COLUMN_A) >> 56;
            LINE_FLIPS[square.column()][discs as usize]
        };
        let column =
            ((mover >> square.column()) & COLUMN_A).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        i32::from(along(0) + along(2) + along(3) + LINE_FLIPS[square.row()][column as usize])
    }

    #[inline(always)]
    fn advance(self, indices: &Lanes, steps: &[Lanes; 65], square: Square, flips: u64) -> Lanes {
        let mut turned = Lanes::ZERO;
        for flipped in Squares(flips) {
            turned.add(&steps[flipped.index()]);
        }
        let mut next = Lanes::ZERO;
        for part in &[indices, &steps[square.index()], &turned, &turned] {
            next.subtract(part);
        }
        next
    }

    #[inline(always)]
    fn sum(self, weights: &[i16], centres: &[i32; LANES], indices: &Lanes, count: usize) -> i32 {
        let lanes = centres
            .iter()
            .zip(&indices.0)
            .take(count.next_multiple_of(8));
        lanes
            .map(|(&centre, &index)| i32::from(weights[(centre + i32::from(index)) as usize]))
            .sum()
    }
}
