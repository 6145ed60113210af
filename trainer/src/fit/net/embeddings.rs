//! One table of embeddings: a vector for each row, summed over a position's features into the accumulator.
//!
//! Its speed is that of the memory, so the vectors are 16-bit numbers. A step that is smaller than
//! their last place is rounded at random, and so is right on average.

use evalsmith_engine::{Extracted, Random, prefetch, vectorised};
use rayon::prelude::*;

/// Numbers in a cache line.
const LINE: usize = 32;
/// Places of a stored number for each place of the engine's.
const FINENESS: f32 = 128.0;
/// Bits that a stored number loses when it is summed, so that a sum fits 16 bits. Two more than the engine's are left.
const SUM_SHIFT: u32 = 5;
/// Rows that are fetched before their turn.
const AHEAD: usize = 96;

pub(super) struct Embeddings {
    width: usize,
    /// The rows start at `start`, on a cache line.
    numbers: Vec<i16>,
    start: usize,
    /// The stored number that stands for 1.
    one: f32,
    /// Each row's share of the learning rate, in `i16::MAX`ths.
    rates: Vec<i16>,
    /// The number of rows that each thread owns, so that all have the same work.
    shares: Vec<usize>,
}

/// Cuts the rows into runs that are touched equally often.
fn shares(frequencies: &[f32], threads: usize) -> Vec<usize> {
    let work = |frequency: &f32| f64::from(frequency.min(8.0));
    let total: f64 = frequencies.iter().map(work).sum();
    let (mut shares, mut done) = (vec![0; threads], 0.0);
    for frequency in frequencies {
        shares[((done / total * threads as f64) as usize).min(threads - 1)] += 1;
        done += work(frequency);
    }
    shares
}

/// The rows of one thread.
struct Owned<'a> {
    first: u32,
    numbers: &'a mut [i16],
    rates: &'a [i16],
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
    /// takes smaller steps, as under Adagrad, since it takes many at once.
    pub(super) fn new(
        width: usize,
        quantisation_scale: f32,
        frequencies: &[f32],
        common: f32,
        random: &mut Random,
    ) -> Embeddings {
        let share =
            |&frequency: &f32| (common / (common + frequency)).sqrt() / frequency.max(1.0).sqrt();
        let mut numbers: Vec<i16> = Vec::with_capacity(frequencies.len() * width + LINE);
        evalsmith_engine::prefer_huge_pages(&mut numbers);
        let start = numbers.as_ptr().align_offset(2 * LINE).min(LINE);
        numbers.resize(start + frequencies.len() * width, 0);
        let mut embeddings = Embeddings {
            width,
            numbers,
            start,
            one: quantisation_scale * FINENESS,
            rates: frequencies
                .iter()
                .map(|frequency| (share(frequency) * f32::from(i16::MAX)).ceil() as i16)
                .collect(),
            shares: shares(frequencies, rayon::current_num_threads()),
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
        self.numbers[self.start..]
            .iter()
            .map(|&number| f32::from(number) / self.one)
    }

    pub(super) fn set_values(&mut self, values: impl Iterator<Item = f32>) {
        let places = self.numbers[self.start..].iter_mut();
        places
            .zip(values)
            .for_each(|(place, value)| *place = (value * self.one).round() as i16);
    }

    /// Writes each sample's accumulator, or those of its regions if there is room for several.
    pub(super) fn sum(&self, features: &Extracted, sums: &mut [f32]) {
        with_width!(
            self.width,
            sum_rows(&self.numbers[self.start..], features, 1.0 / self.one, sums)
        );
    }

    /// Moves every touched row along the gradient of its sample's accumulator. `salt` varies the rounding.
    pub(super) fn update(
        &mut self,
        chunks: &[(&Extracted, &[f32])],
        learning_rate: f32,
        salt: u64,
    ) {
        if chunks.is_empty() {
            return;
        }
        let (width, rate) = (self.width, learning_rate * self.one);
        let (mut rest, mut first) = (&mut self.numbers[self.start..], 0);
        let mut own = |&count: &usize| {
            first += count;
            let numbers = rest
                .split_off_mut(..count * width)
                .expect("the shares add up to the rows");
            Owned {
                first: (first - count) as u32,
                numbers,
                rates: &self.rates[first - count..first],
            }
        };
        let owners: Vec<Owned> = self.shares.iter().map(&mut own).collect();
        owners
            .into_par_iter()
            .with_max_len(1)
            .for_each(|mut owned| {
                for (&(features, gradients), chunk) in chunks.iter().zip(0..) {
                    with_width!(
                        width,
                        add_gradients(
                            &mut owned,
                            features,
                            gradients,
                            rate,
                            Random::new(salt, chunk)
                        )
                    );
                }
            });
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
fn nearest(number: f32) -> i16 {
    (number + 12_582_912.0).to_bits() as i16
}

#[inline(always)]
fn prefetch_row<const N: usize>(row: &[i16; N]) {
    row.as_chunks::<LINE>().0.iter().for_each(prefetch);
}

#[inline(always)]
fn sum_rows<const N: usize>(table: &[i16], features: &Extracted, scale: f32, sums: &mut [f32]) {
    let (table, sums) = (table.as_chunks::<N>().0, sums.as_chunks_mut::<N>().0);
    if features.values.is_empty() {
        let mut wholes = vec![Aligned([0i16; N]); features.positions];
        for (column, start) in features
            .rows
            .chunks_exact(wholes.len())
            .zip((0..).step_by(wholes.len()))
        {
            let later = &features.rows[(start + AHEAD).min(features.rows.len() - column.len())..]
                [..column.len()];
            for ((whole, &row), &later) in wholes.iter_mut().zip(column).zip(later) {
                prefetch_row(&table[later as usize]);
                let (mut sum, numbers) = (whole.0, table[row as usize]);
                for (sum, number) in sum.iter_mut().zip(&numbers) {
                    *sum = sum
                        .saturating_add(number.saturating_add(1 << (SUM_SHIFT - 1)) >> SUM_SHIFT);
                }
                whole.0 = sum;
            }
        }
        let scale = scale * (1 << SUM_SHIFT) as f32;
        for (sums, whole) in sums.iter_mut().zip(&wholes) {
            sums.iter_mut()
                .zip(&whole.0)
                .for_each(|(sum, &whole)| *sum = f32::from(whole) * scale);
        }
        return;
    }
    sums.fill([0.0; N]);
    let lines = Lines::new(features, sums.len());
    for start in (0..features.rows.len()).step_by(features.positions) {
        for (sample, place) in (start..start + features.positions).enumerate() {
            let value = features.values[place];
            if value != 0.0 {
                let (line, numbers) = (
                    &mut sums[lines.of(sample, place)],
                    table[features.rows[place] as usize],
                );
                let mut sum = *line;
                sum.iter_mut()
                    .zip(&numbers)
                    .for_each(|(sum, &number)| *sum += scale * value * f32::from(number));
                *line = sum;
            }
        }
    }
}

/// Where each feature is summed: in its sample's line, or in that of its region there.
struct Lines<'a> {
    regions: &'a [u8],
    per_sample: usize,
}

impl<'a> Lines<'a> {
    #[inline(always)]
    fn new(features: &'a Extracted, lines: usize) -> Lines<'a> {
        let per_sample = lines / features.positions;
        Lines {
            regions: if per_sample > 1 {
                &features.regions
            } else {
                &[]
            },
            per_sample,
        }
    }

    #[inline(always)]
    fn of(&self, sample: usize, place: usize) -> usize {
        sample * self.per_sample + self.regions.get(place).copied().map_or(0, usize::from)
    }
}

#[inline(always)]
fn add_gradients<const N: usize>(
    owned: &mut Owned,
    features: &Extracted,
    gradients: &[f32],
    rate: f32,
    mut random: Random,
) {
    let (table, samples) = (owned.numbers.as_chunks_mut::<N>().0, features.positions);
    let (first, rates, gradients) = (
        owned.first,
        &owned.rates[..table.len()],
        gradients.as_chunks::<N>().0,
    );
    // Without an early exit, the loop is vectorised.
    let has_own = |column: &[u32]| {
        column
            .iter()
            .fold(u32::MAX, |least, row| least.min(row.wrapping_sub(first)))
    };
    let columns = features
        .rows
        .chunks_exact(samples)
        .zip((0..).step_by(samples));
    if features.values.is_empty() {
        let (mut steps, shift) = (
            Vec::with_capacity(samples),
            shift_for(gradients.as_flattened(), rate),
        );
        for gradient in gradients {
            steps.push(Step::new(gradient, rate, shift, &mut random));
        }
        for (column, start) in columns {
            if has_own(column) as usize >= rates.len() {
                continue;
            }
            let later =
                &features.rows[(start + AHEAD).min(features.rows.len() - samples)..][..samples];
            for ((step, row), later) in steps.iter().zip(column).zip(later) {
                let [row, later] = [
                    row.wrapping_sub(first) as usize,
                    later.wrapping_sub(first) as usize,
                ];
                if let Some(target) = table.get(later) {
                    prefetch_row(target);
                    prefetch(&rates[later]);
                }
                if let Some(target) = table.get_mut(row) {
                    step.add_to(target, rates[row], shift);
                }
            }
        }
        return;
    }
    let lines = Lines::new(features, gradients.len());
    let dithers: Vec<f32> = (0..samples)
        .map(|_| 0.998 * (random.unit() as f32 - 0.5))
        .collect();
    for (column, start) in columns {
        for (sample, (row, &dither)) in column.iter().zip(&dithers).enumerate() {
            let (row, value) = (
                row.wrapping_sub(first) as usize,
                features.values[start + sample],
            );
            let Some(target) = table.get_mut(row).filter(|_| value != 0.0) else {
                continue;
            };
            let (mut numbers, step) = (
                *target,
                rate / f32::from(i16::MAX) * f32::from(rates[row]) * value,
            );
            for (number, slope) in numbers
                .iter_mut()
                .zip(&gradients[lines.of(sample, start + sample)])
            {
                *number = number.saturating_add(nearest(step * slope + dither));
            }
            *target = numbers;
        }
    }
}

#[derive(Clone)]
#[repr(align(64))]
struct Aligned<T>(T);

/// The bits of a chunk's changes that lie below a stored number's last place.
#[inline(always)]
fn shift_for(gradients: &[f32], rate: f32) -> u32 {
    // Without their signs, floats sort as their bits do.
    let largest = f32::from_bits(
        gradients
            .iter()
            .map(|slope| slope.abs().to_bits())
            .fold(0, u32::max),
    ) * rate;
    let exponent = (largest.to_bits() >> 23) as i32 - 127;
    (13 - exponent).clamp(2, 14) as u32
}

/// One sample's change to each of its rows, in 16 bits with a shared exponent, which is twice as quick as floats.
#[repr(C, align(64))]
struct Step<const N: usize> {
    changes: [i16; N],
    /// Rounds at random. It is never 0, which makes up for the product's rounding down.
    dither: i16,
}

impl<const N: usize> Step<N> {
    #[inline(always)]
    fn new(gradient: &[f32; N], rate: f32, shift: u32, random: &mut Random) -> Step<N> {
        let (scale, most) = (rate * (2 << shift) as f32, f32::from(i16::MAX));
        let mut changes = [0; N];
        for (change, slope) in changes.iter_mut().zip(gradient) {
            *change = nearest((slope * scale).clamp(-most, most));
        }
        Step {
            changes,
            dither: 1 + random.below((1 << shift) - 1) as i16,
        }
    }

    #[inline(always)]
    fn add_to(&self, row: &mut [i16; N], rate: i16, shift: u32) {
        let mut numbers = *row;
        for (number, &change) in numbers.iter_mut().zip(&self.changes) {
            let change = ((i32::from(change) * i32::from(rate)) >> 16) as i16;
            *number = number.saturating_add(change.wrapping_add(self.dither) >> (shift & 15));
        }
        *row = numbers;
    }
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
            Step::new(&gradient, 1.0, shift, &mut random).add_to(&mut row, i16::MAX / 2, shift);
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
