//! One table of embeddings: a vector for each row, summed over a position's features into the accumulator.
//!
//! Its speed is that of the memory, so the vectors are 16-bit numbers. A step that is smaller than
//! their last place is rounded at random, and so is right on average.

use super::changes::{Changes, Owned, apply, prepare};
use super::tasks::Task;
use evalsmith_engine::network::TensorSpec;
use evalsmith_engine::{AlignedNumbers, Extracted, Lessons, Random, prefetch, vectorised};
use rayon::prelude::*;
use std::ops::Range;
use std::sync::Arc;

/// Numbers in a cache line.
const LINE: usize = 32;
/// Places of a stored number for each place of the engine's.
const FINENESS: f32 = 128.0;
/// Bits that a stored number loses when it is summed, so that a sum fits 16 bits. Two more than the engine's are left.
const SUM_SHIFT: u32 = 5;
/// Rows that are fetched before their turn.
pub(super) const AHEAD: usize = 96;

pub(super) struct Embeddings {
    width: usize,
    is_pooled: bool,
    numbers: AlignedNumbers,
    /// The stored number that stands for 1.
    one: f32,
    /// Each row's share of the learning rate, in `i16::MAX`ths.
    rates: Vec<i16>,
    /// Parts of the rows that are touched equally often.
    shares: Vec<Range<usize>>,
}

fn shares(frequencies: &[f32], count: usize) -> Vec<Range<usize>> {
    let work = |frequency: &f32| f64::from(frequency.min(8.0));
    let total: f64 = frequencies.iter().map(work).sum();
    let mut shares = Vec::new();
    let mut start = 0;
    let mut done = 0.0;
    for (row, frequency) in frequencies.iter().enumerate() {
        if shares.len() + 1 < count && done * count as f64 > total * (shares.len() + 1) as f64 {
            shares.push(start..row);
            start = row;
        }
        done += work(frequency);
    }
    shares.push(start..frequencies.len());
    shares
}

/// Parts of the rows that no column reaches across, such as patterns. A task that owns one never has to skip a row.
fn groups(chunks: &[(&Lessons, &Changes)]) -> Vec<Range<usize>> {
    let mut spans: Vec<Range<usize>> = Vec::new();
    for (lessons, changes) in chunks {
        if !lessons.runs.is_empty() {
            return Vec::new();
        }
        for (span, own) in spans.iter_mut().zip(&changes.spans) {
            *span = span.start.min(own.start)..span.end.max(own.end);
        }
        spans.extend(changes.spans.iter().skip(spans.len()).cloned());
    }
    spans.sort_unstable_by_key(|span| span.start);
    spans.dedup_by(|next, group| {
        let overlaps = next.start < group.end;
        if overlaps {
            group.end = group.end.max(next.end);
        }
        overlaps
    });
    spans
}

/// Calls a kernel that is compiled for the width, and so keeps a row in registers.
macro_rules! with_width {
    ($width:expr, $kernel:ident $arguments:tt) => {
        with_width!($width, $kernel $arguments, 32 64 96 128 160 192 224 256)
    };
    ($width:expr, $kernel:ident $arguments:tt, $($count:literal)*) => {
        match $width {
            $($count => vectorised(#[inline(always)] || $kernel::<$count> $arguments),)*
            _ => unreachable!("a width is checked with the recipe"),
        }
    };
}

impl Embeddings {
    /// `frequencies` has the mean square of each row's value in a sample. A row more frequent than `common`
    /// takes smaller steps, as under Adagrad, since it takes many at once. So many `threads` will update it together.
    pub(super) fn new(
        spec: &TensorSpec,
        is_pooled: bool,
        frequencies: &[f32],
        common: f32,
        threads: usize,
        random: &mut Random,
    ) -> Embeddings {
        let width = spec.width();
        let share =
            |&frequency: &f32| (common / (common + frequency)).sqrt() / frequency.max(1.0).sqrt();
        let mut embeddings = Embeddings {
            width,
            is_pooled,
            numbers: AlignedNumbers::zeros(frequencies.len() * width),
            one: spec.scale * FINENESS,
            rates: frequencies
                .iter()
                .map(|frequency| (share(frequency) * f32::from(i16::MAX)).ceil() as i16)
                .collect(),
            shares: shares(frequencies, threads),
        };
        // A rare row starts near zero, since few samples will come to wash the noise out.
        let spread =
            |&frequency: &f32| 0.2 * frequency / (frequency + 0.01) / frequency.max(1.0).sqrt();
        let spreads = frequencies
            .iter()
            .flat_map(|frequency| std::iter::repeat_n(spread(frequency), width));
        embeddings.set_values(spreads.map(|spread| spread * (random.unit() as f32 - 0.5)));
        embeddings
    }

    pub(super) fn values(&self) -> impl Iterator<Item = f32> {
        self.numbers
            .iter()
            .map(|&number| f32::from(number) / self.one)
    }

    pub(super) fn set_values(&mut self, values: impl Iterator<Item = f32>) {
        let places = self.numbers.iter_mut();
        places
            .zip(values)
            .for_each(|(place, value)| *place = (value * self.one).round() as i16);
    }

    /// Writes each sample's accumulator, or if they are pooled, each run's.
    pub(super) fn sum(&self, lessons: &Lessons, sums: &mut [f32]) {
        let table = &self.numbers[..];
        let scale = 1.0 / self.one;
        if lessons.runs.is_empty() {
            with_width!(
                self.width,
                sum_columns(table, &lessons.columns, scale, sums)
            );
        } else {
            with_width!(
                self.width,
                sum_runs(table, lessons, self.is_pooled, scale, sums)
            );
        }
    }

    /// Turns the gradients in a chunk's sums into `changes`. `random` rounds them.
    pub(super) fn prepare(
        &self,
        lessons: &Lessons,
        gradients: &mut Vec<f32>,
        learning_rate: f32,
        mut random: Random,
        changes: &mut Changes,
    ) {
        let rate = learning_rate * self.one;
        changes.is_pooled = self.is_pooled;
        with_width!(
            self.width,
            prepare(changes, lessons, gradients, rate, &mut random)
        );
    }

    /// The tasks that move every touched row along the gradient of its sample's accumulator.
    pub(super) fn updates<'a>(
        &'a mut self,
        chunks: Arc<[(&'a Lessons, &'a Changes)]>,
    ) -> Vec<Task<'a>> {
        let mut tasks: Vec<Task> = Vec::new();
        if chunks.is_empty() {
            return tasks;
        }
        let width = self.width;
        let groups = groups(&chunks);
        let parts = if groups.len() >= self.shares.len() {
            &groups
        } else {
            &self.shares
        };
        let mut rest = &mut self.numbers[..];
        let mut end = 0;
        for part in parts {
            let (passed, later) = rest.split_at_mut((part.end - end) * width);
            let mut owned = Owned {
                first: part.start,
                numbers: &mut passed[(part.start - end) * width..],
                rates: &self.rates[part.clone()],
            };
            rest = later;
            end = part.end;
            let chunks = Arc::clone(&chunks);
            tasks.push(Box::new(move || {
                for &(lessons, changes) in chunks.iter() {
                    with_width!(width, apply(changes, lessons, &mut owned));
                }
            }));
        }
        tasks
    }

    /// Weight decay: shrinks all embeddings, and keeps them within what the engine's integers hold.
    pub(super) fn decay(&mut self, kept: f32) {
        let limit = f32::from(i8::MAX) * FINENESS;
        let decay = |number: i16| nearest((f32::from(number) * kept).clamp(-limit, limit));
        self.numbers.par_chunks_mut(1 << 16).for_each(|numbers| {
            numbers
                .iter_mut()
                .for_each(|number| *number = decay(*number))
        });
    }
}

/// Rounds by adding a number whose last place is 1. Unlike a cast, this needs no range check.
#[inline(always)]
pub(super) fn nearest(number: f32) -> i16 {
    (number + 12_582_912.0).to_bits() as i16
}

#[inline(always)]
pub(super) fn prefetch_row<const N: usize>(row: &[i16; N]) {
    row.as_chunks::<LINE>().0.iter().for_each(prefetch);
}

#[derive(Clone)]
#[repr(align(64))]
struct Aligned<T>(T);

#[inline(always)]
fn sum_columns<const N: usize>(table: &[i16], columns: &Extracted, scale: f32, sums: &mut [f32]) {
    let table = table.as_chunks::<N>().0;
    let samples = columns.positions;
    let mut wholes = vec![Aligned([0i16; N]); samples];
    let starts = (0..).step_by(samples);
    for (column, start) in columns.rows.chunks_exact(samples).zip(starts) {
        let later = &columns.rows[(start + AHEAD).min(columns.rows.len() - samples)..][..samples];
        for ((whole, &row), &later) in wholes.iter_mut().zip(column).zip(later) {
            prefetch_row(&table[later as usize]);
            let mut sum = whole.0;
            let numbers = table[row as usize];
            for (sum, number) in sum.iter_mut().zip(&numbers) {
                *sum = sum.saturating_add(number.saturating_add(1 << (SUM_SHIFT - 1)) >> SUM_SHIFT);
            }
            whole.0 = sum;
        }
    }
    let scale = scale * (1 << SUM_SHIFT) as f32;
    for (sums, whole) in sums.as_chunks_mut::<N>().0.iter_mut().zip(&wholes) {
        sums.iter_mut()
            .zip(&whole.0)
            .for_each(|(sum, &whole)| *sum = f32::from(whole) * scale);
    }
}

#[inline(always)]
fn sum_runs<const N: usize>(
    table: &[i16],
    lessons: &Lessons,
    is_pooled: bool,
    scale: f32,
    sums: &mut [f32],
) {
    let table = table.as_chunks::<N>().0;
    if !is_pooled {
        sums.fill(0.0);
    }
    let sums = sums.as_chunks_mut::<N>().0;
    for (index, run) in lessons.runs.iter().enumerate() {
        let line = &mut sums[if is_pooled { index } else { run.position }];
        let mut sum = if is_pooled { [0.0; N] } else { *line };
        for &(row, value) in &lessons.features[run.features.clone()] {
            let numbers = table[row as usize];
            for (sum, &number) in sum.iter_mut().zip(&numbers) {
                *sum += scale * value * f32::from(number);
            }
        }
        *line = sum;
    }
}
