//! From one position's features to its score and its policy, whatever the game.

use super::network::{FEATURE_ONE, Inference, Moment, NetKernel, Policy, fixed_value};
use crate::{Error, Extracted, Tables, Values, Weights};

pub(crate) struct Scorer {
    by_row: ByRow,
    ordering: Option<Vec<i16>>,
}

enum ByRow {
    Tables(Tables),
    Net(Inference),
}

fn all_count_once(features: &Extracted) -> bool {
    // Without an early exit, the loop is vectorised.
    features.regions.is_empty()
        && features
            .values
            .iter()
            .fold(true, |all, &value| all & (value == 1.0))
}

impl Scorer {
    pub(crate) fn new(weights: &Weights, rows: usize, move_rows: usize) -> Result<Scorer, Error> {
        weights.check(rows)?;
        weights.check_moves(move_rows)?;
        let by_row = match weights.values {
            Values::Tables(ref tables) => ByRow::Tables(tables.clone()),
            Values::Net(ref network) => {
                let row_of: Vec<u32> = (0..rows as u32).collect();
                ByRow::Net(Inference::new(network, &row_of))
            }
        };
        Ok(Scorer {
            by_row,
            ordering: weights.ordering.clone(),
        })
    }

    /// The score, in [`Weights::SCORE_STEPS`].
    pub(crate) fn score(&self, moment: Moment, features: &Extracted) -> i32 {
        match self.by_row {
            ByRow::Tables(ref tables) => {
                let weight = |&row: &u32| i64::from(tables.stages[moment.stage][row as usize]);
                let weights = features.rows.iter().map(weight);
                let sum = if all_count_once(features) {
                    weights.sum::<i64>() * i64::from(FEATURE_ONE)
                } else {
                    weights
                        .zip(&features.values)
                        .map(|(weight, &value)| weight * i64::from(fixed_value(value)))
                        .sum()
                };
                (sum * i64::from(Weights::SCORE_STEPS >> tables.steps.ilog2())
                    / i64::from(FEATURE_ONE)) as i32
            }
            ByRow::Net(ref net) => with_cpu!(cpu => if all_count_once(features) {
                net.score(cpu, moment, &features.rows)
            } else {
                net.score_onto(cpu, moment, &net.accumulate(moment.stage, features), &[])
            }),
        }
    }

    /// Whether [`Scorer::logits`] has anything to go by.
    pub(crate) fn has_policy(&self) -> bool {
        self.ordering.is_some() || matches!(self.by_row, ByRow::Net(ref net) if net.has_policy())
    }

    /// Appends the logits of the moves with these rows. `extract` is called only if a policy head needs the features.
    pub(crate) fn logits(
        &self,
        moment: Moment,
        extract: &dyn Fn(&mut Extracted),
        features: &mut Extracted,
        moves: &[[u32; 3]],
        out: &mut Vec<i32>,
    ) {
        let ordering = self.ordering.as_deref().unwrap_or_default();
        match self.by_row {
            ByRow::Net(ref net) if net.has_policy() => {
                extract(features);
                with_cpu!(cpu => {
                    let head = if all_count_once(features) {
                        net.policy(cpu, moment, &[], &features.rows)
                    } else {
                        net.policy(cpu, moment, &net.accumulate(moment.stage, features), &[])
                    };
                    for rows in moves {
                        out.push(logit(cpu, head.as_ref(), ordering, rows));
                    }
                })
            }
            ByRow::Net(_) | ByRow::Tables(_) => {
                let kernel = crate::platform::cpu::Portable;
                out.extend(moves.iter().map(|rows| logit(kernel, None, ordering, rows)));
            }
        }
    }
}

/// A move's logit in [`Weights::ORDERING_STEPS`]: by the policy head if there is one, and otherwise by the weights for ordering.
#[inline(always)]
pub(crate) fn logit<K: NetKernel>(
    kernel: K,
    head: Option<&Policy>,
    ordering: &[i16],
    rows: &[u32; 3],
) -> i32 {
    match head {
        Some(head) => head.logit(kernel, rows),
        None => rows
            .iter()
            .map(|&row| i32::from(ordering[row as usize]))
            .sum(),
    }
}
