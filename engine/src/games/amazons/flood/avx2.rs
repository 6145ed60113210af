//! The fills with a direction in each lane. Intrinsics need `unsafe`; the portable twins are in the parent.
#![allow(unsafe_code)]

use super::{Flood, directions};
use crate::platform::cpu::{Avx2, Portable};
use std::arch::x86_64::*;

/// For runs of 1, 2 and 4 steps: the shifts, and the squares on which such a run may end going up and down.
pub(in crate::games::amazons) struct Runs([[__m256i; 3]; 3]);

impl Avx2 {
    #[inline(always)]
    fn merge(self, lanes: __m256i) -> u64 {
        // SAFETY: `self` proves AVX2.
        unsafe {
            let halves = _mm_or_si128(_mm256_castsi256_si128(lanes), _mm256_extracti128_si256::<1>(lanes));
            _mm_cvtsi128_si64(_mm_or_si128(halves, _mm_unpackhi_epi64(halves, halves))) as u64
        }
    }

    /// Moves both fronts by one run.
    #[inline(always)]
    fn advance(self, [shift, up, down]: [__m256i; 3], fronts: (__m256i, __m256i)) -> (__m256i, __m256i) {
        // SAFETY: `self` proves AVX2.
        unsafe {
            (
                _mm256_and_si256(_mm256_sllv_epi64(fronts.0, shift), up),
                _mm256_and_si256(_mm256_srlv_epi64(fronts.1, shift), down),
            )
        }
    }
}

impl Flood<u64> for Avx2 {
    type Open = Runs;

    #[inline(always)]
    fn open(self, empty: u64) -> Runs {
        let [a, b, c, d] = directions(empty);
        // SAFETY: `self` proves AVX2.
        unsafe {
            let mut runs = [[
                _mm256_setr_epi64x(a.0 as i64, b.0 as i64, c.0 as i64, d.0 as i64),
                _mm256_setr_epi64x(a.1 as i64, b.1 as i64, c.1 as i64, d.1 as i64),
                _mm256_setr_epi64x(a.2 as i64, b.2 as i64, c.2 as i64, d.2 as i64),
            ]; 3];
            for length in 1..3 {
                let half = runs[length - 1];
                let (up, down) = self.advance(half, (half[1], half[2]));
                runs[length] = [_mm256_add_epi64(half[0], half[0]), up, down];
            }
            Runs(runs)
        }
    }

    #[inline(always)]
    fn slides(self, open: &Runs, from: u64) -> u64 {
        // SAFETY: `self` proves AVX2.
        unsafe {
            let from = _mm256_set1_epi64x(from as i64);
            let mut reach = self.advance(open.0[0], (from, from));
            for &run in &open.0 {
                let further = self.advance(run, reach);
                reach = (_mm256_or_si256(reach.0, further.0), _mm256_or_si256(reach.1, further.1));
            }
            self.merge(_mm256_or_si256(reach.0, reach.1))
        }
    }

    #[inline(always)]
    fn rings<F: FnMut(u64)>(self, open: &Runs, from: u64, mut visit: F) {
        // SAFETY: `self` proves AVX2.
        unsafe {
            let mut fronts = (_mm256_set1_epi64x(from as i64), _mm256_set1_epi64x(from as i64));
            loop {
                fronts = self.advance(open.0[0], fronts);
                match self.merge(_mm256_or_si256(fronts.0, fronts.1)) {
                    0 => return,
                    ring => visit(ring),
                }
            }
        }
    }
}

/// No vector shifts 128 bits, so 10x10 gains only the scalar instructions that come with AVX2.
impl Flood<u128> for Avx2 {
    type Open = <Portable as Flood<u128>>::Open;

    #[inline(always)]
    fn open(self, empty: u128) -> Self::Open {
        Portable.open(empty)
    }

    #[inline(always)]
    fn slides(self, open: &Self::Open, from: u128) -> u128 {
        Portable.slides(open, from)
    }

    #[inline(always)]
    fn rings<F: FnMut(u128)>(self, open: &Self::Open, from: u128, visit: F) {
        Portable.rings(open, from, visit);
    }
}
