//! One table of embeddings, laid out for summing.

use super::kernel::{GROUP, Group, Packed, add, beyond, pack, saturate};
use crate::{AlignedNumbers, Extracted};
use std::ops::Range;

/// A feature's value of 1, in the fixed point that weights are multiplied by.
pub(crate) const FEATURE_ONE: i32 = 1024;

#[inline(always)]
pub(crate) fn fixed_value(value: f32) -> i32 {
    (value * FEATURE_ONE as f32 + 0.5f32.copysign(value)) as i32
}

/// An embedding for each of the game's slots.
pub(super) struct Embeddings {
    numbers: AlignedNumbers,
    /// The groups of an embedding.
    pub(super) groups: usize,
}

impl Embeddings {
    /// `row_of` gives each slot's row; a slot whose row does not exist is all zeros.
    pub(super) fn new(by_row: &[i8], width: usize, row_of: &[u32]) -> Embeddings {
        let mut numbers = AlignedNumbers::zeros(row_of.len() * width / 2);
        let groups = width / GROUP;
        let rows = by_row.len() / width;
        let zeros = [0; GROUP];
        let by_row = by_row.as_chunks().0;
        let by_slot = numbers.as_chunks_mut().0;
        let slots = row_of.len();
        let mut slot = 0;
        while slot < slots {
            let row = row_of[slot] as usize;
            let mut group = 0;
            while group < groups {
                by_slot[slot * groups + group] = pack(if row < rows {
                    &by_row[row * groups + group]
                } else {
                    &zeros
                });
                group += 1;
            }
            slot += 1;
        }
        Embeddings { numbers, groups }
    }

    #[inline(always)]
    pub(super) fn packed(&self) -> &[Packed] {
        self.numbers.as_chunks().0
    }

    /// One group of the accumulator of a position whose features have values. Its rows count as slots.
    #[inline(always)]
    pub(super) fn weigh(&self, group: usize, features: &Extracted, places: Range<usize>) -> Group {
        let table = self.packed();
        let mut sums = [[FEATURE_ONE / 2; GROUP / 2]; 2];
        for (&slot, &value) in features.rows[places.clone()]
            .iter()
            .zip(&features.values[places])
        {
            let value = fixed_value(value);
            for (lane, &pair) in table[slot as usize * self.groups + group]
                .iter()
                .enumerate()
            {
                sums[0][lane] =
                    sums[0][lane].wrapping_add(i32::from((pair & 255) - 128).wrapping_mul(value));
                sums[1][lane] =
                    sums[1][lane].wrapping_add(i32::from(pair >> 8).wrapping_mul(value));
            }
        }
        std::array::from_fn(|lane| saturate(sums.as_flattened()[lane] >> FEATURE_ONE.ilog2()))
    }

    /// The same, with a ReLU in each region. It adds up the regions that are `wanted`.
    pub(super) fn pool<F: Fn(u16) -> bool>(
        &self,
        group: usize,
        features: &Extracted,
        wanted: F,
    ) -> Group {
        let region = |place: usize| features.regions.get(place).copied().unwrap_or(0);
        let mut pooled = Group::default();
        let mut start = 0;
        for end in 1..=features.rows.len() {
            if end == features.rows.len() || region(end) != region(start) {
                if wanted(region(start)) {
                    pooled = add(pooled, &beyond(self.weigh(group, features, start..end), 0));
                }
                start = end;
            }
        }
        pooled
    }

    /// The sum of what each district has beyond the threshold.
    pub(super) fn pool_districts(
        &self,
        group: usize,
        features: &Extracted,
        threshold: i16,
    ) -> Group {
        let last = features
            .regions
            .iter()
            .max()
            .map_or(0, |region| region / Extracted::DISTRICT);
        (1..=last).fold(Group::default(), |total, district| {
            let sum = self.pool(group, features, |region| {
                region / Extracted::DISTRICT == district
            });
            add(total, &beyond(sum, threshold))
        })
    }
}
