//! The kernels in AVX-512. Intrinsics need `unsafe`; the twins are in `portable`.
#![allow(unsafe_code)]

use super::Kernel;
use super::avx2::vector;
use super::lines::LINES;
use super::rays::RAYS;
use crate::games::reversi::Square;
use crate::games::reversi::board::{Board, COLUMN_A, COLUMN_H};
use crate::games::reversi::lanes::{LANES, Lanes};
use crate::games::reversi::marks::{self, MarkedBlock, Planes};
use crate::platform::cpu::Avx512;
use std::arch::x86_64::*;
use std::mem::transmute;

impl Kernel for Avx512 {
    /// One lane for each of the eight directions, since a rotation goes either way.
    #[inline(always)]
    fn moves(self, board: Board) -> u64 {
        const ROWS: u64 = 0x00ff_ffff_ffff_ff00;
        const COLUMNS: u64 = !(COLUMN_A | COLUMN_H);
        const INNER: u64 = ROWS & COLUMNS;
        // SAFETY: `self` proves AVX-512, and eight words are one vector.
        unsafe {
            let step = transmute::<[u64; 8], __m512i>([1, 8, 9, 7, 63, 56, 55, 57]);
            let leap = _mm512_add_epi64(step, step);
            let passable = transmute::<[u64; 8], __m512i>([
                COLUMNS, ROWS, INNER, INNER, COLUMNS, ROWS, INNER, INNER,
            ]);
            let through = _mm512_and_si512(_mm512_set1_epi64(board.opponent as i64), passable);
            let mut runs = _mm512_and_si512(
                through,
                _mm512_rolv_epi64(_mm512_set1_epi64(board.mover as i64), step),
            );
            runs = _mm512_or_si512(
                runs,
                _mm512_and_si512(through, _mm512_rolv_epi64(runs, step)),
            );
            let pairs = _mm512_and_si512(through, _mm512_rolv_epi64(through, step));
            for _ in 0..2 {
                runs =
                    _mm512_or_si512(runs, _mm512_and_si512(pairs, _mm512_rolv_epi64(runs, leap)));
            }
            _mm512_reduce_or_epi64(_mm512_rolv_epi64(runs, step)) as u64 & board.empty_squares()
        }
    }

    /// A count of leading zeros finds the nearest disc downwards, and masks drop the runs that have no anchor.
    #[inline(always)]
    fn flips(self, board: Board, square: Square) -> u64 {
        let rays = &RAYS[square.index()];
        let up = vector(rays.up);
        let down = vector(rays.down);
        let mover = vector([board.mover; 4]);
        let opponent = vector([board.opponent; 4]);
        // SAFETY: `self` proves AVX-512.
        unsafe {
            let from_stop = _mm256_srlv_epi64(
                vector([!0; 4]),
                _mm256_lzcnt_epi64(_mm256_andnot_si256(opponent, down)),
            );
            let stop = _mm256_xor_si256(from_stop, _mm256_srli_epi64::<1>(from_stop));
            let downwards =
                _mm256_maskz_andnot_epi64(_mm256_test_epi64_mask(stop, mover), from_stop, down);

            let stops = _mm256_andnot_si256(opponent, up);
            let to_stop = _mm256_and_si256(
                up,
                _mm256_xor_si256(stops, _mm256_add_epi64(stops, vector([!0; 4]))),
            );
            let upwards =
                _mm256_maskz_andnot_epi64(_mm256_test_epi64_mask(to_stop, mover), mover, to_stop);
            self.avx2().union(_mm256_or_si256(upwards, downwards))
        }
    }

    /// The way into a vector and out again takes longer than these look-ups.
    #[inline(always)]
    fn flips_at_once(self, board: Board, square: Square) -> u64 {
        let lines = &LINES[square.index()];
        let mut flips = 0;
        for (&line, &place) in lines.squares.iter().zip(&lines.places) {
            // SAFETY: `self` proves BMI2.
            unsafe {
                let mover = _pext_u64(board.mover, line);
                let opponent = _pext_u64(board.opponent, line);
                let anchors = place.stops[usize::from(opponent as u8)] & mover as u8;
                flips |= _pdep_u64(place.between[usize::from(anchors)].into(), line);
            }
        }
        flips
    }

    #[inline(always)]
    fn last_flips(self, mover: u64, square: Square) -> i32 {
        let lines = &LINES[square.index()];
        let mut count = 0;
        for (&line, &place) in lines.squares.iter().zip(&lines.places) {
            // SAFETY: `self` proves BMI2.
            count +=
                i32::from(place.last_flips[usize::from(unsafe { _pext_u64(mover, line) } as u8)]);
        }
        count
    }

    #[inline(always)]
    fn advance(self, indices: &Lanes, steps: &[Lanes; 65], square: Square, flips: u64) -> Lanes {
        self.avx2().advance(indices, steps, square, flips)
    }

    #[inline(always)]
    fn marked_indices(self, block: &MarkedBlock, planes: Planes) -> [u16; marks::LANES] {
        self.avx2().marked_indices(block, planes)
    }

    #[inline(always)]
    fn sum(self, weights: &[i16], centres: &[i32; LANES], indices: &Lanes, count: usize) -> i32 {
        self.avx2().sum(weights, centres, indices, count)
    }
}
