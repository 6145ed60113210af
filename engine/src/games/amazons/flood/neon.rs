//! The lanes of NEON. Intrinsics need `unsafe`; the portable twins of the fills are in the parent.
#![allow(unsafe_code)]

use super::vectors::Vectors;
use crate::platform::cpu::Neon;
use std::arch::aarch64::*;
use std::mem::transmute;

impl Vectors for Neon {
    /// Two vectors go up, and two go down.
    type Words = [uint64x2_t; 4];

    #[inline(always)]
    fn words(self, up: [u64; 4], down: [u64; 4]) -> Self::Words {
        // SAFETY: two words are one vector.
        unsafe { transmute([up, down]) }
    }

    #[inline(always)]
    fn and(self, [a, b, c, d]: Self::Words, other: Self::Words) -> Self::Words {
        // SAFETY: `self` proves NEON.
        unsafe {
            [
                vandq_u64(a, other[0]),
                vandq_u64(b, other[1]),
                vandq_u64(c, other[2]),
                vandq_u64(d, other[3]),
            ]
        }
    }

    #[inline(always)]
    fn or(self, [a, b, c, d]: Self::Words, other: Self::Words) -> Self::Words {
        // SAFETY: `self` proves NEON.
        unsafe {
            [
                vorrq_u64(a, other[0]),
                vorrq_u64(b, other[1]),
                vorrq_u64(c, other[2]),
                vorrq_u64(d, other[3]),
            ]
        }
    }

    #[inline(always)]
    fn shift<const BACK: bool>(self, [a, b, c, d]: Self::Words, counts: [u64; 4]) -> Self::Words {
        // SAFETY: `self` proves NEON, and two words are one vector.
        unsafe {
            let left: [int64x2_t; 2] = transmute(counts);
            // A negative count shifts right.
            let right = [vnegq_s64(left[0]), vnegq_s64(left[1])];
            let (up, down) = if BACK { (right, left) } else { (left, right) };
            [
                vshlq_u64(a, up[0]),
                vshlq_u64(b, up[1]),
                vshlq_u64(c, down[0]),
                vshlq_u64(d, down[1]),
            ]
        }
    }

    #[inline(always)]
    fn union(self, up: Self::Words, down: Self::Words) -> u64 {
        // SAFETY: `self` proves NEON.
        unsafe {
            let lanes = vorrq_u64(vorrq_u64(up[0], up[1]), vorrq_u64(down[2], down[3]));
            vgetq_lane_u64::<0>(lanes) | vgetq_lane_u64::<1>(lanes)
        }
    }
}
