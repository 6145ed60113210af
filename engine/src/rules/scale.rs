//! What a score means.

/// How a game's scores relate to its outcomes. The trainer picks its loss by this.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// The expected final margin.
    Margin,
    /// The log-odds of winning, times [`Scale::POINTS_PER_LOGIT`]. A decided game scores
    /// [`Scale::DECIDED`], and a draw counts half a win.
    Odds,
}

impl Scale {
    /// A lead of so many points is a 73% chance, and twice as many 88%.
    pub const POINTS_PER_LOGIT: f32 = 10.0;
    /// The score of a won game, and so the [`Game::max_score`](crate::Game::max_score), on the scale of odds.
    pub const DECIDED: i32 = 100;

    /// The expected outcome: the margin itself, or the chance of winning. Unlike odds, these can be averaged.
    #[inline]
    pub fn expectation(self, score: f32) -> f32 {
        match self {
            Scale::Margin => score,
            Scale::Odds => 1.0 / (1.0 + (-score / Scale::POINTS_PER_LOGIT).exp()),
        }
    }

    /// Undoes [`Scale::expectation`].
    #[inline]
    pub fn score(self, expectation: f32) -> f32 {
        let limit = Scale::DECIDED as f32;
        match self {
            Scale::Margin => expectation,
            Scale::Odds => (Scale::POINTS_PER_LOGIT * (expectation / (1.0 - expectation)).ln())
                .clamp(-limit, limit),
        }
    }

    /// The error of an estimate: its distance from a margin, or its log loss against odds.
    #[inline]
    pub fn error(self, estimate: f32, truth: f32) -> f32 {
        let logit = estimate / Scale::POINTS_PER_LOGIT;
        match self {
            Scale::Margin => (estimate - truth).abs(),
            Scale::Odds => {
                logit.max(0.0) + (-logit.abs()).exp().ln_1p() - self.expectation(truth) * logit
            }
        }
    }
}
