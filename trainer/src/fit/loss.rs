//! What a fit minimises: each sample's target, weight and loss. Tables and nets take all three from here.
//!
//! Every gradient in a fit is that of the negative loss: it points downhill, and is added.

use super::recipe::Recipe;
use super::samples::Label;
use crate::dataset::labels::Scores;
use evalsmith_engine::Scale;

/// A target this near to the best or the worst outcome is that outcome, but for rounding.
const ROUNDING: f32 = 1e-6;

#[derive(Clone, Copy)]
pub(super) struct Loss {
    scale: Scale,
    max_score: f32,
    /// The expected outcomes of the lowest and the highest score.
    worst: f32,
    best: f32,
    /// Huber's delta.
    clip: f32,
    td_lambda: f32,
}

impl Loss {
    pub(super) fn new(recipe: &Recipe, scale: Scale, max_score: f32) -> Loss {
        Loss {
            scale,
            max_score,
            worst: scale.expectation(-max_score),
            best: scale.expectation(max_score),
            clip: recipe.fit.clip as f32,
            td_lambda: recipe.td_lambda(),
        }
    }

    /// The expected outcome that the model should give a sample: a margin, or a chance of winning.
    #[inline]
    pub(super) fn target(self, label: &Label) -> f32 {
        label.search + self.td_lambda * (label.result - label.search)
    }

    /// How much a sample counts.
    #[inline]
    pub(super) fn weight(self, label: &Label) -> f32 {
        label.weight
    }

    /// The error that is reported: the distance from a margin, or the log loss against a chance.
    #[inline]
    pub(super) fn error(self, prediction: f32, label: &Label) -> f32 {
        let target = self.target(label);
        match self.scale {
            Scale::Margin => (prediction - target).abs(),
            Scale::Odds => {
                let logit = prediction / Scale::POINTS_PER_LOGIT;
                logit.max(0.0) + (-logit.abs()).exp().ln_1p() - target * logit
            }
        }
    }

    /// The error of a prediction, and the weighted gradient of the Huber loss of a margin or the log loss of odds.
    /// In a close game both gradients are the difference of the scores, so that the same learning rates serve.
    #[inline]
    pub(super) fn error_and_gradient(self, prediction: f32, label: &Label) -> (f32, f32) {
        let target = self.target(label);
        let prediction = self.without_overshoot(prediction, target);
        let gradient = match self.scale {
            Scale::Margin => (target - prediction).clamp(-self.clip, self.clip),
            Scale::Odds => {
                4.0 * Scale::POINTS_PER_LOGIT * (target - self.scale.expectation(prediction))
            }
        };
        (self.error(prediction, label), gradient * self.weight(label))
    }

    /// The engine clamps its scores, so going beyond the best possible score is no error where that is the target.
    #[inline]
    fn without_overshoot(self, prediction: f32, target: f32) -> f32 {
        let overshot = (prediction > self.max_score && target >= self.best - ROUNDING)
            || (prediction < -self.max_score && target <= self.worst + ROUNDING);
        if overshot && prediction.is_finite() {
            self.max_score.copysign(prediction)
        } else {
            prediction
        }
    }

    /// The target as a score, for other trainers.
    pub(super) fn target_score(self, scores: Scores) -> f32 {
        let target = self.target(&Label::new(self.scale, scores));
        // Going to a chance and back would turn a score of 100 into 99.99.
        if target == self.scale.expectation(scores.search) {
            scores.search
        } else {
            self.scale.score(target)
        }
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

#[cfg(test)]
mod tests {
    use super::*;
    use evalsmith_data::LabelKind;

    fn loss(scale: Scale, max_score: f32) -> Loss {
        let mut recipe = Recipe::open("buro").unwrap();
        recipe.set(&["fit.td_lambda=0.25"]).unwrap();
        Loss::new(&recipe, scale, max_score)
    }

    #[test]
    fn the_search_score_and_the_result_meet_in_the_loss() {
        let scores = Scores {
            kind: LabelKind::Search,
            search: 4.0,
            result: 12.0,
        };
        let label = Label {
            weight: 2.0,
            ..Label::new(Scale::Margin, scores)
        };
        let loss = loss(Scale::Margin, 64.0);
        assert_eq!(loss.error_and_gradient(1.0, &label), (5.0, 10.0));
        assert_eq!(loss.error_and_gradient(26.0, &label), (20.0, -16.0));
    }

    #[test]
    fn odds_are_blended_as_chances() {
        let scores = Scores {
            kind: LabelKind::Search,
            search: 0.0,
            result: 100.0,
        };
        let label = Label::new(Scale::Odds, scores);
        let (error, gradient) = loss(Scale::Odds, 100.0).error_and_gradient(0.0, &label);
        assert!((error - 2f32.ln()).abs() < 1e-6, "{error}");
        assert!((gradient - 40.0 * 0.125).abs() < 1e-3, "{gradient}");
    }

    #[test]
    fn overshooting_a_wipe_out_is_no_error() {
        let loss = loss(Scale::Margin, 64.0);
        let label = |score| Label::new(Scale::Margin, Scores::single(LabelKind::Exact, score));
        assert_eq!(loss.error_and_gradient(-70.0, &label(-64.0)), (0.0, 0.0));
        assert_eq!(loss.error_and_gradient(66.0, &label(62.0)), (4.0, -4.0));
    }
}
