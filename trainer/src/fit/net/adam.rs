//! Parameters that Adam moves (Kingma and Ba).

use evalsmith_engine::vectorised;
use std::borrow::Cow;

const BETA1: f32 = 0.9;
/// Keeps a parameter within what the engine's integers hold.
pub(super) const LIMIT: f32 = 7.9;

#[derive(Clone, Copy)]
pub(super) struct AdamSettings {
    pub(super) learning_rate: f32,
    pub(super) beta2: f32,
    /// Added to each squared gradient. Gradients well below its root move a parameter as under plain descent.
    pub(super) epsilon: f32,
}

/// Parameters that take their steps together.
#[derive(Clone)]
pub(super) struct Bank {
    pub(super) values: Vec<f32>,
    /// The two bias corrections, then the running means of the gradients, then those of their squares.
    pub(super) moments: Vec<f32>,
}

impl Bank {
    pub(super) fn new(values: Vec<f32>) -> Bank {
        Bank {
            moments: vec![0.0; 2 + 2 * values.len()],
            values,
        }
    }

    /// Takes one step along the sum of `gradients`, if there are any.
    pub(super) fn step<'a>(
        &mut self,
        gradients: impl Iterator<Item = &'a [f32]>,
        settings: AdamSettings,
    ) {
        vectorised(
            #[inline(always)]
            || self.step_inline(gradients, settings),
        );
    }

    #[inline(always)]
    fn step_inline<'a>(
        &mut self,
        mut gradients: impl Iterator<Item = &'a [f32]>,
        settings: AdamSettings,
    ) {
        let AdamSettings {
            learning_rate,
            beta2,
            epsilon,
        } = settings;
        let Some(mut sum) = gradients.next().map(Cow::Borrowed) else {
            return;
        };
        for other in gradients {
            sum.to_mut()
                .iter_mut()
                .zip(other)
                .for_each(|(sum, value)| *sum += value);
        }
        let (corrections, moments) = self.moments.split_at_mut(2);
        let (means, squares) = moments.split_at_mut(sum.len());
        corrections[0] += (1.0 - BETA1) * (1.0 - corrections[0]);
        corrections[1] += (1.0 - beta2) * (1.0 - corrections[1]);
        let learning_rate = learning_rate * corrections[1].sqrt() / corrections[0];
        for (((value, mean), square), gradient) in
            self.values.iter_mut().zip(means).zip(squares).zip(&sum[..])
        {
            // The tiny terms keep a dead unit's moments out of the slow subnormal range.
            *mean += (1.0 - BETA1) * (gradient + 1e-20 - *mean);
            *square += (1.0 - beta2) * (gradient * gradient + epsilon - *square);
            *value = (*value + learning_rate * *mean / square.sqrt()).clamp(-LIMIT, LIMIT);
        }
    }
}
