//! The policy head's embeddings of moves, and its loss: the cross-entropy of the move that was played.

use super::adam::{AdamSettings, Bank};
use super::pass::{Activations, add_scaled, dot};
use crate::fit::extractor::Choice;
use crate::fit::loss::softmax;

/// Logits have to travel much further than the weights of a dense layer.
const LEARNING_RATE_FACTOR: f32 = 10.0;

/// The gradient in one move's logit.
pub(super) struct MoveGradient {
    /// Its sample's place in the chunk.
    sample: usize,
    rows: [u32; 3],
    gradient: f32,
}

pub(super) struct Moves {
    width: usize,
    /// Each row's embedding, and after it the row's bias.
    pub(super) bank: Bank,
}

impl Moves {
    pub(super) fn zeros(rows: usize, width: usize) -> Moves {
        Moves { width, bank: Bank::new(vec![0.0; rows * (width + 1)]) }
    }

    /// Each row's embedding and bias.
    pub(super) fn rows(&self) -> impl Iterator<Item = (&[f32], f32)> {
        self.bank.values.chunks_exact(self.width + 1).map(|row| (&row[..self.width], row[self.width]))
    }

    fn row(&self, row: u32) -> &[f32] {
        &self.bank.values[row as usize * (self.width + 1)..][..self.width + 1]
    }

    #[inline(always)]
    pub(super) fn logit(&self, context: &[f32], rows: &[u32]) -> f32 {
        let mut logit = 0.0;
        for &row in rows {
            logit += dot(self.row(row), context) + self.row(row)[self.width];
        }
        logit
    }

    /// Adds the gradients of one sample's loss, times `weight`, to those of the context and to `out`.
    pub(super) fn differentiate(
        &self,
        sample: usize,
        choices: &[Choice],
        played: u32,
        weight: f32,
        context: &mut Activations,
        out: &mut Vec<MoveGradient>,
    ) {
        if choices.len() < 2 || choices.iter().all(|choice| choice.code != played) {
            return;
        }
        let line = sample * self.width..(sample + 1) * self.width;
        let mut chances: Vec<f32> =
            choices.iter().map(|choice| self.logit(&context.values[line.clone()], &choice.rows)).collect();
        softmax(&mut chances);
        for (choice, chance) in choices.iter().zip(chances) {
            let gradient = weight * (f32::from(choice.code == played) - chance);
            for row in choice.rows {
                add_scaled(&mut context.gradients[line.clone()], gradient, self.row(row));
            }
            out.push(MoveGradient { sample, rows: choice.rows, gradient });
        }
    }

    /// The gradient in the bank, from each chunk's contexts and the gradients of its moves.
    pub(super) fn gradient<'a>(&self, chunks: impl Iterator<Item = (&'a Activations, &'a [MoveGradient])>) -> Vec<f32> {
        let mut sums = vec![0.0; self.bank.values.len()];
        for (contexts, moves) in chunks {
            for &MoveGradient { sample, rows, gradient } in moves {
                let context = &contexts.values[sample * self.width..][..self.width];
                for row in rows {
                    let sums = &mut sums[row as usize * (self.width + 1)..][..self.width + 1];
                    add_scaled(sums, gradient, context);
                    sums[self.width] += gradient;
                }
            }
        }
        sums
    }

    /// `weight` is that of a usual sample. A row that few samples have takes steps in proportion to their number.
    pub(super) fn step(&mut self, gradient: &[f32], weight: f32, dense: AdamSettings) {
        let learning_rate = LEARNING_RATE_FACTOR * dense.learning_rate;
        self.bank.step([gradient].into_iter(), AdamSettings { learning_rate, epsilon: weight * weight, ..dense });
    }
}
