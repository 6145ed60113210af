//! The net's inner loops: their layout, and their portable form. All sums wrap, so twins agree exactly.

use super::plan::WEIGHT_BITS;
use crate::platform::cpu::Cpu;

/// Numbers of an embedding that are handled at once.
pub(crate) const GROUP: usize = 32;
/// Numbers of the later layers that are handled at once.
pub(crate) const LANES: usize = 16;

/// A part of an accumulator.
pub(crate) type Group = [i16; GROUP];
pub(crate) type Lanes = [i16; LANES];
/// Units of a dense layer, before they are shifted.
pub(crate) type Sums = [i32; LANES];

/// A group of an embedding. Each number has one of the second half in its high byte, and one of the first, plus
/// 128, in its low byte. Adding these as they are is twice as quick as widening each byte first.
pub(super) type Packed = [i16; GROUP / 2];
/// The sums of some packed groups, and those of their high bytes.
pub(super) type PackedSums = [Packed; 2];

#[inline(always)]
pub(super) fn pack(group: &[i8; GROUP]) -> Packed {
    let mut packed = [0; GROUP / 2];
    let mut lane = 0;
    while lane < GROUP / 2 {
        packed[lane] = (group[GROUP / 2 + lane] as i16) << 8 | (group[lane] as u8 ^ 128) as i16;
        lane += 1;
    }
    packed
}

/// `start` plus the `count` groups that are in `sums`.
#[inline(always)]
pub(super) fn unpack(mut start: Group, sums: &PackedSums, count: usize) -> Group {
    let (first, second) = start.split_at_mut(GROUP / 2);
    for lane in 0..GROUP / 2 {
        let low = sums[0][lane]
            .wrapping_sub(sums[1][lane] << 8)
            .wrapping_sub((count as i16) << 7);
        first[lane] = first[lane].wrapping_add(low);
        second[lane] = second[lane].wrapping_add(sums[1][lane]);
    }
    start
}

#[inline(always)]
pub(crate) fn add(mut one: Group, other: &Group) -> Group {
    one.iter_mut()
        .zip(other)
        .for_each(|(one, &other)| *one = one.wrapping_add(other));
    one
}

/// What each number has beyond the threshold, or 0.
#[inline(always)]
pub(super) fn beyond(mut numbers: Group, threshold: i16) -> Group {
    for number in &mut numbers {
        *number = (*number).max(threshold).wrapping_sub(threshold);
    }
    numbers
}

#[inline(always)]
pub(super) fn saturate(number: i32) -> i16 {
    number.clamp(i16::MIN.into(), i16::MAX.into()) as i16
}

/// The weights from two inputs to `LANES` units: by unit, and then input.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Pair(pub(super) [[i16; 2]; LANES]);

impl Pair {
    /// A part of a matrix that has a line of `units` weights for each input.
    fn new(weights: &[i16], units: usize, input: usize, first_unit: usize) -> Pair {
        Pair(std::array::from_fn(|unit| {
            [input, input + 1].map(|input| weights[input * units + first_unit + unit])
        }))
    }

    #[inline(always)]
    fn add_products(&self, inputs: &[i16; 2], units: &mut Sums) {
        for (unit, weight) in units.iter_mut().zip(&self.0) {
            let products = [0, 1].map(|input| i32::from(inputs[input]) * i32::from(weight[input]));
            *unit = unit.wrapping_add(products[0]).wrapping_add(products[1]);
        }
    }
}

/// The weights from `LANES` inputs to as many units.
pub(crate) struct Tile(pub(super) [Pair; LANES / 2]);

impl Tile {
    pub(super) fn new(
        weights: &[i16],
        units: usize,
        first_input: usize,
        first_unit: usize,
    ) -> Tile {
        Tile(std::array::from_fn(|pair| {
            Pair::new(weights, units, first_input + 2 * pair, first_unit)
        }))
    }
}

/// The weights from all inputs to `B` times `LANES` units, by pair of inputs, so that a pair of zeros can be skipped.
pub(crate) struct Matrix<const B: usize> {
    pub(super) pairs: Vec<[Pair; B]>,
    pub(super) bias: [Sums; B],
    #[cfg(target_arch = "aarch64")]
    pub(super) bytes: Option<super::neon::Bytes<B>>,
}

impl<const B: usize> Matrix<B> {
    pub(super) fn new(weights: &[i16], bias: &[i32], first_unit: usize) -> Matrix<B> {
        let first = |block: usize| first_unit + block * LANES;
        let pair = |input: usize| {
            std::array::from_fn(|block| Pair::new(weights, bias.len(), input, first(block)))
        };
        let pairs: Vec<[Pair; B]> = (0..weights.len() / bias.len())
            .step_by(2)
            .map(pair)
            .collect();
        let bias =
            std::array::from_fn(|block| std::array::from_fn(|unit| bias[first(block) + unit]));
        Matrix {
            #[cfg(target_arch = "aarch64")]
            bytes: super::neon::Bytes::new(&pairs, bias),
            pairs,
            bias,
        }
    }
}

/// What an instruction set may do faster. The defaults are the portable twins.
pub(crate) trait NetKernel: Cpu {
    /// The sums of the first `N` groups of each slot's embedding. An embedding has `groups` of them.
    #[inline(always)]
    fn sum_rows<const N: usize>(
        self,
        rows: &[Packed],
        groups: usize,
        slots: &[u32],
    ) -> [PackedSums; N] {
        let mut sums = [PackedSums::default(); N];
        for &slot in slots {
            for (sums, packed) in sums.iter_mut().zip(&rows[slot as usize * groups..][..N]) {
                for (lane, &pair) in packed.iter().enumerate() {
                    sums[0][lane] = sums[0][lane].wrapping_add(pair);
                    sums[1][lane] = sums[1][lane].wrapping_add(pair >> 8);
                }
            }
        }
        sums
    }

    /// The sum of some embeddings, each times a value in 1024ths.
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

    /// ReLU of `start` plus the `count` groups that are in `sums`.
    #[inline(always)]
    fn activate(self, start: &Group, sums: &PackedSums, count: usize) -> Group {
        unpack(*start, sums, count).map(|number| number.max(0))
    }

    /// The bias plus the weighted inputs, which are not negative.
    #[inline(always)]
    fn products<const B: usize>(self, inputs: &[Group], matrix: &Matrix<B>) -> [Sums; B] {
        let mut units = matrix.bias;
        for (inputs, pairs) in inputs
            .as_flattened()
            .as_chunks()
            .0
            .iter()
            .zip(&matrix.pairs)
        {
            if *inputs != [0; 2] {
                units
                    .iter_mut()
                    .zip(pairs)
                    .for_each(|(units, pair)| pair.add_products(inputs, units));
            }
        }
        units
    }

    /// `bias` plus the weighted inputs, shifted by `WEIGHT_BITS` and saturated.
    #[inline(always)]
    fn affine(self, inputs: &[Lanes], tiles: &[Tile], bias: &Sums) -> Lanes {
        let mut units = *bias;
        for (inputs, tile) in inputs.iter().zip(tiles) {
            inputs
                .as_chunks()
                .0
                .iter()
                .zip(&tile.0)
                .for_each(|(inputs, pair)| pair.add_products(inputs, &mut units));
        }
        units.map(|unit| saturate(unit >> WEIGHT_BITS))
    }

    /// The products, rounded to the nearest by `SHIFT` bits and saturated.
    #[inline(always)]
    fn multiply<const SHIFT: i32>(self, one: &Lanes, other: &Lanes) -> Lanes {
        let half = 1 << (SHIFT - 1);
        std::array::from_fn(|lane| {
            saturate((i32::from(one[lane]) * i32::from(other[lane]) + half) >> SHIFT)
        })
    }

    /// The dot product.
    #[inline(always)]
    fn dot(self, one: &[Lanes], other: &[Lanes]) -> i32 {
        let pairs = one.as_flattened().iter().zip(other.as_flattened());
        pairs.fold(0, |sum: i32, (&one, &other)| {
            sum.wrapping_add(i32::from(one) * i32::from(other))
        })
    }
}

#[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
impl NetKernel for crate::platform::cpu::Portable {}
