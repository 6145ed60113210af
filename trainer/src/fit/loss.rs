//! The loss. Every gradient in a fit is that of the negative loss: it points downhill, and is added.

use evalsmith_engine::Scale;

/// The gradient of the Huber loss of a margin, or of the log loss of odds.
/// In a close game both are the difference of the scores, so that the same learning rates serve.
#[inline]
fn gradient(scale: Scale, prediction: f32, truth: f32, clip: f32) -> f32 {
    match scale {
        Scale::Odds => {
            4.0 * Scale::POINTS_PER_LOGIT
                * (scale.expectation(truth) - scale.expectation(prediction))
        }
        _ => (truth - prediction).clamp(-clip, clip),
    }
}

#[derive(Clone, Copy)]
pub(super) struct Loss {
    pub(super) scale: Scale,
    pub(super) max_score: f32,
    /// Huber's delta.
    pub(super) clip: f32,
}

impl Loss {
    /// The error of a prediction, and the gradient of its loss.
    #[inline]
    pub(super) fn error_and_gradient(self, prediction: f32, truth: f32) -> (f32, f32) {
        // The engine clamps its scores, so overshooting the best possible score is no error.
        let overshot = truth.abs() == self.max_score && prediction / truth > 1.0;
        let prediction = if overshot && prediction.is_finite() {
            truth
        } else {
            prediction
        };
        (
            self.scale.error(prediction, truth),
            gradient(self.scale, prediction, truth, self.clip),
        )
    }
}

/// Turns logits into chances.
pub(super) fn softmax(logits: &mut [f32]) {
    let best = logits.iter().copied().fold(f32::MIN, f32::max);
    logits
        .iter_mut()
        .for_each(|logit| *logit = (*logit - best).exp());
    let total: f32 = logits.iter().sum();
    logits.iter_mut().for_each(|chance| *chance /= total);
}
