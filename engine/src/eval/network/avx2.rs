//! The net's inner loops in AVX2. Intrinsics need `unsafe`; the portable twins are in `kernel`.
#![allow(unsafe_code)]

use super::kernel::{GROUP, Group, LANES, Lanes, NetKernel, Tile, TwinSums, Twins};
use super::plan::WEIGHT_BITS;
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
    fn weigh_rows(self, rows: &[Group], features: &[(u16, i16)]) -> Group {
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
    fn add_products(self, inputs: &Group, tiles: &[Tile; 2], units: &mut [i32; LANES]) {
        // SAFETY: `self` proves AVX2. `units` is two vectors long, and all accesses are unaligned.
        unsafe {
            let units: *mut __m256i = units.as_mut_ptr().cast();
            let mut sums = [_mm256_loadu_si256(units), _mm256_loadu_si256(units.add(1))];
            for (inputs, tile) in inputs.as_chunks().0.iter().zip(tiles) {
                sums = add_tile(self, sums, inputs, tile);
            }
            _mm256_storeu_si256(units, sums[0]);
            _mm256_storeu_si256(units.add(1), sums[1]);
        }
    }

    #[inline(always)]
    fn affine(self, inputs: &[Lanes], tiles: &[Tile], bias: &[i32; LANES]) -> Lanes {
        // SAFETY: `self` proves AVX2. `bias` is two vectors long, and `Lanes` is one.
        unsafe {
            let mut sums: [__m256i; 2] = std::mem::transmute(*bias);
            for (inputs, tile) in inputs.iter().zip(tiles) {
                sums = add_tile(self, sums, inputs, tile);
            }
            let low = _mm256_srai_epi32::<{ WEIGHT_BITS as i32 }>(sums[0]);
            let high = _mm256_srai_epi32::<{ WEIGHT_BITS as i32 }>(sums[1]);
            // Packing works within each half of a vector, which leaves the middle quarters swapped.
            std::mem::transmute(_mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packs_epi32(low, high)))
        }
    }

    #[inline(always)]
    fn multiply<const SHIFT: i32>(self, one: &Lanes, other: &Lanes) -> Lanes {
        // SAFETY: `self` proves AVX2, and `Lanes` is one vector.
        unsafe {
            let (one, other) = (load(self, one), load(self, other));
            let (low, high) = (_mm256_mullo_epi16(one, other), _mm256_mulhi_epi16(one, other));
            let half = _mm256_set1_epi32(1 << (SHIFT - 1));
            let first = _mm256_srai_epi32::<SHIFT>(_mm256_add_epi32(_mm256_unpacklo_epi16(low, high), half));
            let second = _mm256_srai_epi32::<SHIFT>(_mm256_add_epi32(_mm256_unpackhi_epi16(low, high), half));
            std::mem::transmute(_mm256_packs_epi32(first, second))
        }
    }

    #[inline(always)]
    fn dot(self, one: &[Lanes], other: &[Lanes]) -> i32 {
        // SAFETY: `self` proves AVX2.
        unsafe {
            let mut sums = _mm256_setzero_si256();
            for (one, other) in one.iter().zip(other) {
                sums = _mm256_add_epi32(sums, _mm256_madd_epi16(load(self, one), load(self, other)));
            }
            let sums = _mm_add_epi32(_mm256_castsi256_si128(sums), _mm256_extracti128_si256::<1>(sums));
            let sums = _mm_add_epi32(sums, _mm_shuffle_epi32::<0b01_00_11_10>(sums));
            _mm_cvtsi128_si32(_mm_add_epi32(sums, _mm_shuffle_epi32::<1>(sums)))
        }
    }
}

#[inline(always)]
fn load(_: Avx2, lanes: &Lanes) -> __m256i {
    // SAFETY: the first argument proves AVX2. `Lanes` is one vector, and the load is unaligned.
    unsafe { _mm256_loadu_si256(lanes.as_ptr().cast()) }
}

#[inline(always)]
fn add_tile(_: Avx2, mut sums: [__m256i; 2], inputs: &Lanes, tile: &Tile) -> [__m256i; 2] {
    // SAFETY: the first argument proves AVX2. A pair's weights are two vectors long, and a pair is 4 bytes.
    unsafe {
        for (pair, weights) in inputs.chunks_exact(2).zip(&tile.0) {
            let pair = _mm256_set1_epi32(pair.as_ptr().cast::<i32>().read_unaligned());
            let weights: *const __m256i = weights.as_ptr().cast();
            sums[0] = _mm256_add_epi32(sums[0], _mm256_madd_epi16(pair, _mm256_loadu_si256(weights)));
            sums[1] = _mm256_add_epi32(sums[1], _mm256_madd_epi16(pair, _mm256_loadu_si256(weights.add(1))));
        }
    }
    sums
}
