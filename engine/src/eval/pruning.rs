//! The error model behind Multi-ProbCut.

/// Predicts the standard deviation of a deep search's score around a shallow one's.
/// Its logarithm is linear in [`ErrorModel::terms`].
#[derive(Clone, Debug, PartialEq)]
pub struct ErrorModel {
    /// One for each term.
    pub coefficients: [f32; ErrorModel::TERMS],
}

impl ErrorModel {
    /// The number of terms.
    pub const TERMS: usize = 8;

    /// The terms for searches of `shallow` and `deep` plies, with `left` of at most `length` plies to play.
    /// Depth enters by ratios that level off, so a fit on cheap searches stays sane for deep ones.
    pub fn terms(left: u32, length: u32, shallow: u32, deep: u32) -> [f64; ErrorModel::TERMS] {
        let early = f64::from(left) / f64::from(length);
        let seen = f64::from(shallow) / f64::from(shallow + 8);
        let gap = f64::from(deep.saturating_sub(shallow));
        let unseen = gap / (gap + 4.0);
        let to_the_end = if deep >= left { 1.0 } else { 0.0 };
        [
            1.0,
            early,
            early * early,
            early * early * early,
            seen,
            unseen,
            early * unseen,
            to_the_end,
        ]
    }

    /// The standard deviation, in points of score.
    pub(crate) fn deviation(&self, left: u32, length: u32, shallow: u32, deep: u32) -> f64 {
        let terms = ErrorModel::terms(left, length, shallow, deep);
        let logarithm: f64 = terms
            .iter()
            .zip(&self.coefficients)
            .map(|(term, &c)| term * f64::from(c))
            .sum();
        crate::platform::arithmetic::exp(logarithm.clamp(-8.0, 8.0))
    }
}
