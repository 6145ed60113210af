//! The lanes of AVX2 and AVX-512. Intrinsics need `unsafe`; the portable twins of the fills are in the parent.
#![allow(unsafe_code)]

use super::vectors::Vectors;
use crate::platform::cpu::{Avx2, Avx512};
use std::arch::x86_64::*;
use std::mem::transmute;

impl Vectors for Avx2 {
    type Words = [__m256i; 2];

    #[inline(always)]
    fn words(self, up: [u64; 4], down: [u64; 4]) -> Self::Words {
        // SAFETY: four words are one vector.
        unsafe { transmute([up, down]) }
    }

    #[inline(always)]
    fn and(self, one: Self::Words, other: Self::Words) -> Self::Words {
        // SAFETY: `self` proves AVX2.
        unsafe {
            [
                _mm256_and_si256(one[0], other[0]),
                _mm256_and_si256(one[1], other[1]),
            ]
        }
    }

    #[inline(always)]
    fn or(self, one: Self::Words, other: Self::Words) -> Self::Words {
        // SAFETY: `self` proves AVX2.
        unsafe {
            [
                _mm256_or_si256(one[0], other[0]),
                _mm256_or_si256(one[1], other[1]),
            ]
        }
    }

    #[inline(always)]
    fn shift<const BACK: bool>(self, [up, down]: Self::Words, counts: [u64; 4]) -> Self::Words {
        let [counts, _] = self.words(counts, counts);
        // SAFETY: `self` proves AVX2.
        unsafe {
            if BACK {
                [
                    _mm256_srlv_epi64(up, counts),
                    _mm256_sllv_epi64(down, counts),
                ]
            } else {
                [
                    _mm256_sllv_epi64(up, counts),
                    _mm256_srlv_epi64(down, counts),
                ]
            }
        }
    }

    #[inline(always)]
    fn union(self, up: Self::Words, down: Self::Words) -> u64 {
        // SAFETY: `self` proves AVX2.
        unsafe {
            let lanes = _mm256_or_si256(up[0], down[1]);
            let halves = _mm_or_si128(
                _mm256_castsi256_si128(lanes),
                _mm256_extracti128_si256::<1>(lanes),
            );
            _mm_cvtsi128_si64(_mm_or_si128(halves, _mm_unpackhi_epi64(halves, halves))) as u64
        }
    }
}

impl Vectors for Avx512 {
    type Words = __m512i;

    #[inline(always)]
    fn words(self, up: [u64; 4], down: [u64; 4]) -> __m512i {
        // SAFETY: eight words are one vector.
        unsafe { transmute([up, down]) }
    }

    #[inline(always)]
    fn and(self, one: __m512i, other: __m512i) -> __m512i {
        // SAFETY: `self` proves AVX-512.
        unsafe { _mm512_and_si512(one, other) }
    }

    #[inline(always)]
    fn or(self, one: __m512i, other: __m512i) -> __m512i {
        // SAFETY: `self` proves AVX-512.
        unsafe { _mm512_or_si512(one, other) }
    }

    /// A rotation goes either way, and a mask drops what came round.
    #[inline(always)]
    fn shift<const BACK: bool>(self, words: __m512i, [a, b, c, d]: [u64; 4]) -> __m512i {
        let left = [a, b, c, d];
        let right = [64 - a, 64 - b, 64 - c, 64 - d];
        let high = [!0 << a, !0 << b, !0 << c, !0 << d];
        let low = [!0 >> a, !0 >> b, !0 >> c, !0 >> d];
        let (counts, kept) = if BACK {
            (self.words(right, left), self.words(low, high))
        } else {
            (self.words(left, right), self.words(high, low))
        };
        // SAFETY: `self` proves AVX-512.
        self.and(unsafe { _mm512_rolv_epi64(words, counts) }, kept)
    }

    #[inline(always)]
    fn union(self, up: __m512i, down: __m512i) -> u64 {
        // SAFETY: `self` proves AVX-512.
        unsafe { _mm512_reduce_or_epi64(_mm512_mask_blend_epi64(0xf0, up, down)) as u64 }
    }
}
