//! The generalised sequential probability ratio test (GSPRT) on pentanomial counts, in logistic Elo.

use super::pentanomial::{Pentanomial, expected_score};
use evalsmith_engine::Error;
use serde::Serialize;
use std::str::FromStr;

/// The chance of each kind of wrong verdict.
const ERROR_RATE: f64 = 0.05;
/// Added to each count, so that no result is impossible.
const PRIOR: f64 = 1e-3;

/// The log-likelihood of the results under the likeliest distribution with this mean, less a constant.
///
/// That distribution is the observed one with each share divided by `1 + tilt * (score - mean)`, as in Fishtest's
/// maximum likelihood estimate for a multinomial. The tilt, a Lagrange multiplier, is found by bisection.
fn log_likelihood(pairs: Pentanomial, mean: f64) -> f64 {
    let smoothed = || {
        pairs
            .scores()
            .map(|(score, count)| (score - mean, count + PRIOR))
    };
    let mut low = -1.0 / (1.0 - mean);
    let mut high = 1.0 / mean;
    for _ in 0..48 {
        let tilt = (low + high) / 2.0;
        let excess: f64 = smoothed()
            .map(|(offset, count)| count * offset / (1.0 + tilt * offset))
            .sum();
        if excess > 0.0 {
            low = tilt
        } else {
            high = tilt
        }
    }
    -smoothed()
        .map(|(offset, count)| count * (1.0 + (low + high) / 2.0 * offset).ln())
        .sum::<f64>()
}

/// A test of "the first engine is `elo0` stronger" against "it is `elo1` stronger", each wrongly chosen 5% of the time.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Sprt {
    elo0: f64,
    elo1: f64,
}

/// What a test has shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// The lower Elo is the likelier.
    H0,
    /// The higher Elo is the likelier.
    H1,
    /// More games are needed.
    Undecided,
}

impl Sprt {
    /// The log-likelihood ratio at which, or at minus which, the test ends. It is Wald's.
    pub fn bound() -> f64 {
        ((1.0 - ERROR_RATE) / ERROR_RATE).ln()
    }

    /// The two Elo differences.
    pub fn hypotheses(self) -> [f64; 2] {
        [self.elo0, self.elo1]
    }

    /// The log-likelihood ratio of the higher Elo to the lower.
    pub(crate) fn llr(self, pairs: Pentanomial) -> f64 {
        let [h0, h1] = self
            .hypotheses()
            .map(|elo| log_likelihood(pairs, expected_score(elo)));
        h1 - h0
    }
}

impl Verdict {
    pub(crate) fn of(llr: f64) -> Verdict {
        match llr {
            llr if llr >= Sprt::bound() => Verdict::H1,
            llr if llr <= -Sprt::bound() => Verdict::H0,
            _ => Verdict::Undecided,
        }
    }
}

impl FromStr for Sprt {
    type Err = Error;

    fn from_str(text: &str) -> Result<Sprt, Error> {
        let sprt = text.split_once(',').and_then(|(elo0, elo1)| {
            Some(Sprt {
                elo0: elo0.trim().parse().ok()?,
                elo1: elo1.trim().parse().ok()?,
            })
        });
        let sound =
            |sprt: &Sprt| -1000.0 <= sprt.elo0 && sprt.elo0 < sprt.elo1 && sprt.elo1 <= 1000.0;
        sprt.filter(sound).ok_or_else(|| {
            Error::new("expected ELO0,ELO1 with ELO0 below ELO1, both within 1000, such as 0,20")
        })
    }
}
