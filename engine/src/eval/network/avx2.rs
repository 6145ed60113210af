//! The net's inner loops in AVX2. Intrinsics need `unsafe`; the portable twins are in `kernel`.
#![allow(unsafe_code)]

use super::kernel::{GROUP, NetKernel, Tile, TwinSums, Twins, UNITS};
use crate::platform::cpu::Avx2;
use std::arch::x86_64::*;

impl NetKernel for Avx2 {
    #[inline(always)]
    fn sum_rows<const N: usize>(self, rows: &[Twins], groups: usize, slots: &[u32]) -> [TwinSums; N] {
        let mut result = [TwinSums::default(); N];
        // SAFETY: `self` proves AVX2. `Twins` is one vector, read from a checked place, and all accesses are unaligned.
        unsafe {
            let mut sums = [[_mm256_setzero_si256(); 2]; N];
            let last_start = rows.len().checked_sub(N).expect("there is at least one row");
            for &slot in slots {
                let start = slot as usize * groups;
                assert!(start <= last_start);
                for (group, sums) in sums.iter_mut().enumerate() {
                    let twins = _mm256_loadu_si256(rows.as_ptr().add(start + group).cast());
                    *sums =
                        [_mm256_add_epi16(sums[0], twins), _mm256_add_epi16(sums[1], _mm256_srai_epi16::<8>(twins))];
                }
            }
            for (half, &sum) in result.as_flattened_mut().iter_mut().zip(sums.as_flattened()) {
                _mm256_storeu_si256(half.as_mut_ptr().cast(), sum);
            }
        }
        result
    }

    #[inline(always)]
    fn weigh_rows(self, rows: &[[i16; GROUP]], features: &[(u16, i16)]) -> [i16; GROUP] {
        let mut result = [0; GROUP];
        // SAFETY: `self` proves AVX2. A row and `result` are two vectors long, and all accesses are unaligned.
        unsafe {
            let mut sums = [[_mm256_set1_epi32(512); 2]; 2];
            // Two rows at a time, interleaved, so that one instruction multiplies and adds both.
            for pair in features.chunks(2) {
                let (one, other) = (pair[0], pair.get(1).copied().unwrap_or((0, 0)));
                let values = _mm256_set1_epi32(i32::from(one.1 as u16) | (i32::from(other.1) << 16));
                let [one, other]: [*const __m256i; 2] =
                    [rows[usize::from(one.0)].as_ptr().cast(), rows[usize::from(other.0)].as_ptr().cast()];
                for (half, sums) in sums.iter_mut().enumerate() {
                    let (one, other) = (_mm256_loadu_si256(one.add(half)), _mm256_loadu_si256(other.add(half)));
                    sums[0] = _mm256_add_epi32(sums[0], _mm256_madd_epi16(_mm256_unpacklo_epi16(one, other), values));
                    sums[1] = _mm256_add_epi32(sums[1], _mm256_madd_epi16(_mm256_unpackhi_epi16(one, other), values));
                }
            }
            for (half, sums) in result.chunks_exact_mut(16).zip(&sums) {
                let packed = _mm256_packs_epi32(_mm256_srai_epi32::<10>(sums[0]), _mm256_srai_epi32::<10>(sums[1]));
                _mm256_storeu_si256(half.as_mut_ptr().cast(), packed);
            }
        }
        result
    }

    #[inline(always)]
    fn multiply(self, inputs: &[i16; GROUP], tile: &Tile, units: &mut [i32; UNITS]) {
        // SAFETY: `self` proves AVX2. `units` and a pair's weights are two vectors long, and a pair is 4 bytes.
        unsafe {
            let units: *mut __m256i = units.as_mut_ptr().cast();
            let (mut low, mut high) = (_mm256_loadu_si256(units), _mm256_loadu_si256(units.add(1)));
            for (pair, weights) in inputs.chunks_exact(2).zip(&tile.0) {
                let pair = _mm256_set1_epi32(pair.as_ptr().cast::<i32>().read_unaligned());
                let weights: *const __m256i = weights.as_ptr().cast();
                low = _mm256_add_epi32(low, _mm256_madd_epi16(pair, _mm256_loadu_si256(weights)));
                high = _mm256_add_epi32(high, _mm256_madd_epi16(pair, _mm256_loadu_si256(weights.add(1))));
            }
            _mm256_storeu_si256(units, low);
            _mm256_storeu_si256(units.add(1), high);
        }
    }
}
