//! The kernels in AVX2, with one lane for each of the four lines through a square.
//! Intrinsics need `unsafe`; the twins are in `portable`.
#![allow(unsafe_code)]

use super::Kernel;
use super::rays::{LINE_FLIPS, RAYS};
use crate::games::reversi::Square;
use crate::games::reversi::board::{Board, COLUMN_A, COLUMN_H};
use crate::games::reversi::lanes::{LANES, Lanes};
use crate::games::reversi::marks::{self, MarkedBlock, Planes};
use crate::platform::cpu::Avx2;
use std::arch::x86_64::*;
use std::mem::transmute;

type LaneVectors = [__m256i; LANES / 16];

#[inline(always)]
pub(super) fn vector(words: [u64; 4]) -> __m256i {
    // SAFETY: both are 32 bytes, and any bits are valid.
    unsafe { transmute(words) }
}

#[inline(always)]
fn vectors(lanes: &Lanes) -> LaneVectors {
    // SAFETY: the sizes are equal, and any bits are valid.
    unsafe { transmute(lanes.0) }
}

impl Avx2 {
    #[inline(always)]
    pub(super) fn union(self, lanes: __m256i) -> u64 {
        // SAFETY: `self` proves AVX2.
        unsafe {
            let halves = _mm_or_si128(
                _mm256_castsi256_si128(lanes),
                _mm256_extracti128_si256::<1>(lanes),
            );
            _mm_cvtsi128_si64(_mm_or_si128(halves, _mm_unpackhi_epi64(halves, halves))) as u64
        }
    }
}

impl Kernel for Avx2 {
    #[inline(always)]
    fn moves(self, board: Board) -> u64 {
        const INNER: u64 = !(COLUMN_A | COLUMN_H);
        // SAFETY: `self` proves AVX2.
        unsafe {
            let step = vector([1, 8, 9, 7]);
            let leap = vector([2, 16, 18, 14]);
            let mover = vector([board.mover; 4]);
            let through = _mm256_and_si256(
                vector([board.opponent; 4]),
                vector([INNER, !0, INNER, INNER]),
            );
            let mut up = _mm256_and_si256(through, _mm256_sllv_epi64(mover, step));
            let mut down = _mm256_and_si256(through, _mm256_srlv_epi64(mover, step));
            up = _mm256_or_si256(up, _mm256_and_si256(through, _mm256_sllv_epi64(up, step)));
            down = _mm256_or_si256(
                down,
                _mm256_and_si256(through, _mm256_srlv_epi64(down, step)),
            );
            let pairs_up = _mm256_and_si256(through, _mm256_sllv_epi64(through, step));
            let pairs_down = _mm256_srlv_epi64(pairs_up, step);
            for _ in 0..2 {
                up = _mm256_or_si256(up, _mm256_and_si256(pairs_up, _mm256_sllv_epi64(up, leap)));
                down = _mm256_or_si256(
                    down,
                    _mm256_and_si256(pairs_down, _mm256_srlv_epi64(down, leap)),
                );
            }
            self.union(_mm256_or_si256(
                _mm256_sllv_epi64(up, step),
                _mm256_srlv_epi64(down, step),
            )) & board.empty_squares()
        }
    }

    #[inline(always)]
    fn flips(self, board: Board, square: Square) -> u64 {
        let rays = &RAYS[square.index()];
        let up = vector(rays.up);
        let down = vector(rays.down);
        let mover = vector([board.mover; 4]);
        let opponent = vector([board.opponent; 4]);
        // SAFETY: `self` proves AVX2.
        unsafe {
            // Downwards there is no borrow to find the nearest disc, so the mover's discs are smeared over the rest.
            let anchors = _mm256_and_si256(down, mover);
            let mut hidden =
                _mm256_or_si256(anchors, _mm256_srlv_epi64(anchors, vector([1, 8, 9, 7])));
            hidden = _mm256_or_si256(hidden, _mm256_srlv_epi64(hidden, vector([2, 16, 18, 14])));
            hidden = _mm256_or_si256(hidden, _mm256_srlv_epi64(hidden, vector([4, 32, 36, 28])));
            let run = _mm256_andnot_si256(hidden, down);
            // A gap in the run is a higher bit than any anchor.
            let unbroken = _mm256_cmpgt_epi64(anchors, _mm256_andnot_si256(opponent, run));
            let downwards = _mm256_and_si256(run, unbroken);

            let stops = _mm256_andnot_si256(opponent, up);
            let to_first_stop = _mm256_and_si256(
                up,
                _mm256_xor_si256(stops, _mm256_add_epi64(stops, vector([!0; 4]))),
            );
            let run = _mm256_andnot_si256(mover, to_first_stop);
            let upwards = _mm256_andnot_si256(_mm256_cmpeq_epi64(run, to_first_stop), run);
            self.union(_mm256_or_si256(upwards, downwards))
        }
    }

    #[inline(always)]
    fn last_flips(self, mover: u64, square: Square) -> i32 {
        let rays = &RAYS[square.index()];
        // SAFETY: `self` proves AVX2.
        let rows_with_a_disc = unsafe {
            let discs = _mm256_and_si256(
                vector([mover; 4]),
                _mm256_or_si256(vector(rays.up), vector(rays.down)),
            );
            _mm256_movemask_epi8(_mm256_sub_epi8(_mm256_setzero_si256(), discs)) as u32
        };
        let by_row = &LINE_FLIPS[square.row()];
        let across =
            |line: u32| i32::from(by_row[usize::from((rows_with_a_disc >> (8 * line)) as u8)]);
        let row = (mover >> (8 * square.row())) as u8;
        i32::from(LINE_FLIPS[square.column()][usize::from(row)]) + across(1) + across(2) + across(3)
    }

    #[inline(always)]
    fn advance(self, indices: &Lanes, steps: &[Lanes; 65], square: Square, flips: u64) -> Lanes {
        // SAFETY: `self` proves AVX2. The transmuted arrays are equal in size, and any bits are valid.
        unsafe {
            let mut next = [_mm256_setzero_si256(); LANES / 16];
            // Three at a time, padded with zeros: most moves then need one round, and the branch is predicted.
            let mut left = flips;
            loop {
                for _ in 0..3 {
                    for (lanes, &step) in next
                        .iter_mut()
                        .zip(&vectors(&steps[left.trailing_zeros() as usize]))
                    {
                        *lanes = _mm256_sub_epi16(*lanes, step);
                    }
                    left &= left.wrapping_sub(1);
                }
                if left == 0 {
                    break;
                }
            }
            for ((lanes, &old), &placed) in next
                .iter_mut()
                .zip(&vectors(indices))
                .zip(&vectors(&steps[square.index()]))
            {
                *lanes = _mm256_sub_epi16(
                    _mm256_add_epi16(*lanes, *lanes),
                    _mm256_add_epi16(old, placed),
                );
            }
            Lanes(transmute::<LaneVectors, [i16; LANES]>(next))
        }
    }

    /// Shuffles pick each square's bits from the planes, so no table crowds the cache.
    #[inline(always)]
    fn marked_indices(self, block: &MarkedBlock, planes: Planes) -> [u16; marks::LANES] {
        const STATES: i16 = marks::STATES as i16;
        // SAFETY: `self` proves AVX2. The transmuted arrays have 32 bytes, and any bits are valid.
        unsafe {
            let mut indices = _mm256_setzero_si256();
            for probe in block.probes.iter().rev() {
                let bytes = transmute::<[u8; 32], __m256i>(probe.bytes);
                let bits = transmute::<[u8; 32], __m256i>(probe.bits);
                let mut digits = _mm256_setzero_si256();
                for &plane in &planes {
                    let rows = _mm256_shuffle_epi8(_mm256_set1_epi64x(plane as i64), bytes);
                    let is_set = _mm256_cmpeq_epi8(_mm256_and_si256(rows, bits), bits);
                    digits = _mm256_sub_epi8(_mm256_add_epi8(digits, digits), is_set);
                }
                let pairs = _mm256_maddubs_epi16(digits, _mm256_set1_epi16(STATES << 8 | 1));
                let higher = _mm256_mullo_epi16(indices, _mm256_set1_epi16(STATES * STATES));
                indices = _mm256_add_epi16(higher, pairs);
            }
            transmute::<__m256i, [u16; marks::LANES]>(indices)
        }
    }

    #[inline(always)]
    fn sum(self, weights: &[i16], centres: &[i32; LANES], indices: &Lanes, count: usize) -> i32 {
        assert!(!weights.is_empty());
        let last = (weights.len() - 1) as i32;
        let mut total = 0;
        for (chunk, (centres, indices)) in centres
            .chunks_exact(8)
            .zip(indices.0.chunks_exact(8))
            .enumerate()
        {
            // A loop of fixed length is unrolled, and then the indices stay in registers.
            if 8 * chunk >= count {
                break;
            }
            // SAFETY: `self` proves AVX2. Each chunk is as long as its load, and slots are clamped to `weights`.
            unsafe {
                let indices = _mm256_cvtepi16_epi32(_mm_loadu_si128(indices.as_ptr().cast()));
                let slots = _mm256_add_epi32(indices, _mm256_loadu_si256(centres.as_ptr().cast()));
                let slots = _mm256_min_epu32(slots, _mm256_set1_epi32(last));
                // Plain loads: the gather instruction is slower on AMD, and on Intel since its Downfall fix.
                for pair in &transmute::<__m256i, [u64; 4]>(slots) {
                    let pair = std::ptr::read_volatile(pair);
                    total += i32::from(*weights.get_unchecked(pair as u32 as usize));
                    total += i32::from(*weights.get_unchecked((pair >> 32) as usize));
                }
            }
        }
        total
    }
}
