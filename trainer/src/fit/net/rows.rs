//! The net's sparse layer: a vector for each row, summed over a position's features.

use evalsmith_engine::Random;
use multiversion::multiversion;
use rayon::prelude::*;
use std::slice::ChunksExact;

/// Rows are dealt to the threads in runs of this many, so that the common ones are spread among them.
const RUN: usize = 16;
const LINE: usize = 16;

/// One cache line of a row.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Line([f32; LINE]);

pub(super) struct Rows {
    pub(super) width: usize,
    lines: Vec<Line>,
    /// Each row's share of the rate.
    steps: Vec<f32>,
}

/// For each thread, the row and sample of every touch of a row that it owns.
#[derive(Default)]
pub(super) struct Touches {
    by_owner: Vec<Vec<(u32, u32)>>,
}

impl Touches {
    pub(super) fn deal(&mut self, columns: ChunksExact<u32>, owners: usize) {
        self.by_owner.resize_with(owners, Vec::new);
        self.by_owner.iter_mut().for_each(Vec::clear);
        for column in columns {
            column
                .iter()
                .zip(0..)
                .for_each(|(&row, sample)| self.by_owner[owner(row as usize / RUN, owners)].push((row, sample)));
        }
    }
}

#[inline]
fn owner(run: usize, owners: usize) -> usize {
    ((u64::from((run as u32).wrapping_mul(0x9e37_79b9)) * owners as u64) >> 32) as usize
}

impl Rows {
    /// `frequencies` says how often each row occurs in a sample. A row more frequent than `common` takes
    /// smaller steps, as under Adagrad, since it takes many at once.
    pub(super) fn new(width: usize, frequencies: &[f32], common: f32, random: &mut Random) -> Rows {
        let steps = frequencies.iter().map(|frequency| (common / (common + frequency)).sqrt()).collect();
        let mut rows = Rows { width, lines: Vec::with_capacity(frequencies.len() * width / LINE), steps };
        evalsmith_engine::prefer_huge_pages(&mut rows.lines);
        rows.lines.resize(frequencies.len() * width / LINE, Line::default());
        // A rare row starts near zero, since few samples will come to wash the noise out.
        let spreads =
            frequencies.iter().flat_map(|frequency| std::iter::repeat_n(0.2 * frequency / (frequency + 0.01), width));
        rows.set_values(spreads.map(|spread| spread * (random.unit() as f32 - 0.5)));
        rows
    }

    pub(super) fn values(&self) -> impl Iterator<Item = f32> {
        self.lines.iter().flat_map(|line| line.0)
    }

    pub(super) fn set_values(&mut self, values: impl Iterator<Item = f32>) {
        self.lines.iter_mut().flat_map(|line| &mut line.0).zip(values).for_each(|(place, value)| *place = value);
    }

    pub(super) fn row(&self, row: usize) -> impl Iterator<Item = f32> {
        self.lines[row * self.width / LINE..][..self.width / LINE].iter().flat_map(|line| line.0)
    }

    /// Writes each sample's sum of rows.
    pub(super) fn sum(&self, columns: ChunksExact<u32>, sums: &mut [f32]) {
        sum_rows(&self.lines, self.width / LINE, columns, sums);
    }

    /// Moves every touched row along the gradient of its sample's sum.
    pub(super) fn update(&mut self, pulls: &[(&Touches, &[f32])], owners: usize, rate: f32) {
        let lines = self.width / LINE;
        let runs = self.steps.len().div_ceil(RUN);
        // Each thread sees all runs by number, and those that it does not own are empty.
        let mut shares: Vec<Vec<&mut [Line]>> =
            (0..owners).map(|_| (0..runs).map(|_| Default::default()).collect()).collect();
        for (number, run) in self.lines.chunks_mut(RUN * lines).enumerate() {
            shares[owner(number, owners)][number] = run;
        }
        shares.into_par_iter().enumerate().with_max_len(1).for_each(|(owner, mut runs)| {
            for (touches, gradients) in pulls {
                add_gradients(&mut runs, lines, &self.steps, &touches.by_owner[owner], gradients, rate);
            }
        });
    }

    /// Shrinks all rows, and keeps them within what the engine's integers hold.
    pub(super) fn decay(&mut self, kept: f32, limit: f32) {
        // Without the floor, unused rows would sink into subnormal numbers, which are slow.
        let decay = |value: f32| if value.abs() < 1e-12 { 0.0 } else { (value * kept).clamp(-limit, limit) };
        self.lines.par_iter_mut().with_min_len(4096).for_each(|line| line.0 = line.0.map(decay));
    }
}

#[inline(always)]
fn sum_lines<const N: usize>(table: &[Line], lines: usize, rows: impl Iterator<Item = u32>, out: &mut [f32]) {
    let mut sums = [[0.0; LINE]; N];
    for row in rows {
        for (sum, line) in sums.iter_mut().zip(&table[row as usize * lines..][..N]) {
            *sum = std::array::from_fn(|lane| sum[lane] + line.0[lane]);
        }
    }
    out.copy_from_slice(sums.as_flattened());
}

#[multiversion(targets("x86_64+avx2"))]
fn sum_rows(table: &[Line], lines: usize, columns: ChunksExact<u32>, sums: &mut [f32]) {
    for (sample, sums) in sums.chunks_exact_mut(lines * LINE).enumerate() {
        let rows = || columns.clone().map(|column| column[sample]);
        // Four lines are as much as the registers hold. A width is a multiple of two lines.
        for (part, sums) in sums.chunks_mut(4 * LINE).enumerate() {
            if sums.len() == 4 * LINE {
                sum_lines::<4>(&table[4 * part..], lines, rows(), sums);
            } else {
                sum_lines::<2>(&table[4 * part..], lines, rows(), sums);
            }
        }
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn add_gradients(
    runs: &mut [&mut [Line]],
    lines: usize,
    steps: &[f32],
    touches: &[(u32, u32)],
    gradients: &[f32],
    rate: f32,
) {
    let gradients = gradients.as_chunks::<LINE>().0;
    for &(row, sample) in touches {
        let (row, step) = (row as usize, rate * steps[row as usize]);
        let target = &mut runs[row / RUN][row % RUN * lines..][..lines];
        for (line, gradient) in target.iter_mut().zip(&gradients[sample as usize * lines..][..lines]) {
            line.0 = std::array::from_fn(|lane| line.0[lane] + step * gradient[lane]);
        }
    }
}
