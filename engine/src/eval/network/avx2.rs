//! The net's inner loops in AVX2. Intrinsics need `unsafe`; the portable twins are in `kernel`.
#![allow(unsafe_code)]

use super::kernel::{GROUP, Group, Lanes, Matrix, NetKernel, Packed, PackedSums, Pair, Sums, Tile};
use super::plan::WEIGHT_BITS;
use crate::platform::cpu::Avx2;
use std::arch::x86_64::*;

impl NetKernel for Avx2 {
    #[inline(always)]
    fn sum_rows<const N: usize>(
        self,
        rows: &[Packed],
        groups: usize,
        slots: &[u32],
    ) -> [PackedSums; N] {
        let mut result = [PackedSums::default(); N];
        // SAFETY: `self` proves AVX2. `Packed` is one vector, `each_row` gives `N` of them, and accesses are unaligned.
        unsafe {
            let mut sums = [[_mm256_setzero_si256(); 2]; N];
            each_row::<N, _>(
                self,
                rows,
                groups,
                slots,
                #[inline(always)]
                |row| {
                    for (group, sums) in sums.iter_mut().enumerate() {
                        let packed = _mm256_loadu_si256(row.add(group).cast());
                        *sums = [
                            _mm256_add_epi16(sums[0], packed),
                            _mm256_add_epi16(sums[1], _mm256_srai_epi16::<8>(packed)),
                        ];
                    }
                },
            );
            for (half, &sum) in result
                .as_flattened_mut()
                .iter_mut()
                .zip(sums.as_flattened())
            {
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
                let one = pair[0];
                let other = pair.get(1).copied().unwrap_or((0, 0));
                let values =
                    _mm256_set1_epi32(i32::from(one.1 as u16) | (i32::from(other.1) << 16));
                let [one, other]: [*const __m256i; 2] = [
                    rows[usize::from(one.0)].as_ptr().cast(),
                    rows[usize::from(other.0)].as_ptr().cast(),
                ];
                for (half, sums) in sums.iter_mut().enumerate() {
                    let one = _mm256_loadu_si256(one.add(half));
                    let other = _mm256_loadu_si256(other.add(half));
                    sums[0] = _mm256_add_epi32(
                        sums[0],
                        _mm256_madd_epi16(_mm256_unpacklo_epi16(one, other), values),
                    );
                    sums[1] = _mm256_add_epi32(
                        sums[1],
                        _mm256_madd_epi16(_mm256_unpackhi_epi16(one, other), values),
                    );
                }
            }
            for (half, sums) in result.chunks_exact_mut(16).zip(&sums) {
                let packed = _mm256_packs_epi32(
                    _mm256_srai_epi32::<10>(sums[0]),
                    _mm256_srai_epi32::<10>(sums[1]),
                );
                _mm256_storeu_si256(half.as_mut_ptr().cast(), packed);
            }
        }
        result
    }

    #[inline(always)]
    fn activate(self, start: &Group, sums: &PackedSums, count: usize) -> Group {
        // SAFETY: `self` proves AVX2, and a group is two vectors.
        unsafe {
            let start: [__m256i; 2] = std::mem::transmute(*start);
            let both = load(self, &sums[0]);
            let high = load(self, &sums[1]);
            let surplus = _mm256_add_epi16(
                _mm256_slli_epi16::<8>(high),
                _mm256_set1_epi16((count as i16) << 7),
            );
            let low = _mm256_add_epi16(start[0], _mm256_sub_epi16(both, surplus));
            let zero = _mm256_setzero_si256();
            std::mem::transmute([
                _mm256_max_epi16(low, zero),
                _mm256_max_epi16(_mm256_add_epi16(start[1], high), zero),
            ])
        }
    }

    #[inline(always)]
    fn products<const B: usize>(self, inputs: &[Group], matrix: &Matrix<B>) -> [Sums; B] {
        assert_eq!(inputs.len() * GROUP / 2, matrix.pairs.len());
        // SAFETY: `self` proves AVX2. `Sums` is two vectors, and a bit of `active` stands for a pair that is in range.
        unsafe {
            let mut sums: [[__m256i; 2]; B] = std::mem::transmute_copy(&matrix.bias);
            for (inputs, pairs) in inputs.chunks(4).zip(matrix.pairs.chunks(2 * GROUP)) {
                let mut active = 0u64;
                for (index, lanes) in inputs.as_flattened().as_chunks().0.iter().enumerate() {
                    let positive = _mm256_cmpgt_epi32(load(self, lanes), _mm256_setzero_si256());
                    active |=
                        (_mm256_movemask_ps(_mm256_castsi256_ps(positive)) as u64) << (8 * index);
                }
                while active != 0 {
                    let index = active.trailing_zeros() as usize;
                    active &= active - 1;
                    let inputs = _mm256_set1_epi32(
                        inputs.as_ptr().cast::<i32>().add(index).read_unaligned(),
                    );
                    for (sums, pair) in sums.iter_mut().zip(pairs.get_unchecked(index)) {
                        *sums = add_pair(self, *sums, inputs, pair);
                    }
                }
            }
            std::mem::transmute_copy(&sums)
        }
    }

    #[inline(always)]
    fn affine(self, inputs: &[Lanes], tiles: &[Tile], bias: &Sums) -> Lanes {
        // SAFETY: `self` proves AVX2. `bias` is two vectors long, and `Lanes` is one.
        unsafe {
            let mut sums: [__m256i; 2] = std::mem::transmute(*bias);
            for (inputs, tile) in inputs.iter().zip(tiles) {
                for (inputs, pair) in inputs.chunks_exact(2).zip(&tile.0) {
                    let inputs = _mm256_set1_epi32(inputs.as_ptr().cast::<i32>().read_unaligned());
                    sums = add_pair(self, sums, inputs, pair);
                }
            }
            let low = _mm256_srai_epi32::<{ WEIGHT_BITS as i32 }>(sums[0]);
            let high = _mm256_srai_epi32::<{ WEIGHT_BITS as i32 }>(sums[1]);
            // Packing works within each half of a vector, which leaves the middle quarters swapped.
            std::mem::transmute(_mm256_permute4x64_epi64::<0b11_01_10_00>(
                _mm256_packs_epi32(low, high),
            ))
        }
    }

    #[inline(always)]
    fn multiply<const SHIFT: i32>(self, one: &Lanes, other: &Lanes) -> Lanes {
        // SAFETY: `self` proves AVX2, and `Lanes` is one vector.
        unsafe {
            let one = load(self, one);
            let other = load(self, other);
            let low = _mm256_mullo_epi16(one, other);
            let high = _mm256_mulhi_epi16(one, other);
            let half = _mm256_set1_epi32(1 << (SHIFT - 1));
            let first = _mm256_srai_epi32::<SHIFT>(_mm256_add_epi32(
                _mm256_unpacklo_epi16(low, high),
                half,
            ));
            let second = _mm256_srai_epi32::<SHIFT>(_mm256_add_epi32(
                _mm256_unpackhi_epi16(low, high),
                half,
            ));
            std::mem::transmute(_mm256_packs_epi32(first, second))
        }
    }

    #[inline(always)]
    fn dot(self, one: &[Lanes], other: &[Lanes]) -> i32 {
        // SAFETY: `self` proves AVX2.
        unsafe {
            let mut sums = _mm256_setzero_si256();
            for (one, other) in one.iter().zip(other) {
                sums =
                    _mm256_add_epi32(sums, _mm256_madd_epi16(load(self, one), load(self, other)));
            }
            let sums = _mm_add_epi32(
                _mm256_castsi256_si128(sums),
                _mm256_extracti128_si256::<1>(sums),
            );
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
fn add_pair(_: Avx2, sums: [__m256i; 2], inputs: __m256i, pair: &Pair) -> [__m256i; 2] {
    // SAFETY: the first argument proves AVX2, and a pair's weights are two vectors.
    unsafe {
        let weights: [__m256i; 2] = std::mem::transmute(pair.0);
        [
            _mm256_add_epi32(sums[0], _mm256_madd_epi16(inputs, weights[0])),
            _mm256_add_epi32(sums[1], _mm256_madd_epi16(inputs, weights[1])),
        ]
    }
}

/// Calls `visit` with the address of the first `N` groups of each slot's embedding. It takes eight slots at a time,
/// and one vector both checks them and turns them into offsets, which would else take half of the instructions.
#[inline(always)]
pub(super) fn each_row<const N: usize, F: FnMut(*const Packed)>(
    _: Avx2,
    rows: &[Packed],
    groups: usize,
    slots: &[u32],
    mut visit: F,
) {
    const WORDS: usize = size_of::<Packed>() / 8;
    assert!(N <= rows.len());
    assert!(rows.len() <= u32::MAX as usize / WORDS);
    let (eights, rest) = slots.as_chunks::<8>();
    // SAFETY: the first argument proves AVX2. Eight slots are one vector, and offsets are clamped to `rows`.
    unsafe {
        let stride = _mm256_set1_epi32((groups * WORDS) as i32);
        let last = _mm256_set1_epi32(((rows.len() - N) * WORDS) as i32);
        for &slots in eights {
            let offsets = _mm256_min_epu32(
                _mm256_mullo_epi32(std::mem::transmute::<[u32; 8], __m256i>(slots), stride),
                last,
            );
            // Loads from the stack are cheaper than moves out of the vector.
            for offset in &std::mem::transmute::<__m256i, [u32; 8]>(offsets) {
                visit(
                    rows.as_ptr()
                        .cast::<u64>()
                        .add(std::ptr::read_volatile(offset) as usize)
                        .cast(),
                );
            }
        }
    }
    for &slot in rest {
        visit(rows[slot as usize * groups..][..N].as_ptr());
    }
}
