//! The layers of a [`Net`] in one pass, which keeps the accumulator in registers and the hidden units in 32 bits.

use super::classic::{Net, NetStage};
use super::embeddings::Embeddings;
use super::kernel::{GROUP, Group, LANES, Matrix, NetKernel, Sums, add};

/// Some of the hidden units.
struct Units<const B: usize> {
    matrix: Matrix<B>,
    output_weights: [Sums; B],
}

impl<const B: usize> Units<B> {
    fn new(stage: &NetStage, first: usize) -> Units<B> {
        Units {
            matrix: Matrix::new(&stage.hidden_weights, &stage.hidden_bias, first),
            output_weights: std::array::from_fn(|block| {
                stage.output_weights[first..].as_chunks().0[block]
            }),
        }
    }

    #[inline(always)]
    fn output<K: NetKernel>(&self, kernel: K, inputs: &[Group]) -> i64 {
        let (units, mut sum) = (kernel.products(inputs, &self.matrix), 0);
        for (&weight, &unit) in self
            .output_weights
            .as_flattened()
            .iter()
            .zip(units.as_flattened())
        {
            sum += i64::from(unit.max(0) >> Net::HIDDEN_SHIFT) * i64::from(weight);
        }
        sum
    }
}

/// One stage's layers.
pub(super) struct Fused {
    sum_bias: Vec<Group>,
    /// As many units at a time as the registers hold, and then the rest.
    units: Vec<Units<2>>,
    last_units: Option<Units<1>>,
    output_bias: i32,
}

impl Fused {
    pub(super) fn new(stage: &NetStage, hidden: usize) -> Fused {
        Fused {
            sum_bias: stage.sum_bias.as_chunks().0.to_vec(),
            units: (0..hidden / (2 * LANES))
                .map(|index| Units::new(stage, index * 2 * LANES))
                .collect(),
            last_units: (hidden / LANES % 2 == 1).then(|| Units::new(stage, hidden - LANES)),
            output_bias: stage.output_bias,
        }
    }

    #[inline(always)]
    pub(super) fn score<K: NetKernel>(
        &self,
        kernel: K,
        embeddings: &Embeddings,
        slots: &[u32],
    ) -> i32 {
        let (rows, groups) = (embeddings.twins(), embeddings.groups);
        let mut inputs = [Group::default(); Net::MAX_WIDTH / GROUP];
        let mut group = 0;
        // Two groups are one cache line of each embedding.
        while group + 2 <= groups {
            let sums = kernel.sum_rows::<2>(&rows[group..], groups, slots);
            for (group, sums) in (group..).zip(&sums) {
                inputs[group] = kernel.activate(&self.sum_bias[group], sums, slots.len());
            }
            group += 2;
        }
        if group < groups {
            let [sums] = kernel.sum_rows(&rows[group..], groups, slots);
            inputs[group] = kernel.activate(&self.sum_bias[group], &sums, slots.len());
        }
        self.output(kernel, &inputs[..groups])
    }

    #[inline(always)]
    pub(super) fn score_onto<K: NetKernel>(
        &self,
        kernel: K,
        embeddings: &Embeddings,
        accumulator: &[Group],
        slots: &[u32],
    ) -> i32 {
        let mut inputs = [Group::default(); Net::MAX_WIDTH / GROUP];
        for (group, (bias, sums)) in self.sum_bias.iter().zip(accumulator).enumerate() {
            let [more] = kernel.sum_rows(&embeddings.twins()[group..], embeddings.groups, slots);
            inputs[group] = kernel.activate(&add(*bias, sums), &more, slots.len());
        }
        self.output(kernel, &inputs[..embeddings.groups])
    }

    #[inline(always)]
    fn output<K: NetKernel>(&self, kernel: K, inputs: &[Group]) -> i32 {
        let mut sum = 0;
        for units in &self.units {
            sum += units.output(kernel, inputs);
        }
        if let Some(ref units) = self.last_units {
            sum += units.output(kernel, inputs);
        }
        ((sum >> Net::OUTPUT_SHIFT) as i32).wrapping_add(self.output_bias)
    }
}
