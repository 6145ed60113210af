//! The net's inner loops: their layout, and their portable form. All sums wrap, so twins agree exactly.

use super::plan::WEIGHT_BITS;
use crate::platform::cpu::{Cpu, Portable};

/// Numbers of an embedding that are handled at once.
pub(crate) const GROUP: usize = 32;
/// Numbers of the later layers that are handled at once.
pub(crate) const LANES: usize = 16;

/// A part of an accumulator.
pub(crate) type Group = [i16; GROUP];
pub(crate) type Lanes = [i16; LANES];

/// A group of an embedding. Each number has one of the second half in its high byte, and one of the first, plus
/// 128, in its low byte. Adding these as they are is twice as quick as widening each byte first.
pub(super) type Twins = [i16; GROUP / 2];
/// The sums of some twins, and those of their high bytes.
pub(super) type TwinSums = [Twins; 2];

pub(super) fn twins(group: &[i8; GROUP]) -> Twins {
    std::array::from_fn(|lane| 256 * i16::from(group[GROUP / 2 + lane]) + (i16::from(group[lane]) + 128))
}

/// `start` plus the `count` groups that are in `sums`.
#[inline(always)]
pub(super) fn untwin(mut start: Group, sums: &TwinSums, count: usize) -> Group {
    let (first, second) = start.split_at_mut(GROUP / 2);
    for lane in 0..GROUP / 2 {
        let low = sums[0][lane].wrapping_sub(sums[1][lane] << 8).wrapping_sub((count as i16) << 7);
        first[lane] = first[lane].wrapping_add(low);
        second[lane] = second[lane].wrapping_add(sums[1][lane]);
    }
    start
}

#[inline(always)]
pub(super) fn add(mut one: Group, other: &Group) -> Group {
    one.iter_mut().zip(other).for_each(|(one, &other)| *one = one.wrapping_add(other));
    one
}

#[inline(always)]
pub(super) fn saturate(number: i32) -> i16 {
    number.clamp(i16::MIN.into(), i16::MAX.into()) as i16
}

/// The weights from `LANES` inputs to as many units: by pair of inputs, unit, and input.
#[repr(align(64))]
pub(crate) struct Tile(pub(super) [[[i16; 2]; LANES]; LANES / 2]);

impl Tile {
    /// A part of a matrix that has a line of `units` weights for each input.
    pub(super) fn new(weights: &[i16], units: usize, first_input: usize, first_unit: usize) -> Tile {
        let weight = |input: usize, unit: usize| weights[(first_input + input) * units + first_unit + unit];
        Tile(std::array::from_fn(|pair| {
            std::array::from_fn(|unit| [weight(2 * pair, unit), weight(2 * pair + 1, unit)])
        }))
    }

    #[inline(always)]
    fn add_products(&self, inputs: &Lanes, units: &mut [i32; LANES]) {
        for (pair, weights) in inputs.chunks_exact(2).zip(&self.0) {
            for (unit, weight) in units.iter_mut().zip(weights) {
                let products = [0, 1].map(|input| i32::from(pair[input]) * i32::from(weight[input]));
                *unit = unit.wrapping_add(products[0]).wrapping_add(products[1]);
            }
        }
    }
}

/// What an instruction set has to provide.
pub(crate) trait NetKernel: Cpu {
    /// The sums of the first `N` groups of each slot's embedding. An embedding has `groups` of them.
    fn sum_rows<const N: usize>(self, rows: &[Twins], groups: usize, slots: &[u32]) -> [TwinSums; N];
    /// The sum of some embeddings, each times a value in 1024ths.
    fn weigh_rows(self, rows: &[Group], features: &[(u16, i16)]) -> Group;
    /// Adds the weighted inputs to the units.
    fn add_products(self, inputs: &Group, tiles: &[Tile; 2], units: &mut [i32; LANES]);
    /// `bias` plus the weighted inputs, shifted by `WEIGHT_BITS` and saturated.
    fn affine(self, inputs: &[Lanes], tiles: &[Tile], bias: &[i32; LANES]) -> Lanes;
    /// The products, rounded to the nearest by `SHIFT` bits and saturated.
    fn multiply<const SHIFT: i32>(self, one: &Lanes, other: &Lanes) -> Lanes;
    /// The dot product.
    fn dot(self, one: &[Lanes], other: &[Lanes]) -> i32;
}

impl NetKernel for Portable {
    #[inline(always)]
    fn sum_rows<const N: usize>(self, rows: &[Twins], groups: usize, slots: &[u32]) -> [TwinSums; N] {
        let mut sums = [TwinSums::default(); N];
        for &slot in slots {
            for (sums, twins) in sums.iter_mut().zip(&rows[slot as usize * groups..][..N]) {
                for (lane, &twin) in twins.iter().enumerate() {
                    sums[0][lane] = sums[0][lane].wrapping_add(twin);
                    sums[1][lane] = sums[1][lane].wrapping_add(twin >> 8);
                }
            }
        }
        sums
    }

    #[inline(always)]
    fn weigh_rows(self, rows: &[Group], features: &[(u16, i16)]) -> Group {
        let mut sums = [512i32; GROUP];
        for &(row, value) in features {
            for (sum, &number) in sums.iter_mut().zip(&rows[usize::from(row)]) {
                *sum = sum.wrapping_add(i32::from(number) * i32::from(value));
            }
        }
        sums.map(|sum| saturate(sum >> 10))
    }

    #[inline(always)]
    fn add_products(self, inputs: &Group, tiles: &[Tile; 2], units: &mut [i32; LANES]) {
        inputs.as_chunks().0.iter().zip(tiles).for_each(|(inputs, tile)| tile.add_products(inputs, units));
    }

    #[inline(always)]
    fn affine(self, inputs: &[Lanes], tiles: &[Tile], bias: &[i32; LANES]) -> Lanes {
        let mut units = *bias;
        inputs.iter().zip(tiles).for_each(|(inputs, tile)| tile.add_products(inputs, &mut units));
        units.map(|unit| saturate(unit >> WEIGHT_BITS))
    }

    #[inline(always)]
    fn multiply<const SHIFT: i32>(self, one: &Lanes, other: &Lanes) -> Lanes {
        let half = 1 << (SHIFT - 1);
        std::array::from_fn(|lane| saturate((i32::from(one[lane]) * i32::from(other[lane]) + half) >> SHIFT))
    }

    #[inline(always)]
    fn dot(self, one: &[Lanes], other: &[Lanes]) -> i32 {
        let pairs = one.as_flattened().iter().zip(other.as_flattened());
        pairs.fold(0, |sum: i32, (&one, &other)| sum.wrapping_add(i32::from(one) * i32::from(other)))
    }
}
