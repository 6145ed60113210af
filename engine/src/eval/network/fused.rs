//! Embeddings, ReLU, a dense layer, ReLU and the value in one pass, which keeps the accumulator in registers and the
//! hidden units in 32 bits. Any net whose operations are those gets it.

use super::embeddings::Embeddings;
use super::kernel::{GROUP, Group, LANES, Matrix, NetKernel, Sums, add};
use super::layers::MAX_EMBEDDING;
use super::plan::{Affine, By, Moment, Op, Plan, SCORE_SHIFT};
use super::tensors::Network;

const RELU: Op = Op::Clamp {
    low: 0,
    high: i32::MAX,
};

/// The tensors and integers of the operations that are fused.
#[derive(Clone, Copy)]
pub(super) struct Fusion {
    pub(super) embeddings: usize,
    sum_bias: usize,
    sum_shift: u32,
    dense: Affine,
    output_weights: usize,
    output_bias: usize,
    factor: i32,
}

impl Fusion {
    /// `None` if the plan has other operations, several tables of embeddings, or weights that change within a stage.
    pub(super) fn of(plan: &Plan) -> Option<Fusion> {
        let [
            Op::Embed {
                embeddings,
                bias: sum_bias,
                shift: sum_shift,
                pooled: false,
            },
            RELU,
            Op::Dense(dense),
            RELU,
            Op::Dot {
                weights: output_weights,
            },
            Op::Score {
                bias: output_bias,
                factor,
            },
        ] = plan.ops[..]
        else {
            return None;
        };
        let is_by_stage = plan.tensors.iter().all(|spec| spec.by != By::Ply);
        (is_by_stage && plan.tensors[embeddings].by == By::Shared).then_some(Fusion {
            embeddings,
            sum_bias,
            sum_shift,
            dense,
            output_weights,
            output_bias,
            factor,
        })
    }
}

/// Some of the hidden units.
struct Units<const B: usize> {
    matrix: Matrix<B>,
    output_weights: [Sums; B],
}

impl<const B: usize> Units<B> {
    fn new(weights: &[i16], bias: &[i32], output_weights: &[i32], first: usize) -> Units<B> {
        Units {
            matrix: Matrix::new(weights, bias, first),
            output_weights: std::array::from_fn(|block| {
                output_weights[first..].as_chunks().0[block]
            }),
        }
    }
}

/// One stage's layers.
///
/// The accumulator is not shifted left, as `Op::Embed` has it. The hidden bias is shifted right in its place, and the
/// hidden units by that much less, which gives the same integers.
pub(super) struct Fused {
    sum_bias: Vec<Group>,
    sum_limit: Group,
    /// As many units at a time as the registers hold, and then the rest.
    units: Vec<Units<2>>,
    last_units: Option<Units<1>>,
    unit_shift: u32,
    unit_limit: i32,
    factor: i64,
    output_bias: i32,
}

impl Fused {
    pub(super) fn new(network: &Network, fusion: Fusion, stage: usize) -> Fused {
        let place = |tensor: usize| network.place(tensor, Moment { stage, ply: 0 });
        let shorts = |tensor: usize| &network.tensors()[tensor].shorts()[place(tensor)];
        let words = |tensor: usize, shift: u32| -> Vec<i32> {
            place(tensor)
                .map(|index| network.tensors()[tensor].get(index) >> shift)
                .collect()
        };
        let weights = shorts(fusion.dense.weights);
        let bias = words(fusion.dense.bias, fusion.sum_shift);
        let output_weights = words(fusion.output_weights, 0);
        let hidden = bias.len();
        Fused {
            sum_bias: shorts(fusion.sum_bias).as_chunks().0.to_vec(),
            sum_limit: [i16::MAX >> fusion.sum_shift; GROUP],
            units: (0..hidden / (2 * LANES))
                .map(|index| Units::new(weights, &bias, &output_weights, index * 2 * LANES))
                .collect(),
            last_units: (hidden / LANES % 2 == 1)
                .then(|| Units::new(weights, &bias, &output_weights, hidden - LANES)),
            unit_shift: fusion.dense.shift - fusion.sum_shift,
            unit_limit: fusion.dense.limit,
            factor: fusion.factor.into(),
            output_bias: words(fusion.output_bias, 0)[0],
        }
    }

    #[inline(always)]
    pub(super) fn score<K: NetKernel>(
        &self,
        kernel: K,
        embeddings: &Embeddings,
        slots: &[u32],
    ) -> i32 {
        let rows = embeddings.packed();
        let groups = embeddings.groups;
        let mut inputs = [Group::default(); MAX_EMBEDDING / GROUP];
        let mut group = 0;
        // Two groups are one cache line of each embedding.
        while group + 2 <= groups {
            let sums = kernel.sum_rows::<2>(&rows[group..], groups, slots);
            for (group, sums) in (group..).zip(&sums) {
                let active = kernel.activate(&self.sum_bias[group], sums, slots.len());
                inputs[group] = self.limited(active);
            }
            group += 2;
        }
        if group < groups {
            let [sums] = kernel.sum_rows(&rows[group..], groups, slots);
            let active = kernel.activate(&self.sum_bias[group], &sums, slots.len());
            inputs[group] = self.limited(active);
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
        let mut inputs = [Group::default(); MAX_EMBEDDING / GROUP];
        for (group, (bias, sums)) in self.sum_bias.iter().zip(accumulator).enumerate() {
            let [more] = kernel.sum_rows(&embeddings.packed()[group..], embeddings.groups, slots);
            let active = kernel.activate(&add(*bias, sums), &more, slots.len());
            inputs[group] = self.limited(active);
        }
        self.output(kernel, &inputs[..embeddings.groups])
    }

    #[inline(always)]
    fn limited(&self, mut sums: Group) -> Group {
        for (sum, &limit) in sums.iter_mut().zip(&self.sum_limit) {
            *sum = (*sum).min(limit);
        }
        sums
    }

    #[inline(always)]
    fn output<K: NetKernel>(&self, kernel: K, inputs: &[Group]) -> i32 {
        let mut total = 0;
        for units in &self.units {
            total += self.total_of(kernel, units, inputs);
        }
        if let Some(ref units) = self.last_units {
            total += self.total_of(kernel, units, inputs);
        }
        (((total * self.factor) >> SCORE_SHIFT) as i32).wrapping_add(self.output_bias)
    }

    #[inline(always)]
    fn total_of<K: NetKernel, const B: usize>(
        &self,
        kernel: K,
        units: &Units<B>,
        inputs: &[Group],
    ) -> i64 {
        let sums = kernel.products(inputs, &units.matrix);
        let weights = units.output_weights.as_flattened();
        let mut total = 0i64;
        for (&weight, &sum) in weights.iter().zip(sums.as_flattened()) {
            let unit = (sum.max(0) >> self.unit_shift).min(self.unit_limit);
            total = total.wrapping_add(i64::from(unit) * i64::from(weight));
        }
        total
    }
}
