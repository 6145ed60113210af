//! The net's inner loops in AVX-512 with VNNI. Intrinsics need `unsafe`; the portable twins are in `kernel`.
#![allow(unsafe_code)]

use super::avx2::each_row;
use super::kernel::{GROUP, Group, Lanes, Matrix, NetKernel, Packed, PackedSums, Pair, Sums, Tile};
use super::plan::WEIGHT_BITS;
use crate::platform::cpu::Avx512;
use std::arch::x86_64::*;
use std::mem::{transmute, transmute_copy};

/// VNNI's multiply-add takes four or five cycles, so sums are kept in so many parts.
const PARTS: usize = 4;

#[inline(always)]
fn add_pair(_: Avx512, sums: __m512i, inputs: &[i16; 2], pair: &Pair) -> __m512i {
    // SAFETY: the first argument proves AVX-512 and VNNI. Two inputs are 32 bits, and a pair's weights one vector.
    unsafe {
        let inputs = _mm512_set1_epi32(transmute::<[i16; 2], i32>(*inputs));
        _mm512_dpwssd_epi32(sums, inputs, transmute::<[[i16; 2]; 16], __m512i>(pair.0))
    }
}

#[inline(always)]
fn total(_: Avx512, parts: [__m512i; PARTS], bias: &Sums) -> __m512i {
    // SAFETY: the first argument proves AVX-512, and `Sums` is one vector.
    unsafe {
        let parts = _mm512_add_epi32(
            _mm512_add_epi32(parts[0], parts[1]),
            _mm512_add_epi32(parts[2], parts[3]),
        );
        _mm512_add_epi32(parts, transmute::<Sums, __m512i>(*bias))
    }
}

impl NetKernel for Avx512 {
    #[inline(always)]
    fn sum_rows<const N: usize>(
        self,
        rows: &[Packed],
        groups: usize,
        slots: &[u32],
    ) -> [PackedSums; N] {
        if N != 2 {
            return self.avx2().sum_rows(rows, groups, slots);
        }
        // SAFETY: `self` proves AVX-512. `each_row` gives two groups, which are one vector, and it is read unaligned.
        unsafe {
            let mut both = _mm512_setzero_si512();
            let mut high = _mm512_setzero_si512();
            each_row::<N, _>(
                self.avx2(),
                rows,
                groups,
                slots,
                #[inline(always)]
                |row| {
                    let packed = _mm512_loadu_si512(row.cast());
                    both = _mm512_add_epi16(both, packed);
                    high = _mm512_add_epi16(high, _mm512_srai_epi16::<8>(packed));
                },
            );
            transmute_copy(&[
                _mm512_shuffle_i64x2::<0x44>(both, high),
                _mm512_shuffle_i64x2::<0xee>(both, high),
            ])
        }
    }

    #[inline(always)]
    fn weigh_rows(self, rows: &[Group], features: &[(u16, i16)]) -> Group {
        self.avx2().weigh_rows(rows, features)
    }

    #[inline(always)]
    fn activate(self, start: &Group, sums: &PackedSums, count: usize) -> Group {
        self.avx2().activate(start, sums, count)
    }

    /// One instruction takes a whole pair, so finding the zeros would cost as much as it saves.
    #[inline(always)]
    fn products<const B: usize>(self, inputs: &[Group], matrix: &Matrix<B>) -> [Sums; B] {
        // SAFETY: `self` proves AVX-512, and `Sums` is one vector.
        unsafe {
            let mut parts = [[_mm512_setzero_si512(); PARTS]; B];
            for (inputs, pairs) in inputs
                .iter()
                .zip(matrix.pairs.as_chunks::<{ GROUP / 2 }>().0)
            {
                for (index, (inputs, pairs)) in inputs.as_chunks().0.iter().zip(pairs).enumerate() {
                    for (parts, pair) in parts.iter_mut().zip(pairs) {
                        parts[index % PARTS] = add_pair(self, parts[index % PARTS], inputs, pair);
                    }
                }
            }
            let mut units = matrix.bias;
            for (units, &parts) in units.iter_mut().zip(&parts) {
                *units = transmute::<__m512i, Sums>(total(self, parts, units));
            }
            units
        }
    }

    #[inline(always)]
    fn affine(self, inputs: &[Lanes], tiles: &[Tile], bias: &Sums) -> Lanes {
        // SAFETY: `self` proves AVX-512, and `Lanes` is half a vector.
        unsafe {
            let mut parts = [_mm512_setzero_si512(); PARTS];
            for (inputs, tile) in inputs.iter().zip(tiles) {
                for (index, (inputs, pair)) in inputs.as_chunks().0.iter().zip(&tile.0).enumerate()
                {
                    parts[index % PARTS] = add_pair(self, parts[index % PARTS], inputs, pair);
                }
            }
            transmute(_mm512_cvtsepi32_epi16(_mm512_srai_epi32::<WEIGHT_BITS>(
                total(self, parts, bias),
            )))
        }
    }

    #[inline(always)]
    fn multiply<const SHIFT: i32>(self, one: &Lanes, other: &Lanes) -> Lanes {
        self.avx2().multiply::<SHIFT>(one, other)
    }

    #[inline(always)]
    fn dot(self, one: &[Lanes], other: &[Lanes]) -> i32 {
        self.avx2().dot(one, other)
    }
}
