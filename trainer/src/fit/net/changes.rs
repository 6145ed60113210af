//! What a chunk of samples adds to the rows of one table of embeddings.

use super::embeddings::{AHEAD, nearest, prefetch_row};
use evalsmith_engine::{AlignedNumbers, Extracted, Lessons, Random, prefetch};
use std::ops::Range;

/// It is prepared once, by the thread that has the samples, for all threads that own rows.
#[derive(Default)]
pub(super) struct Changes {
    /// For features in columns: the rows that each column lies within.
    pub(super) spans: Vec<Range<usize>>,
    /// Each sample's change to each of its rows, in 16 bits with a shared exponent, which is twice as quick as floats.
    steps: AlignedNumbers,
    /// The bits of those that lie below a stored number's last place.
    shift: u32,
    /// These round at random. They are never 0, which makes up for a product's rounding down.
    dithers: Vec<i16>,
    /// For features in runs: the gradients by sample, or if they are pooled, by run.
    gradients: Vec<f32>,
    pub(super) is_pooled: bool,
    rate: f32,
    fine_dithers: Vec<f32>,
}

/// The rows that one task may change.
pub(super) struct Owned<'a> {
    pub(super) first: usize,
    pub(super) numbers: &'a mut [i16],
    pub(super) rates: &'a [i16],
}

/// Takes the `gradients` in the sums, and may leave others in their place.
#[inline(always)]
pub(super) fn prepare<const N: usize>(
    changes: &mut Changes,
    lessons: &Lessons,
    gradients: &mut Vec<f32>,
    rate: f32,
    random: &mut Random,
) {
    let samples = lessons.columns.positions;
    changes.spans.clear();
    if !lessons.runs.is_empty() {
        std::mem::swap(&mut changes.gradients, gradients);
        changes.rate = rate;
        changes.fine_dithers.clear();
        let dithers = (0..samples).map(|_| 0.998 * (random.unit() as f32 - 0.5));
        changes.fine_dithers.extend(dithers);
        return;
    }
    for column in lessons.columns.rows.chunks_exact(samples) {
        let mut least = u32::MAX;
        let mut most = 0;
        for &row in column {
            least = least.min(row);
            most = most.max(row);
        }
        changes.spans.push(least as usize..most as usize + 1);
    }
    if changes.steps.len() != gradients.len() {
        changes.steps = AlignedNumbers::zeros(gradients.len());
    }
    changes.shift = shift_for(gradients, rate);
    changes.dithers.clear();
    let steps = changes.steps.as_chunks_mut::<N>().0;
    for (step, gradient) in steps.iter_mut().zip(gradients.as_chunks::<N>().0) {
        *step = step_for(gradient, rate, changes.shift);
        changes.dithers.push(dither_for(changes.shift, random));
    }
}

#[inline(always)]
pub(super) fn apply<const N: usize>(changes: &Changes, lessons: &Lessons, owned: &mut Owned) {
    if lessons.runs.is_empty() {
        apply_to_columns::<N>(changes, &lessons.columns, owned);
    } else {
        apply_to_runs::<N>(changes, lessons, owned);
    }
}

#[inline(always)]
fn apply_to_columns<const N: usize>(changes: &Changes, columns: &Extracted, owned: &mut Owned) {
    let table = owned.numbers.as_chunks_mut::<N>().0;
    let rates = &owned.rates[..table.len()];
    let first = owned.first;
    let samples = columns.positions;
    let steps = changes.steps.as_chunks::<N>().0;
    for (span, start) in changes.spans.iter().zip((0..).step_by(samples)) {
        if span.end <= first || span.start >= first + rates.len() {
            continue;
        }
        let column = &columns.rows[start..][..samples];
        let later = &columns.rows[(start + AHEAD).min(columns.rows.len() - samples)..][..samples];
        let steps = steps.iter().zip(&changes.dithers);
        for (((step, &dither), &row), &later) in steps.zip(column).zip(later) {
            let row = (row as usize).wrapping_sub(first);
            let later = (later as usize).wrapping_sub(first);
            if let Some(target) = table.get(later) {
                prefetch_row(target);
                prefetch(&rates[later]);
            }
            if let Some(target) = table.get_mut(row) {
                add_step(target, step, rates[row], dither, changes.shift);
            }
        }
    }
}

#[inline(always)]
fn apply_to_runs<const N: usize>(changes: &Changes, lessons: &Lessons, owned: &mut Owned) {
    let table = owned.numbers.as_chunks_mut::<N>().0;
    let rates = &owned.rates[..table.len()];
    let gradients = changes.gradients.as_chunks::<N>().0;

    let rate = changes.rate / f32::from(i16::MAX);
    for (index, run) in lessons.runs.iter().enumerate() {
        let gradient = gradients[if changes.is_pooled {
            index
        } else {
            run.position
        }];
        let dither = changes.fine_dithers[run.position];
        for &(row, value) in &lessons.features[run.features.clone()] {
            let row = (row as usize).wrapping_sub(owned.first);
            let Some(target) = table.get_mut(row) else {
                continue;
            };
            let step = rate * f32::from(rates[row]) * value;
            let mut numbers = *target;
            for (number, slope) in numbers.iter_mut().zip(&gradient) {
                *number = number.saturating_add(nearest(step * slope + dither));
            }
            *target = numbers;
        }
    }
}

#[inline(always)]
fn shift_for(gradients: &[f32], rate: f32) -> u32 {
    // Without their signs, floats sort as their bits do.
    let mut largest = 0;
    for slope in gradients {
        largest = slope.abs().to_bits().max(largest);
    }
    let exponent = ((f32::from_bits(largest) * rate).to_bits() >> 23) as i32 - 127;
    (13 - exponent).clamp(2, 14) as u32
}

#[inline(always)]
fn step_for<const N: usize>(gradient: &[f32; N], rate: f32, shift: u32) -> [i16; N] {
    let scale = rate * (2 << shift) as f32;
    let most = f32::from(i16::MAX);
    let mut step = [0; N];
    for (change, slope) in step.iter_mut().zip(gradient) {
        *change = nearest((slope * scale).clamp(-most, most));
    }
    step
}

#[inline(always)]
fn dither_for(shift: u32, random: &mut Random) -> i16 {
    1 + random.below((1 << shift) - 1) as i16
}

#[inline(always)]
fn add_step<const N: usize>(
    row: &mut [i16; N],
    step: &[i16; N],
    rate: i16,
    dither: i16,
    shift: u32,
) {
    let mut numbers = *row;
    for (number, &change) in numbers.iter_mut().zip(step) {
        let change = ((i32::from(change) * i32::from(rate)) >> 16) as i16;
        *number = number.saturating_add(change.wrapping_add(dither) >> (shift & 15));
    }
    *row = numbers;
}

#[test]
fn steps_are_right_on_average_whatever_their_size() {
    let mut random = Random::new(1, 0);
    for size in [0.003f32, 0.4, 7.0, 300.0] {
        let gradient = [size, -size, size / 3.0, 0.0];
        let mut total = [0.0; 4];
        const STEPS: usize = 400_000;
        for _ in 0..STEPS {
            let mut row = [0; 4];
            let shift = shift_for(&gradient, 1.0);
            let step = step_for(&gradient, 1.0, shift);
            let dither = dither_for(shift, &mut random);
            add_step(&mut row, &step, i16::MAX / 2, dither, shift);
            total
                .iter_mut()
                .zip(row)
                .for_each(|(total, number)| *total += f64::from(number) / STEPS as f64);
        }
        for (mean, slope) in total.into_iter().zip(gradient) {
            let wanted = f64::from(slope) / 2.0;
            assert!(
                (mean - wanted).abs()
                    <= 0.02 * wanted.abs() + if slope == 0.0 { 0.0 } else { 3e-4 },
                "{mean} for {wanted}"
            );
        }
    }
}
