//! The net's inner loops: their layout, and their portable form. All sums wrap, so twins agree exactly.

use super::{Net, NetStage};
use crate::platform::cpu::{Cpu, Portable};

/// Inputs handled at once.
pub(super) const GROUP: usize = 32;
/// Hidden units handled at once.
pub(super) const UNITS: usize = 16;

type Hidden = [[i32; UNITS]; Net::MAX_HIDDEN / UNITS];

/// A group of a row. Each number has one of the second half in its high byte, and one of the first, plus 128,
/// in its low byte. Adding these as they are is twice as quick as widening each byte first.
pub(super) type Twins = [i16; GROUP / 2];
/// The sums of some twins, and those of their high bytes.
pub(super) type TwinSums = [Twins; 2];

pub(super) fn twins(group: &[i8; GROUP]) -> Twins {
    std::array::from_fn(|lane| 256 * i16::from(group[GROUP / 2 + lane]) + (i16::from(group[lane]) + 128))
}

/// `bias` plus the `count` groups that are in `sums`, with what is negative raised to 0.
#[inline(always)]
pub(super) fn activate(mut bias: [i16; GROUP], sums: &TwinSums, count: usize) -> [i16; GROUP] {
    let (first, second) = bias.split_at_mut(GROUP / 2);
    for lane in 0..GROUP / 2 {
        let low = sums[0][lane].wrapping_sub(sums[1][lane] << 8).wrapping_sub((count as i16) << 7);
        first[lane] = first[lane].wrapping_add(low).max(0);
        second[lane] = second[lane].wrapping_add(sums[1][lane]).max(0);
    }
    bias
}

/// The weights from a group of inputs to `UNITS` hidden units: by pair of inputs, unit, and input.
#[repr(align(64))]
pub(crate) struct Tile(pub(super) [[[i16; 2]; UNITS]; GROUP / 2]);

pub(crate) trait NetKernel: Cpu {
    /// The sums of the first `N` groups of each slot's row. A row has `groups` of them.
    fn sum_rows<const N: usize>(self, rows: &[Twins], groups: usize, slots: &[u32]) -> [TwinSums; N];
    /// The sum of some rows, each times a value in 1024ths.
    fn weigh_rows(self, rows: &[[i16; GROUP]], features: &[(u16, i16)]) -> [i16; GROUP];
    /// Adds the weighted inputs to the units.
    fn multiply(self, inputs: &[i16; GROUP], tile: &Tile, units: &mut [i32; UNITS]);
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
    fn weigh_rows(self, rows: &[[i16; GROUP]], features: &[(u16, i16)]) -> [i16; GROUP] {
        let mut sums = [512i32; GROUP];
        for &(row, value) in features {
            for (sum, &number) in sums.iter_mut().zip(&rows[usize::from(row)]) {
                *sum = sum.wrapping_add(i32::from(number) * i32::from(value));
            }
        }
        sums.map(|sum| (sum >> 10).clamp(i16::MIN.into(), i16::MAX.into()) as i16)
    }

    #[inline(always)]
    fn multiply(self, inputs: &[i16; GROUP], tile: &Tile, units: &mut [i32; UNITS]) {
        for (pair, weights) in inputs.chunks_exact(2).zip(&tile.0) {
            for (unit, weight) in units.iter_mut().zip(weights) {
                let products = [0, 1].map(|input| i32::from(pair[input]) * i32::from(weight[input]));
                *unit = unit.wrapping_add(products[0]).wrapping_add(products[1]);
            }
        }
    }
}

/// One stage's layers.
pub(super) struct Head {
    pub(super) sum_bias: Vec<[i16; GROUP]>,
    pub(super) hidden_bias: Hidden,
    /// For each group of inputs, its tiles.
    tiles: Vec<Vec<Tile>>,
    output_weights: Vec<[i32; UNITS]>,
    output_bias: i32,
}

impl Head {
    pub(super) fn new(stage: &NetStage, hidden: usize) -> Head {
        let tile = |group: usize, first_unit: usize| {
            let weight =
                |input: usize, unit: usize| stage.hidden_weights[(group * GROUP + input) * hidden + first_unit + unit];
            Tile(std::array::from_fn(|pair| {
                std::array::from_fn(|unit| [weight(2 * pair, unit), weight(2 * pair + 1, unit)])
            }))
        };
        let sum_bias = stage.sum_bias.as_chunks().0.to_vec();
        let tiles = (0..sum_bias.len())
            .map(|group| (0..hidden).step_by(UNITS).map(|unit| tile(group, unit)).collect())
            .collect();
        let mut hidden_bias = Hidden::default();
        hidden_bias.as_flattened_mut()[..hidden].copy_from_slice(&stage.hidden_bias);
        let output_weights = stage.output_weights.as_chunks().0.to_vec();
        Head { sum_bias, hidden_bias, tiles, output_weights, output_bias: stage.output_bias }
    }

    #[inline(always)]
    pub(super) fn feed<K: NetKernel>(&self, kernel: K, group: usize, inputs: &[i16; GROUP], hidden: &mut Hidden) {
        for (tile, units) in self.tiles[group].iter().zip(hidden) {
            kernel.multiply(inputs, tile, units);
        }
    }

    #[inline(always)]
    pub(super) fn output(&self, hidden: &Hidden) -> i32 {
        let mut sum = 0i64;
        for (weights, units) in self.output_weights.iter().zip(hidden) {
            for (&weight, &unit) in weights.iter().zip(units) {
                sum += i64::from(unit.max(0) >> Net::HIDDEN_SHIFT) * i64::from(weight);
            }
        }
        ((sum >> Net::OUTPUT_SHIFT) as i32).wrapping_add(self.output_bias)
    }
}
