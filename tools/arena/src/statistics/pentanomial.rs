//! The pentanomial model of a match, and the Elo that follows from it.

/// The normal quantile of a 95% interval.
pub(super) const Z: f64 = 1.959_964;

/// How many pairs gave the first engine 0, 0.5, 1, 1.5 and 2 points.
/// The two games of a pair share an opening, so they are not independent, and the pair is the unit.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pentanomial(pub(crate) [u64; 5]);

/// A difference in logistic Elo, with its 95% interval.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Elo {
    pub(crate) low: f64,
    pub(crate) estimate: f64,
    pub(crate) high: f64,
}

fn elo(score: f64) -> f64 {
    400.0 * (score / (1.0 - score)).log10()
}

pub(super) fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + 10f64.powf(-elo / 400.0))
}

impl Pentanomial {
    pub(crate) fn count(self) -> u64 {
        self.0.iter().sum()
    }

    /// Each result as a score from 0 to 1, with its count.
    pub(super) fn scores(self) -> impl Iterator<Item = (f64, f64)> {
        (0..5).map(move |result| (result as f64 / 4.0, self.0[result] as f64))
    }

    pub(crate) fn score(self) -> f64 {
        if self.count() == 0 {
            0.5
        } else {
            self.scores()
                .map(|(score, count)| score * count)
                .sum::<f64>()
                / self.count() as f64
        }
    }

    /// The interval is Wilson's score interval, at the effective sample size: the number of coin tosses whose mean
    /// would vary as that of the pairs does. One imagined toss is added to the variance, so a few equal results do not
    /// pass for certainty. A clean sweep has no finite Elo; it is given that of a match with a quarter point dropped.
    pub(crate) fn elo(self) -> Elo {
        let count = self.count().max(1) as f64;
        let score = self.score();
        let squares: f64 = self
            .scores()
            .map(|(result, count)| count * (result - score).powi(2))
            .sum();
        let effective_size =
            count * (self.count() as f64 * score * (1.0 - score) + 0.25) / (squares + 0.25);
        let spread = Z * Z / effective_size;
        let half = (spread * score * (1.0 - score) + spread * spread / 4.0).sqrt();
        let [low, high] =
            [-half, half].map(|offset| (score + spread / 2.0 + offset) / (1.0 + spread));
        let within = |score: f64, margin: f64| elo(score.clamp(margin, 1.0 - margin));
        Elo {
            low: within(low, 1.0 / (80.0 * count)),
            estimate: within(score, 1.0 / (8.0 * count)),
            high: within(high, 1.0 / (80.0 * count)),
        }
    }
}
