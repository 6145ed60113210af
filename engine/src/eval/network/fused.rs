//! The layers of a [`Net`] in one pass, which keeps the accumulator in registers and the hidden units in 32 bits.

use super::classic::{Net, NetStage};
use super::embeddings::Embeddings;
use super::kernel::{GROUP, Group, LANES, NetKernel, Tile, add, untwin};

type Hidden = [[i32; LANES]; Net::MAX_HIDDEN / LANES];

#[inline(always)]
fn relu(mut group: Group) -> Group {
    group.iter_mut().for_each(|number| *number = (*number).max(0));
    group
}

/// One stage's layers.
pub(super) struct Fused {
    sum_bias: Vec<Group>,
    hidden_bias: Hidden,
    /// For each group of inputs, its tiles.
    tiles: Vec<Vec<[Tile; 2]>>,
    output_weights: Vec<[i32; LANES]>,
    output_bias: i32,
}

impl Fused {
    pub(super) fn new(stage: &NetStage, hidden: usize) -> Fused {
        let tile = |group: usize, first_unit: usize| {
            [0, LANES].map(|half| Tile::new(&stage.hidden_weights, hidden, group * GROUP + half, first_unit))
        };
        let sum_bias = stage.sum_bias.as_chunks().0.to_vec();
        let tiles = (0..sum_bias.len())
            .map(|group| (0..hidden).step_by(LANES).map(|unit| tile(group, unit)).collect())
            .collect();
        let mut hidden_bias = Hidden::default();
        hidden_bias.as_flattened_mut()[..hidden].copy_from_slice(&stage.hidden_bias);
        let output_weights = stage.output_weights.as_chunks().0.to_vec();
        Fused { sum_bias, hidden_bias, tiles, output_weights, output_bias: stage.output_bias }
    }

    #[inline(always)]
    pub(super) fn score<K: NetKernel>(&self, kernel: K, embeddings: &Embeddings, slots: &[u32]) -> i32 {
        let (rows, groups) = (embeddings.twins(), embeddings.groups);
        let mut hidden = self.hidden_bias;
        let mut group = 0;
        // Two groups are one cache line of each embedding.
        while group + 2 <= groups {
            let sums = kernel.sum_rows::<2>(&rows[group..], groups, slots);
            for (group, sums) in (group..).zip(&sums) {
                self.feed(kernel, group, &relu(untwin(self.sum_bias[group], sums, slots.len())), &mut hidden);
            }
            group += 2;
        }
        if group < groups {
            let [sums] = kernel.sum_rows(&rows[group..], groups, slots);
            self.feed(kernel, group, &relu(untwin(self.sum_bias[group], &sums, slots.len())), &mut hidden);
        }
        self.output(&hidden)
    }

    #[inline(always)]
    pub(super) fn score_onto<K: NetKernel>(
        &self,
        kernel: K,
        embeddings: &Embeddings,
        accumulator: &[Group],
        slots: &[u32],
    ) -> i32 {
        let mut hidden = self.hidden_bias;
        for (group, (bias, sums)) in self.sum_bias.iter().zip(accumulator).enumerate() {
            let [more] = kernel.sum_rows(&embeddings.twins()[group..], embeddings.groups, slots);
            self.feed(kernel, group, &relu(untwin(add(*bias, sums), &more, slots.len())), &mut hidden);
        }
        self.output(&hidden)
    }

    #[inline(always)]
    fn feed<K: NetKernel>(&self, kernel: K, group: usize, inputs: &Group, hidden: &mut Hidden) {
        for (tile, units) in self.tiles[group].iter().zip(hidden) {
            kernel.add_products(inputs, tile, units);
        }
    }

    #[inline(always)]
    fn output(&self, hidden: &Hidden) -> i32 {
        let mut sum = 0i64;
        for (weights, units) in self.output_weights.iter().zip(hidden) {
            for (&weight, &unit) in weights.iter().zip(units) {
                sum += i64::from(unit.max(0) >> Net::HIDDEN_SHIFT) * i64::from(weight);
            }
        }
        ((sum >> Net::OUTPUT_SHIFT) as i32).wrapping_add(self.output_bias)
    }
}
