//! One stage's dense layers, their gradients, and Adam.

use evalsmith_engine::Random;
use ndarray::linalg::general_mat_mul;
use ndarray::{ArrayView1, ArrayView2, ArrayViewMut2, aview1};

/// The parameters in one list, so that Adam and checkpoints need not know their parts.
#[derive(Clone)]
pub(super) struct Dense {
    pub(super) width: usize,
    pub(super) hidden: usize,
    pub(super) values: Vec<f32>,
}

/// The bias of the sums, the hidden weights by input, the hidden bias, the output weights and the output bias.
type Parts<T> = [T; 5];

/// The numbers of one forward and backward pass over a chunk, with a row for each sample.
pub(super) struct Pass {
    /// The sums of rows, and after `forward` their activations.
    inputs: Vec<f32>,
    /// The hidden activations, and after `backward` their gradients.
    hidden: Vec<f32>,
    /// The outputs. The caller replaces them with the pulls on them before `backward`.
    pub(super) outputs: Vec<f32>,
    sum_gradients: Vec<f32>,
    pub(super) gradient: Dense,
}

impl Pass {
    pub(super) fn new(dense: &Dense) -> Pass {
        Pass {
            inputs: Vec::new(),
            hidden: Vec::new(),
            outputs: Vec::new(),
            sum_gradients: Vec::new(),
            gradient: dense.clone(),
        }
    }

    /// Makes room for so many samples, and returns the place for their sums.
    pub(super) fn sums(&mut self, samples: usize) -> &mut [f32] {
        self.hidden.resize(samples * self.gradient.hidden, 0.0);
        self.outputs.resize(samples, 0.0);
        self.sum_gradients.resize(samples * self.gradient.width, 0.0);
        self.inputs.resize(samples * self.gradient.width, 0.0);
        &mut self.inputs
    }

    pub(super) fn sum_gradients(&self) -> &[f32] {
        &self.sum_gradients
    }
}

fn matrix(values: &[f32], columns: usize) -> ArrayView2<'_, f32> {
    ArrayView2::from_shape((values.len() / columns, columns), values).expect("the values fill whole rows")
}

fn matrix_mut(values: &mut [f32], columns: usize) -> ArrayViewMut2<'_, f32> {
    ArrayViewMut2::from_shape((values.len() / columns, columns), values).expect("the values fill whole rows")
}

/// Adds the bias and applies ReLU. Unlike `max`, it lets a NaN through to be noticed.
fn activate(values: &mut [f32], bias: &[f32]) {
    for row in values.chunks_exact_mut(bias.len()) {
        row.iter_mut()
            .zip(bias)
            .for_each(|(value, bias)| *value = if *value + bias < 0.0 { 0.0 } else { *value + bias });
    }
}

impl Dense {
    pub(super) fn from_parts(parts: Parts<Vec<f32>>) -> Dense {
        Dense { width: parts[0].len(), hidden: parts[2].len(), values: parts.concat() }
    }

    pub(super) fn random(width: usize, hidden: usize, random: &mut Random) -> Dense {
        let mut uniform = |count: usize, inputs: usize| -> Vec<f32> {
            (0..count).map(|_| (2.0 * random.unit() as f32 - 1.0) * (3.0 / inputs as f32).sqrt()).collect()
        };
        let hidden_weights = uniform(width * hidden, width);
        // Half the units speak for the mover and half against.
        let output_weights =
            [1.0, -1.0].iter().cycle().take(hidden).map(|sign| sign / (hidden as f32).sqrt()).collect();
        Dense::from_parts([vec![0.1; width], hidden_weights, vec![0.2; hidden], output_weights, vec![0.0]])
    }

    fn sizes(&self) -> Parts<usize> {
        [self.width, self.width * self.hidden, self.hidden, self.hidden, 1]
    }

    pub(super) fn parts(&self) -> Parts<&[f32]> {
        let mut rest = &self.values[..];
        self.sizes().map(|size| rest.split_off(..size).expect("the values hold every part"))
    }

    fn parts_mut(&mut self) -> Parts<&mut [f32]> {
        let sizes = self.sizes();
        let mut rest = &mut self.values[..];
        sizes.map(|size| rest.split_off_mut(..size).expect("the values hold every part"))
    }

    pub(super) fn forward(&self, pass: &mut Pass) {
        let [sum_bias, hidden_weights, hidden_bias, output_weights, output_bias] = self.parts();
        activate(&mut pass.inputs, sum_bias);
        let weights = matrix(hidden_weights, self.hidden);
        general_mat_mul(
            1.0,
            &matrix(&pass.inputs, self.width),
            &weights,
            0.0,
            &mut matrix_mut(&mut pass.hidden, self.hidden),
        );
        activate(&mut pass.hidden, hidden_bias);
        for (output, hidden) in pass.outputs.iter_mut().zip(pass.hidden.chunks_exact(self.hidden)) {
            *output = ArrayView1::from(hidden).dot(&aview1(output_weights)) + output_bias[0];
        }
    }

    /// Carries the pulls on the outputs back to every parameter and to the sums.
    pub(super) fn backward(&self, pass: &mut Pass) {
        let [_, hidden_weights, _, output_weights, _] = self.parts();
        pass.gradient.values.fill(0.0);
        let [to_sum_bias, to_hidden_weights, to_hidden_bias, to_output_weights, to_output_bias] =
            pass.gradient.parts_mut();
        for (&pull, hidden) in pass.outputs.iter().zip(pass.hidden.chunks_exact_mut(self.hidden)) {
            to_output_bias[0] += pull;
            to_output_weights.iter_mut().zip(&*hidden).for_each(|(gradient, unit)| *gradient += pull * unit);
            hidden
                .iter_mut()
                .zip(output_weights)
                .for_each(|(unit, &weight)| *unit = if *unit > 0.0 { pull * weight } else { 0.0 });
            to_hidden_bias.iter_mut().zip(&*hidden).for_each(|(gradient, unit)| *gradient += unit);
        }
        let (inputs, to_hidden) = (matrix(&pass.inputs, self.width), matrix(&pass.hidden, self.hidden));
        general_mat_mul(1.0, &inputs.t(), &to_hidden, 0.0, &mut matrix_mut(to_hidden_weights, self.hidden));
        let weights = matrix(hidden_weights, self.hidden);
        general_mat_mul(1.0, &to_hidden, &weights.t(), 0.0, &mut matrix_mut(&mut pass.sum_gradients, self.width));
        for (gradients, inputs) in
            pass.sum_gradients.chunks_exact_mut(self.width).zip(pass.inputs.chunks_exact(self.width))
        {
            gradients
                .iter_mut()
                .zip(inputs)
                .for_each(|(gradient, &input)| *gradient = if input > 0.0 { *gradient } else { 0.0 });
            to_sum_bias.iter_mut().zip(&*gradients).for_each(|(sum, gradient)| *sum += gradient);
        }
    }
}

const MOMENTUM: f32 = 0.9;
const MEMORY: f32 = 0.995;
/// Keeps a parameter within what the engine's integers hold.
const LIMIT: f32 = 7.9;

pub(super) struct Adam {
    /// The two bias corrections, then the running means of the gradients, then those of their squares.
    pub(super) state: Vec<f32>,
}

impl Adam {
    pub(super) fn new(dense: &Dense) -> Adam {
        Adam { state: vec![0.0; 2 + 2 * dense.values.len()] }
    }

    /// Takes one step along the sum of `gradients`, if there are any.
    pub(super) fn step<'a>(&mut self, dense: &mut Dense, mut gradients: impl Iterator<Item = &'a Dense>, rate: f32) {
        let Some(mut sum) = gradients.next().map(|first| first.values.clone()) else { return };
        gradients.for_each(|other| sum.iter_mut().zip(&other.values).for_each(|(sum, value)| *sum += value));
        let (corrections, moments) = self.state.split_at_mut(2);
        let (means, squares) = moments.split_at_mut(sum.len());
        corrections[0] += (1.0 - MOMENTUM) * (1.0 - corrections[0]);
        corrections[1] += (1.0 - MEMORY) * (1.0 - corrections[1]);
        let rate = rate * corrections[1].sqrt() / corrections[0];
        for (((value, mean), square), gradient) in dense.values.iter_mut().zip(means).zip(squares).zip(sum) {
            // The tiny terms keep a dead unit's moments out of the slow subnormal range.
            *mean += (1.0 - MOMENTUM) * (gradient + 1e-20 - *mean);
            *square += (1.0 - MEMORY) * (gradient * gradient + 1e-12 - *square);
            *value = (*value + rate * *mean / square.sqrt()).clamp(-LIMIT, LIMIT);
        }
    }
}
