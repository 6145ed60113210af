//! The policy head's embeddings of moves, and its loss: the cross-entropy of the move that was played.

use super::adam::{AdamSettings, Bank};
use super::pass::{Activations, add_scaled, dot};
use crate::fit::loss::softmax;
use evalsmith_engine::{Decision, vectorised};

/// Logits have to travel much further than the weights of a dense layer.
const LEARNING_RATE_FACTOR: f32 = 10.0;

/// The gradient in one row's share of the logits of one decision.
pub(super) struct MoveGradient {
    /// Its sample's place in the chunk.
    sample: u32,
    row: u32,
    gradient: f32,
}

pub(super) struct Moves {
    width: usize,
    /// Each row's embedding, and after it the row's bias.
    pub(super) bank: Bank,
}

impl Moves {
    pub(super) fn zeros(rows: usize, width: usize) -> Moves {
        Moves {
            width,
            bank: Bank::new(vec![0.0; rows * (width + 1)]),
        }
    }

    /// Each row's embedding and bias.
    pub(super) fn rows(&self) -> impl Iterator<Item = (&[f32], f32)> {
        self.bank
            .values
            .chunks_exact(self.width + 1)
            .map(|row| (&row[..self.width], row[self.width]))
    }

    #[inline(always)]
    fn row(&self, row: u32) -> &[f32] {
        &self.bank.values[row as usize * (self.width + 1)..][..self.width + 1]
    }

    /// A row's share of a logit.
    #[inline(always)]
    pub(super) fn share(&self, context: &[f32], row: u32) -> f32 {
        dot(self.row(row), context) + self.row(row)[self.width]
    }

    /// Room for `differentiate`.
    pub(super) fn places(&self) -> Vec<u32> {
        vec![0; self.bank.values.len() / (self.width + 1)]
    }

    /// Adds the gradients of one decision's loss, times `weight`, to those of the context and to `out`.
    /// Moves share most of their rows, so each row is taken once: `places` says where in `out` it may be.
    pub(super) fn differentiate(
        &self,
        (sample, decision, weight): (usize, &Decision, f32),
        context: &mut Activations,
        places: &mut [u32],
        out: &mut Vec<MoveGradient>,
    ) {
        let (line, first) = (sample * self.width..(sample + 1) * self.width, out.len());
        vectorised(
            #[inline(always)]
            || {
                let mut chances = Vec::with_capacity(decision.rows.len());
                for rows in &decision.rows {
                    let mut logit = 0.0;
                    for &row in rows {
                        let place = &mut places[row as usize];
                        if out[first..]
                            .get(*place as usize)
                            .is_none_or(|known| known.row != row)
                        {
                            *place = (out.len() - first) as u32;
                            // Until the chances are known, it holds the row's share.
                            let gradient = self.share(&context.values[line.clone()], row);
                            out.push(MoveGradient {
                                sample: sample as u32,
                                row,
                                gradient,
                            });
                        }
                        logit += out[first + *place as usize].gradient;
                    }
                    chances.push(logit);
                }
                softmax(&mut chances);
                out[first..]
                    .iter_mut()
                    .for_each(|known| known.gradient = 0.0);
                for (index, (rows, chance)) in decision.rows.iter().zip(chances).enumerate() {
                    let gradient = weight * (f32::from(index == decision.chosen) - chance);
                    rows.iter().for_each(|&row| {
                        out[first + places[row as usize] as usize].gradient += gradient
                    });
                }
                for known in &out[first..] {
                    add_scaled(
                        &mut context.gradients[line.clone()],
                        known.gradient,
                        self.row(known.row),
                    );
                }
            },
        );
    }

    /// The gradient in the bank, from each chunk's contexts and the gradients of its moves.
    pub(super) fn gradient<'a>(
        &self,
        chunks: impl Iterator<Item = (&'a Activations, &'a [MoveGradient])>,
    ) -> Vec<f32> {
        let mut sums = vec![0.0; self.bank.values.len()];
        for (contexts, moves) in chunks {
            vectorised(
                #[inline(always)]
                || {
                    for &MoveGradient {
                        sample,
                        row,
                        gradient,
                    } in moves
                    {
                        let sums = &mut sums[row as usize * (self.width + 1)..][..self.width + 1];
                        add_scaled(
                            sums,
                            gradient,
                            &contexts.values[sample as usize * self.width..][..self.width],
                        );
                        sums[self.width] += gradient;
                    }
                },
            );
        }
        sums
    }

    /// `weight` is that of a usual sample. A row that few samples have takes steps in proportion to their number.
    pub(super) fn step(&mut self, gradient: &[f32], weight: f32, dense: AdamSettings) {
        let learning_rate = LEARNING_RATE_FACTOR * dense.learning_rate;
        self.bank.step(
            [gradient].into_iter(),
            AdamSettings {
                learning_rate,
                epsilon: weight * weight,
                ..dense
            },
        );
    }
}
