//! The forward and the backward pass of each operation, in floating point. A matrix has a line for each sample.

use super::parameters::Places;
use super::pool::Pool;
use evalsmith_engine::network::{ACTIVATION_BITS, Affine, Op, Plan};
use evalsmith_engine::vectorised;
use ndarray::linalg::general_mat_mul;
use ndarray::{ArrayView2, ArrayViewMut2};
use std::slice::{ChunksExact, ChunksExactMut};

/// Every width is a multiple of this.
pub(super) const LANES: usize = 16;

/// A vector of each sample, and the gradient of the loss in it.
#[derive(Clone, Default)]
pub(super) struct Activations {
    pub(super) width: usize,
    pub(super) values: Vec<f32>,
    pub(super) gradients: Vec<f32>,
}

impl Activations {
    fn new(width: usize) -> Activations {
        Activations {
            width,
            ..Activations::default()
        }
    }

    #[inline(always)]
    fn lines(&self) -> ChunksExact<'_, f32> {
        self.values.chunks_exact(self.width)
    }

    #[inline(always)]
    fn lines_mut(&mut self) -> ChunksExactMut<'_, f32> {
        self.values.chunks_exact_mut(self.width)
    }

    #[inline(always)]
    fn gradient_lines(&self) -> ChunksExact<'_, f32> {
        self.gradients.chunks_exact(self.width)
    }

    /// Each sample's values, and the place for their gradients.
    #[inline(always)]
    fn both(&mut self) -> impl Iterator<Item = (&[f32], &mut [f32])> {
        self.values
            .chunks_exact(self.width)
            .zip(self.gradients.chunks_exact_mut(self.width))
    }
}

/// The numbers of one pass over samples that share their moment.
pub(super) struct Pass {
    /// One copy of each tensor, by [`Places`].
    pub(super) parameters: Vec<f32>,
    /// After `backward`, the gradient in those.
    pub(super) gradient: Vec<f32>,
    /// The sums of each tensor of embeddings. The caller fills in their values.
    pub(super) accumulators: Vec<Activations>,
    /// For each of those that is pooled, the sums of its regions.
    pub(super) pools: Vec<Option<Pool>>,
    /// What the layer `districts` appends, if there is one. A pool fills in its values.
    pub(super) districts: Activations,
    /// The place among the embeddings of those that the policy head reads.
    pub(super) read_by_policy: Option<usize>,
    /// The vector at the start, and after each operation that changes it.
    vectors: Vec<Activations>,
    /// The policy head's context, if there is one. The caller fills in its gradients.
    pub(super) context: Activations,
    /// The value head's output. The caller fills in its gradients.
    pub(super) output: Activations,
}

fn changes_vector(op: Op) -> bool {
    !matches!(op, Op::Dot { .. } | Op::Policy { .. } | Op::Score { .. })
}

impl Pass {
    pub(super) fn new(plan: &Plan, places: &Places) -> Pass {
        let (mut vectors, mut context) = (vec![Activations::new(0)], Activations::new(0));
        for &op in &plan.ops {
            if changes_vector(op) {
                vectors.push(Activations::new(
                    plan.width_after(op, vectors[vectors.len() - 1].width),
                ));
            } else if let Op::Policy {
                context: affine, ..
            } = op
            {
                context.width = plan.tensors[affine.bias].width();
            }
        }
        Pass {
            parameters: Vec::new(),
            gradient: vec![0.0; places.length],
            accumulators: plan
                .embeddings()
                .map(|tensor| Activations::new(plan.tensors[tensor].width()))
                .collect(),
            pools: plan
                .embeddings()
                .map(|tensor| Pool::new(plan, tensor))
                .collect(),
            districts: Activations::new(
                plan.districts()
                    .map_or(0, |(tensor, _)| plan.tensors[tensor].width()),
            ),
            read_by_policy: plan
                .embeddings()
                .position(|tensor| plan.read_by_policy() == Some(tensor)),
            vectors,
            context,
            output: Activations::new(1),
        }
    }

    /// After `backward`, the gradients in the sums of one tensor of embeddings: by sample, or by region if it is pooled.
    pub(super) fn sum_gradients(&mut self, index: usize) -> &mut Vec<f32> {
        match &mut self.pools[index] {
            Some(pool) => &mut pool.regions,
            None => &mut self.accumulators[index].gradients,
        }
    }

    /// Makes room for so many samples.
    pub(super) fn resize(&mut self, samples: usize) {
        for matrix in self
            .accumulators
            .iter_mut()
            .chain(&mut self.vectors)
            .chain([&mut self.districts, &mut self.context, &mut self.output])
        {
            matrix.values.resize(samples * matrix.width, 0.0);
            matrix.gradients.resize(samples * matrix.width, 0.0);
        }
    }
}

fn matrix(values: &[f32], columns: usize) -> ArrayView2<'_, f32> {
    ArrayView2::from_shape((values.len() / columns, columns), values)
        .expect("the values fill whole lines")
}

fn matrix_mut(values: &mut [f32], columns: usize) -> ArrayViewMut2<'_, f32> {
    ArrayViewMut2::from_shape((values.len() / columns, columns), values)
        .expect("the values fill whole lines")
}

/// Sets each of `out` from the numbers at its place in two others.
#[inline(always)]
fn combine(out: &mut [f32], one: &[f32], other: &[f32], function: impl Fn(f32, f32, f32) -> f32) {
    for (out, (&one, &other)) in out.iter_mut().zip(one.iter().zip(other)) {
        *out = function(*out, one, other);
    }
}

/// Lines are short, so whole vectors are quicker than a loop that is ready for any length.
#[inline(always)]
pub(super) fn add_scaled(sums: &mut [f32], factor: f32, values: &[f32]) {
    for (sums, values) in sums
        .as_chunks_mut::<LANES>()
        .0
        .iter_mut()
        .zip(values.as_chunks::<LANES>().0)
    {
        let (mut new, values) = (*sums, *values);
        new.iter_mut()
            .zip(&values)
            .for_each(|(sum, value)| *sum += factor * value);
        *sums = new;
    }
}

#[inline(always)]
pub(super) fn dot(one: &[f32], other: &[f32]) -> f32 {
    let mut sums = [0.0; LANES];
    for (one, other) in one
        .as_chunks::<LANES>()
        .0
        .iter()
        .zip(other.as_chunks::<LANES>().0)
    {
        combine(&mut sums, one, other, |sum, one, other| sum + one * other);
    }
    let [sum] = folded(&folded::<2>(&folded::<4>(&folded::<8>(&sums))));
    sum
}

/// The first `N` numbers plus the next `N`.
#[inline(always)]
fn folded<const N: usize>(numbers: &[f32]) -> [f32; N] {
    let mut sums = [0.0; N];
    for lane in 0..N {
        sums[lane] = numbers[lane] + numbers[lane + N];
    }
    sums
}

fn real(number: i32) -> f32 {
    number as f32 / (1 << ACTIVATION_BITS) as f32
}

#[inline(always)]
fn affine_forward(input: &Activations, weights: &[f32], bias: &[f32], out: &mut Activations) {
    let weights = matrix(weights, out.width);
    general_mat_mul(
        1.0,
        &matrix(&input.values, input.width),
        &weights,
        0.0,
        &mut matrix_mut(&mut out.values, out.width),
    );
    for line in out.lines_mut() {
        add_scaled(line, 1.0, bias);
    }
}

/// From the accumulators to the output and the context.
pub(super) fn forward(plan: &Plan, places: &Places, pass: &mut Pass) {
    vectorised(
        #[inline(always)]
        || forward_inline(plan, places, pass),
    );
}

#[inline(always)]
fn forward_inline(plan: &Plan, places: &Places, pass: &mut Pass) {
    let Pass {
        parameters,
        accumulators,
        districts,
        vectors,
        context,
        output,
        ..
    } = pass;
    let tensor = |tensor: usize| &parameters[places.tensors[tensor].clone()];
    let (mut accumulators, mut current) = (accumulators.iter(), 0);
    output.values.fill(0.0);
    for &op in &plan.ops {
        let (earlier, later) = vectors.split_at_mut(current + 1);
        let x = &earlier[current];
        current += usize::from(changes_vector(op));
        match op {
            Op::Embed { bias, .. } => {
                let sums = accumulators
                    .next()
                    .expect("there is an accumulator for each tensor of embeddings");
                for (sample, (y, sums)) in later[0].lines_mut().zip(sums.lines()).enumerate() {
                    let (kept, appended) = y.split_at_mut(x.width);
                    if x.width > 0 {
                        kept.copy_from_slice(&x.values[sample * x.width..][..x.width]);
                    }
                    combine(appended, sums, tensor(bias), |_, sum, bias| sum + bias);
                }
            }
            Op::Districts { .. } => {
                for ((y, x), excess) in later[0].lines_mut().zip(x.lines()).zip(districts.lines()) {
                    let (kept, appended) = y.split_at_mut(x.len());
                    kept.copy_from_slice(x);
                    appended.copy_from_slice(excess);
                }
            }
            Op::Clamp { low, high } => {
                // Unlike `max` and `min`, `clamp` lets a NaN through to be noticed.
                let (low, high) = (real(low), real(high));
                combine(&mut later[0].values, &x.values, &x.values, |_, x, _| {
                    x.clamp(low, high)
                });
            }
            Op::Scale { factors } => {
                for (y, x) in later[0].lines_mut().zip(x.lines()) {
                    combine(y, x, tensor(factors), |_, x, factor| x * factor);
                }
            }
            Op::Product { offset } => {
                for (y, x) in later[0].lines_mut().zip(x.lines()) {
                    combine(y, x, &x[offset..], |_, one, other| one * other);
                }
            }
            Op::Dense(Affine { weights, bias, .. }) => {
                affine_forward(x, tensor(weights), tensor(bias), &mut later[0])
            }
            Op::Dot { weights } => {
                for (total, x) in output.values.iter_mut().zip(x.lines()) {
                    *total += dot(x, tensor(weights));
                }
            }
            Op::Policy {
                context: Affine { weights, bias, .. },
                ..
            } => {
                affine_forward(x, tensor(weights), tensor(bias), context);
            }
            Op::Score { bias, .. } => output
                .values
                .iter_mut()
                .for_each(|total| *total += tensor(bias)[0]),
        }
    }
}

/// The parameters of a pass, and the place for their gradient.
struct Tensors<'a> {
    places: &'a Places,
    values: &'a [f32],
    gradient: &'a mut [f32],
}

impl Tensors<'_> {
    #[inline(always)]
    fn get(&mut self, tensor: usize) -> (&[f32], &mut [f32]) {
        let place = &self.places.tensors[tensor];
        (
            &self.values[place.clone()],
            &mut self.gradient[place.clone()],
        )
    }

    /// `kept` is what the input's gradients so far are multiplied by.
    #[inline(always)]
    fn affine_backward(
        &mut self,
        affine: Affine,
        input: &mut Activations,
        kept: f32,
        out: &Activations,
    ) {
        let to_bias = self.get(affine.bias).1;
        for line in out.gradient_lines() {
            add_scaled(to_bias, 1.0, line);
        }
        let (weights, to_weights) = self.get(affine.weights);
        let (weights, to_out) = (
            matrix(weights, out.width),
            matrix(&out.gradients, out.width),
        );
        let inputs = matrix(&input.values, input.width);
        general_mat_mul(
            1.0,
            &inputs.t(),
            &to_out,
            0.0,
            &mut matrix_mut(to_weights, out.width),
        );
        general_mat_mul(
            1.0,
            &to_out,
            &weights.t(),
            kept,
            &mut matrix_mut(&mut input.gradients, input.width),
        );
    }
}

/// Carries the gradients of the output and the context back to every parameter and to the accumulators.
/// The operation that changes a vector sets that vector's gradients, and those that only read it add to them.
pub(super) fn backward(plan: &Plan, places: &Places, pass: &mut Pass) {
    vectorised(
        #[inline(always)]
        || backward_inline(plan, places, pass),
    );
    for (index, pool) in pass.pools.iter_mut().enumerate() {
        let context = (pass.read_by_policy == Some(index)).then_some(&pass.context);
        if let Some(pool) = pool {
            pool.backward(&pass.accumulators[index], &pass.districts, context);
        }
    }
}

#[inline(always)]
fn backward_inline(plan: &Plan, places: &Places, pass: &mut Pass) {
    let Pass {
        parameters,
        gradient,
        accumulators,
        districts,
        vectors,
        context,
        output,
        ..
    } = pass;
    gradient.fill(0.0);
    let mut tensors = Tensors {
        places,
        values: parameters,
        gradient,
    };
    let (mut accumulators, mut current) = (accumulators.iter_mut(), vectors.len() - 1);
    for &op in plan.ops.iter().rev() {
        current -= usize::from(changes_vector(op));
        let (earlier, later) = vectors.split_at_mut(current + 1);
        let x = &mut earlier[current];
        match op {
            Op::Embed { bias, .. } => {
                let sums = accumulators
                    .next_back()
                    .expect("there is an accumulator for each tensor of embeddings");
                let to_bias = tensors.get(bias).1;
                if x.width == 0 {
                    std::mem::swap(&mut sums.gradients, &mut later[0].gradients);
                    for to_sums in sums.gradient_lines() {
                        add_scaled(to_bias, 1.0, to_sums);
                    }
                    continue;
                }
                for (sample, (to_y, (_, to_sums))) in
                    later[0].gradient_lines().zip(sums.both()).enumerate()
                {
                    let (kept, appended) = to_y.split_at(x.width);
                    x.gradients[sample * x.width..][..x.width].copy_from_slice(kept);
                    to_sums.copy_from_slice(appended);
                    add_scaled(to_bias, 1.0, appended);
                }
            }
            Op::Districts { .. } => {
                for ((to_y, (_, to_x)), (_, to_excess)) in later[0]
                    .gradient_lines()
                    .zip(x.both())
                    .zip(districts.both())
                {
                    let (kept, appended) = to_y.split_at(to_x.len());
                    to_x.copy_from_slice(kept);
                    to_excess.copy_from_slice(appended);
                }
            }
            Op::Clamp { low, high } => {
                let (low, high) = (real(low), real(high));
                let passed = |_, x: f32, to_y: f32| if (x > low) & (x < high) { to_y } else { 0.0 };
                combine(&mut x.gradients, &x.values, &later[0].gradients, passed);
            }
            Op::Scale { factors } => {
                let (factors, to_factors) = tensors.get(factors);
                for ((x, to_x), to_y) in x.both().zip(later[0].gradient_lines()) {
                    combine(to_x, to_y, factors, |_, to_y, factor| to_y * factor);
                    combine(to_factors, to_y, x, |sum, to_y, x| sum + to_y * x);
                }
            }
            Op::Product { offset } => {
                x.gradients.fill(0.0);
                for ((x, to_x), to_y) in x.both().zip(later[0].gradient_lines()) {
                    combine(to_x, to_y, &x[offset..], |sum, to_y, other| {
                        sum + to_y * other
                    });
                    combine(&mut to_x[offset..], to_y, x, |sum, to_y, other| {
                        sum + to_y * other
                    });
                }
            }
            Op::Dense(affine) => tensors.affine_backward(affine, x, 0.0, &later[0]),
            Op::Dot { weights } => {
                let (weights, to_weights) = tensors.get(weights);
                for ((x, to_x), &to_total) in x.both().zip(&output.gradients) {
                    add_scaled(to_weights, to_total, x);
                    add_scaled(to_x, to_total, weights);
                }
            }
            Op::Policy {
                context: affine, ..
            } => tensors.affine_backward(affine, x, 1.0, context),
            Op::Score { bias, .. } => {
                tensors.get(bias).1[0] = output.gradients.iter().sum();
                x.gradients.fill(0.0);
            }
        }
    }
}
