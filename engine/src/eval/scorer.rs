//! From one position's features to its score, whatever the game.

use super::network::{Group, Inference};
use crate::{Error, Extracted, Net, Tables, Values, Weights};

/// A feature's value of 1, in the fixed point that weights are multiplied by.
const ONE: i32 = 1024;

fn fixed(value: f32) -> i32 {
    (value * ONE as f32 + 0.5f32.copysign(value)) as i32
}

pub(crate) enum Scorer {
    Tables(Tables),
    Net(Net, Inference),
}

impl Scorer {
    pub(crate) fn new(weights: &Weights, rows: usize, _move_rows: usize) -> Result<Scorer, Error> {
        weights.check(rows)?;
        Ok(match weights.values {
            Values::Tables(ref tables) => Scorer::Tables(tables.clone()),
            Values::Net(ref net) => Scorer::Net(net.clone(), Inference::new(net, &[0])),
        })
    }

    /// The score, in [`Net::OUTPUT_STEPS`].
    pub(crate) fn score(&self, stage: usize, features: &Extracted) -> i32 {
        match *self {
            Scorer::Tables(ref tables) => {
                let weights = &tables.stages[stage];
                let term = |(row, value): (u32, f32)| i64::from(weights[row as usize]) * i64::from(fixed(value));
                let sum: i64 = features.of(0).map(term).sum();
                (sum * i64::from(Net::OUTPUT_STEPS / tables.steps as i32) / i64::from(ONE)) as i32
            }
            Scorer::Net(ref net, ref inference) => {
                let mut sums = [ONE / 2; Net::MAX_WIDTH];
                for (row, value) in features.of(0) {
                    let numbers = &net.rows[row as usize * net.width..][..net.width];
                    sums.iter_mut().zip(numbers).for_each(|(sum, &number)| *sum += i32::from(number) * fixed(value));
                }
                let sums = sums.map(|sum| (sum >> 10) as i16);
                let sums: &[Group] = sums.as_chunks().0;
                with_cpu!(cpu => inference.score_onto(cpu, stage, sums, &[]))
            }
        }
    }
}
