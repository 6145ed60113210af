//! The net's inner loops in WebAssembly's SIMD. A module has that from the start or does not load, so these take the
//! place of the portable twins in `kernel`, which the browser tests compare them with.
//! The loops that are left out here are plain enough for the compiler to vectorise.
#![allow(unsafe_code)]

use super::kernel::{GROUP, Group, Lanes, Matrix, NetKernel, Packed, PackedSums, Pair, Sums, Tile};
use super::plan::WEIGHT_BITS;
use crate::platform::cpu::Portable;
use std::arch::wasm32::*;
use std::mem::{transmute, transmute_copy};

#[inline(always)]
fn add_pair(sums: &mut [v128; 4], inputs: [i16; 2], pair: &Pair) {
    // SAFETY: these are plain numbers, and the sizes are equal.
    let (inputs, weights): (i32, [v128; 4]) = unsafe {
        (
            transmute::<[i16; 2], _>(inputs),
            transmute::<Pair, _>(*pair),
        )
    };
    for (sums, &weights) in sums.iter_mut().zip(&weights) {
        *sums = i32x4_add(*sums, i32x4_dot_i16x8(i32x4_splat(inputs), weights));
    }
}

impl NetKernel for Portable {
    #[inline(always)]
    fn sum_rows<const N: usize>(
        self,
        rows: &[Packed],
        groups: usize,
        slots: &[u32],
    ) -> [PackedSums; N] {
        // SAFETY: `Packed` is two vectors, and `PackedSums` four.
        unsafe {
            let mut sums = [[[i16x8_splat(0); 2]; 2]; N];
            for &slot in slots {
                for (sums, packed) in sums.iter_mut().zip(&rows[slot as usize * groups..][..N]) {
                    for (half, &packed) in
                        transmute::<Packed, [v128; 2]>(*packed).iter().enumerate()
                    {
                        sums[0][half] = i16x8_add(sums[0][half], packed);
                        sums[1][half] = i16x8_add(sums[1][half], i16x8_shr(packed, 8));
                    }
                }
            }
            transmute_copy(&sums)
        }
    }

    #[inline(always)]
    fn weigh_rows(self, rows: &[Group], features: &[(u16, i16)]) -> Group {
        // SAFETY: a group is four vectors.
        unsafe {
            let mut sums = [[i32x4_splat(512); 2]; 4];
            for &(row, value) in features {
                let value = i16x8_splat(value);
                for (sums, &row) in sums
                    .iter_mut()
                    .zip(&transmute::<Group, [v128; 4]>(rows[usize::from(row)]))
                {
                    sums[0] = i32x4_add(sums[0], i32x4_extmul_low_i16x8(row, value));
                    sums[1] = i32x4_add(sums[1], i32x4_extmul_high_i16x8(row, value));
                }
            }
            transmute(
                sums.map(|sums| i16x8_narrow_i32x4(i32x4_shr(sums[0], 10), i32x4_shr(sums[1], 10))),
            )
        }
    }

    #[inline(always)]
    fn products<const B: usize>(self, inputs: &[Group], matrix: &Matrix<B>) -> [Sums; B] {
        // SAFETY: `Sums` and a group are four vectors each.
        unsafe {
            let mut sums: [[v128; 4]; B] = transmute_copy(&matrix.bias);
            for (inputs, pairs) in inputs.chunks(4).zip(matrix.pairs.chunks(2 * GROUP)) {
                let mut active = 0u64;
                for (index, &lanes) in inputs.as_flattened().as_chunks().0.iter().enumerate() {
                    let positive = i32x4_gt(transmute::<[i16; 8], v128>(lanes), i32x4_splat(0));
                    active |= u64::from(i32x4_bitmask(positive)) << (4 * index);
                }
                while active != 0 {
                    let index = active.trailing_zeros() as usize;
                    active &= active - 1;
                    for (sums, pair) in sums.iter_mut().zip(&pairs[index]) {
                        add_pair(sums, inputs.as_flattened().as_chunks().0[index], pair);
                    }
                }
            }
            transmute_copy(&sums)
        }
    }

    #[inline(always)]
    fn affine(self, inputs: &[Lanes], tiles: &[Tile], bias: &Sums) -> Lanes {
        // SAFETY: `Sums` is four vectors, and `Lanes` two.
        unsafe {
            let mut sums: [v128; 4] = transmute(*bias);
            for (inputs, tile) in inputs.iter().zip(tiles) {
                inputs
                    .as_chunks()
                    .0
                    .iter()
                    .zip(&tile.0)
                    .for_each(|(&inputs, pair)| add_pair(&mut sums, inputs, pair));
            }
            let sums = sums.map(|sums| i32x4_shr(sums, WEIGHT_BITS));
            transmute([
                i16x8_narrow_i32x4(sums[0], sums[1]),
                i16x8_narrow_i32x4(sums[2], sums[3]),
            ])
        }
    }

    #[inline(always)]
    fn dot(self, one: &[Lanes], other: &[Lanes]) -> i32 {
        let parts = one
            .as_flattened()
            .as_chunks::<8>()
            .0
            .iter()
            .zip(other.as_flattened().as_chunks::<8>().0);
        // SAFETY: eight of these numbers are one vector, which is four of 32 bits.
        let sums: [i32; 4] = unsafe {
            let products = parts.map(|(&one, &other)| {
                i32x4_dot_i16x8(
                    transmute::<[i16; 8], v128>(one),
                    transmute::<[i16; 8], v128>(other),
                )
            });
            transmute(products.fold(i32x4_splat(0), |sums, products| i32x4_add(sums, products)))
        };
        sums.iter().fold(0, |total, &sum| total.wrapping_add(sum))
    }
}
