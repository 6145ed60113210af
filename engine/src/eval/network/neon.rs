//! The net's inner loops in NEON with its dot product. Intrinsics need `unsafe`; the portable twins are in `kernel`.
//! The loops that are left out here are plain enough for the compiler to vectorise.
#![allow(unsafe_code)]

use super::kernel::{Group, LANES, Lanes, Matrix, NetKernel, Packed, PackedSums, Pair, Sums, Tile};
use super::plan::WEIGHT_BITS;
use crate::platform::cpu::{Neon, Portable};
use std::arch::aarch64::*;
use std::convert::TryFrom;
use std::mem::{transmute, transmute_copy};

/// A matrix for the dot product, which takes signed bytes. A weight is 256 times a high byte plus a low one, and an
/// input counts as 128 less. Two products of bytes then do the work of four of 16 bits, with the same result.
pub(super) struct Bytes<const B: usize> {
    /// By four inputs, block of units, high or low, unit, and input.
    quads: Vec<[[[[i8; 4]; LANES]; 2]; B]>,
    /// With the 128 of each input made good.
    bias: [Sums; B],
}

impl<const B: usize> Bytes<B> {
    /// `None` if a weight is too large for two signed bytes.
    pub(super) fn new(pairs: &[[Pair; B]], mut bias: [Sums; B]) -> Option<Bytes<B>> {
        let mut quads = vec![[[[[0; 4]; LANES]; 2]; B]; pairs.len() / 2];
        for input in 0..2 * pairs.len() {
            for (block, bytes) in quads[input / 4].iter_mut().enumerate() {
                for (unit, weights) in pairs[input / 2][block].0.iter().enumerate() {
                    let weight = i32::from(weights[input % 2]);
                    bytes[0][unit][input % 4] = i8::try_from((weight + 128) >> 8).ok()?;
                    bytes[1][unit][input % 4] = weight as i8;
                    bias[block][unit] = bias[block][unit].wrapping_add(128 * weight);
                }
            }
        }
        Some(Bytes { quads, bias })
    }
}

/// Rust has no stable intrinsic for this instruction.
#[inline]
#[target_feature(enable = "neon,dotprod")]
fn add_dot_products(mut sums: int32x4_t, one: int8x16_t, other: int8x16_t) -> int32x4_t {
    // SAFETY: the function requires the feature, and the instruction touches only these registers.
    unsafe {
        std::arch::asm!(
            "sdot {0:v}.4s, {1:v}.16b, {2:v}.16b",
            inout(vreg) sums, in(vreg) one, in(vreg) other, options(pure, nomem, nostack, preserves_flags),
        );
    }
    sums
}

impl NetKernel for Neon {
    #[inline(always)]
    fn sum_rows<const N: usize>(
        self,
        rows: &[Packed],
        groups: usize,
        slots: &[u32],
    ) -> [PackedSums; N] {
        // SAFETY: `self` proves NEON. `Packed` is two vectors, and `PackedSums` four.
        unsafe {
            let mut sums = [[[vdupq_n_s16(0); 2]; 2]; N];
            for &slot in slots {
                for (sums, packed) in sums.iter_mut().zip(&rows[slot as usize * groups..][..N]) {
                    for (half, &packed) in transmute::<Packed, [int16x8_t; 2]>(*packed)
                        .iter()
                        .enumerate()
                    {
                        sums[0][half] = vaddq_s16(sums[0][half], packed);
                        sums[1][half] = vsraq_n_s16::<8>(sums[1][half], packed);
                    }
                }
            }
            transmute_copy(&sums)
        }
    }

    #[inline(always)]
    fn products<const B: usize>(self, inputs: &[Group], matrix: &Matrix<B>) -> [Sums; B] {
        let fits_a_byte = inputs
            .as_flattened()
            .iter()
            .fold(0, |bits, &input| bits | input)
            >> 8
            == 0;
        let Some(bytes) = matrix.bytes.as_ref().filter(|_| fits_a_byte) else {
            return Portable.products(inputs, matrix);
        };
        // SAFETY: `self` proves NEON and the dot product. Each transmuted array is as long as its vectors.
        unsafe {
            let mut low: [[int32x4_t; 4]; B] = transmute_copy(&bytes.bias);
            let mut high = [[vdupq_n_s32(0); 4]; B];
            for (inputs, quads) in inputs
                .as_flattened()
                .as_chunks::<4>()
                .0
                .iter()
                .zip(&bytes.quads)
            {
                let inputs = vreinterpretq_s8_u64(vdupq_n_u64(transmute::<[i16; 4], u64>(*inputs)));
                let inputs = veorq_s8(vuzp1q_s8(inputs, inputs), vdupq_n_s8(i8::MIN));
                for (block, quads) in quads.iter().enumerate() {
                    let weights: [[int8x16_t; 4]; 2] = transmute(*quads);
                    for part in 0..4 {
                        high[block][part] =
                            add_dot_products(high[block][part], inputs, weights[0][part]);
                        low[block][part] =
                            add_dot_products(low[block][part], inputs, weights[1][part]);
                    }
                }
            }
            for (low, &high) in low.as_flattened_mut().iter_mut().zip(high.as_flattened()) {
                *low = vaddq_s32(*low, vshlq_n_s32::<8>(high));
            }
            transmute_copy(&low)
        }
    }

    #[inline(always)]
    fn affine(self, inputs: &[Lanes], tiles: &[Tile], bias: &Sums) -> Lanes {
        // SAFETY: `self` proves NEON. Each transmuted array is as long as its vectors.
        unsafe {
            // The two inputs of a pair have lanes of their own until the end.
            let mut sums = [[vdupq_n_s32(0); 2]; 4];
            for (inputs, tile) in inputs.iter().zip(tiles) {
                for (inputs, pair) in inputs.as_chunks().0.iter().zip(&tile.0) {
                    let inputs =
                        vreinterpretq_s16_s32(vdupq_n_s32(transmute::<[i16; 2], i32>(*inputs)));
                    for (sums, &weights) in sums
                        .iter_mut()
                        .zip(&transmute::<[[i16; 2]; LANES], [int16x8_t; 4]>(pair.0))
                    {
                        sums[0] = vmlal_s16(sums[0], vget_low_s16(inputs), vget_low_s16(weights));
                        sums[1] = vmlal_high_s16(sums[1], inputs, weights);
                    }
                }
            }
            let bias: [int32x4_t; 4] = transmute(*bias);
            transmute([0, 1, 2, 3].map(|part| {
                vqshrn_n_s32::<{ WEIGHT_BITS as i32 }>(vaddq_s32(
                    bias[part],
                    vpaddq_s32(sums[part][0], sums[part][1]),
                ))
            }))
        }
    }
}
