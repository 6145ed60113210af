//! The kernels in NEON, with a lane for each way along a line. Intrinsics need `unsafe`; the twins are in `portable`.
#![allow(unsafe_code)]

use super::Kernel;
use super::rays::RAYS;
use crate::games::reversi::Square;
use crate::games::reversi::board::{Board, COLUMN_A, COLUMN_H};
use crate::games::reversi::lanes::{LANES, Lanes};
use crate::platform::cpu::{Neon, Portable};
use std::arch::aarch64::*;

impl Neon {
    /// The flips along the rays that lead to higher bits.
    #[inline(always)]
    fn flips_upwards(self, board: Board, square: usize) -> u64 {
        // SAFETY: `self` proves NEON, and each half of the rays is one vector.
        unsafe {
            let mover = vdupq_n_u64(board.mover);
            let opponent = vdupq_n_u64(board.opponent);
            let mut flips = vdupq_n_u64(0);
            for rays in RAYS[square].up.as_chunks::<2>().0 {
                let rays = vld1q_u64(rays.as_ptr());
                let stops = vbicq_u64(rays, opponent);
                let one = vdupq_n_u64(1);
                let anchor = vandq_u64(vbicq_u64(stops, vsubq_u64(stops, one)), mover);
                flips = vorrq_u64(flips, vandq_u64(rays, vqsubq_u64(anchor, one)));
            }
            vgetq_lane_u64::<0>(flips) | vgetq_lane_u64::<1>(flips)
        }
    }
}

impl Kernel for Neon {
    #[inline(always)]
    fn moves(self, board: Board) -> u64 {
        let inner = board.opponent & !(COLUMN_A | COLUMN_H);
        // SAFETY: `self` proves NEON, and two words are one vector.
        unsafe {
            let mover = vdupq_n_u64(board.mover);
            let mut beyond = vdupq_n_u64(0);
            for &(step, through) in &[(1, inner), (8, board.opponent), (9, inner), (7, inner)] {
                // A negative count shifts the other way.
                let step = vld1q_s64([step, -step].as_ptr());
                let through = vdupq_n_u64(through);
                let mut runs = vandq_u64(through, vshlq_u64(mover, step));
                runs = vorrq_u64(runs, vandq_u64(through, vshlq_u64(runs, step)));
                let pairs = vandq_u64(through, vshlq_u64(through, step));
                for _ in 0..2 {
                    runs = vorrq_u64(
                        runs,
                        vandq_u64(pairs, vshlq_u64(runs, vaddq_s64(step, step))),
                    );
                }
                beyond = vorrq_u64(beyond, vshlq_u64(runs, step));
            }
            (vgetq_lane_u64::<0>(beyond) | vgetq_lane_u64::<1>(beyond)) & board.empty_squares()
        }
    }

    /// Reversing the bits takes one instruction here, and turns the downward rays into upward ones.
    #[inline(always)]
    fn flips(self, board: Board, square: Square) -> u64 {
        let turned = Board {
            mover: board.mover.reverse_bits(),
            opponent: board.opponent.reverse_bits(),
        };
        self.flips_upwards(board, square.index())
            | self
                .flips_upwards(turned, 63 - square.index())
                .reverse_bits()
    }

    #[inline(always)]
    fn last_flips(self, mover: u64, square: Square) -> i32 {
        Portable.last_flips(mover, square)
    }

    #[inline(always)]
    fn advance(self, indices: &Lanes, steps: &[Lanes; 65], square: Square, flips: u64) -> Lanes {
        Portable.advance(indices, steps, square, flips)
    }

    #[inline(always)]
    fn sum(self, weights: &[i16], centres: &[i32; LANES], indices: &Lanes, count: usize) -> i32 {
        Portable.sum(weights, centres, indices, count)
    }
}
