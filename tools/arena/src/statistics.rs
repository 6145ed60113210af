//! From the results of pairs of games to Elo and the sequential probability ratio test. Counts in, figures out.

use evalsmith_engine::Error;
use serde::Serialize;
use std::str::FromStr;

/// The normal quantile of a 95% interval.
const Z: f64 = 1.959_964;
/// The chance of each kind of wrong verdict.
const ERROR_RATE: f64 = 0.05;

/// How many pairs gave the first engine 0, 0.5, 1, 1.5 and 2 points.
/// The two games of a pair share an opening, so they are not independent, and the pair is the unit.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pairs(pub(crate) [u64; 5]);

fn elo(score: f64) -> f64 {
    400.0 * (score / (1.0 - score)).log10()
}

fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + 10f64.powf(-elo / 400.0))
}

impl Pairs {
    pub(crate) fn count(self) -> u64 {
        self.0.iter().sum()
    }

    /// Each result as a score from 0 to 1, with its count.
    fn scores(self) -> impl Iterator<Item = (f64, f64)> {
        (0..5).map(move |result| (result as f64 / 4.0, self.0[result] as f64))
    }

    pub(crate) fn score(self) -> f64 {
        if self.count() == 0 {
            0.5
        } else {
            self.scores().map(|(score, count)| score * count).sum::<f64>() / self.count() as f64
        }
    }

    /// The low end of the 95% interval, the estimate, and the high end.
    ///
    /// The interval is Wilson's, narrowed by how much less the pairs scatter than coin tosses would. One
    /// imagined toss is added to the scatter, so a few equal results do not pass for certainty. A clean sweep
    /// has no finite Elo; it is given that of a match with a quarter point dropped.
    pub(crate) fn elo(self) -> [f64; 3] {
        let (count, score) = (self.count().max(1) as f64, self.score());
        let scatter: f64 = self.scores().map(|(result, count)| count * (result - score).powi(2)).sum();
        let tosses = count * (self.count() as f64 * score * (1.0 - score) + 0.25) / (scatter + 0.25);
        let spread = Z * Z / tosses;
        let half = (spread * score * (1.0 - score) + spread * spread / 4.0).sqrt();
        let [low, high] = [-half, half].map(|offset| (score + spread / 2.0 + offset) / (1.0 + spread));
        let within = |score: f64, margin: f64| elo(score.clamp(margin, 1.0 - margin));
        [within(low, 1.0 / (80.0 * count)), within(score, 1.0 / (8.0 * count)), within(high, 1.0 / (80.0 * count))]
    }

    /// The log-likelihood of the results under the likeliest distribution with this mean, less a constant.
    fn log_likelihood(self, mean: f64) -> f64 {
        // That distribution is the observed one with each share divided by 1 + tilt * (score - mean).
        let smoothed = || self.scores().map(|(score, count)| (score - mean, count + 1e-3));
        let (mut low, mut high) = (-1.0 / (1.0 - mean), 1.0 / mean);
        for _ in 0..48 {
            let tilt = (low + high) / 2.0;
            let excess: f64 = smoothed().map(|(offset, count)| count * offset / (1.0 + tilt * offset)).sum();
            if excess > 0.0 { low = tilt } else { high = tilt }
        }
        -smoothed().map(|(offset, count)| count * (1.0 + (low + high) / 2.0 * offset).ln()).sum::<f64>()
    }
}

/// A test of "the first engine is `elo0` stronger" against "it is `elo1` stronger", each wrongly chosen 5% of the time.
#[derive(Clone, Copy, Debug, PartialEq)]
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
    /// The log-likelihood ratio at which, or at minus which, the test ends.
    pub fn bound() -> f64 {
        ((1.0 - ERROR_RATE) / ERROR_RATE).ln()
    }

    /// The two Elo differences.
    pub fn hypotheses(self) -> [f64; 2] {
        [self.elo0, self.elo1]
    }

    pub(crate) fn test(self, pairs: Pairs) -> (f64, Verdict) {
        let [h0, h1] = self.hypotheses().map(|elo| pairs.log_likelihood(expected_score(elo)));
        match h1 - h0 {
            llr if llr >= Sprt::bound() => (llr, Verdict::H1),
            llr if llr <= -Sprt::bound() => (llr, Verdict::H0),
            llr => (llr, Verdict::Undecided),
        }
    }
}

impl FromStr for Sprt {
    type Err = Error;

    fn from_str(text: &str) -> Result<Sprt, Error> {
        let sprt = text
            .split_once(',')
            .and_then(|(elo0, elo1)| Some(Sprt { elo0: elo0.trim().parse().ok()?, elo1: elo1.trim().parse().ok()? }));
        let sound = |sprt: &Sprt| -1000.0 <= sprt.elo0 && sprt.elo0 < sprt.elo1 && sprt.elo1 <= 1000.0;
        sprt.filter(sound)
            .ok_or_else(|| Error::new("expected ELO0,ELO1 with ELO0 below ELO1, both within 1000, such as 0,20"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use evalsmith_engine::Random;

    /// A pair's result, where the opening favours one colour and a tenth of the games are drawn.
    fn simulate(elo: f64, random: &mut Random) -> usize {
        let edge = 0.4 * (random.unit() - 0.5);
        let mut game = |score: f64| match random.unit() {
            draw if draw < score - 0.05 => 2,
            draw => usize::from(draw < score + 0.05),
        };
        game(expected_score(elo) + edge) + game(expected_score(elo) - edge)
    }

    #[test]
    fn every_tally_gives_finite_ordered_figures() {
        for code in 0..4usize.pow(5) {
            let pairs = Pairs(std::array::from_fn(|result| [0, 1, 7, 1_000_000][code >> (2 * result) & 3]));
            let [low, estimate, high] = pairs.elo();
            assert!(
                low.is_finite() && high.is_finite() && low < estimate && estimate < high,
                "{pairs:?}: {low} {estimate} {high}"
            );
            assert_eq!(estimate.partial_cmp(&0.0), pairs.score().partial_cmp(&0.5));
            for text in ["0,5", "-1000,1000", "999,1000"] {
                assert!(text.parse::<Sprt>().unwrap().test(pairs).0.is_finite(), "{pairs:?} {text}");
            }
        }
    }

    #[test]
    fn three_points_in_four_is_191_elo() {
        assert!((Pairs([0, 0, 50, 0, 50]).elo()[1] - 190.85).abs() < 0.01);
    }

    #[test]
    fn the_interval_holds_the_truth_95_times_in_100() {
        let mut random = Random::new(1, 0);
        let mut covers = |_: &i32| {
            let mut pairs = Pairs::default();
            (0..100).for_each(|_| pairs.0[simulate(80.0, &mut random)] += 1);
            (pairs.elo()[0]..pairs.elo()[2]).contains(&80.0)
        };
        let covered = (0..4000).filter(&mut covers).count();
        assert!((3740..3860).contains(&covered), "{covered}");
    }

    #[test]
    fn the_test_errs_5_times_in_100_under_either_hypothesis() {
        let sprt: Sprt = "0,40".parse().unwrap();
        for (truth, wrong) in [(0.0, Verdict::H1), (40.0, Verdict::H0)] {
            let verdict = |run: u64| {
                let (mut random, mut pairs) = (Random::new(truth as u64, run), Pairs::default());
                let step = || {
                    pairs.0[simulate(truth, &mut random)] += 1;
                    sprt.test(pairs).1
                };
                std::iter::repeat_with(step).find(|&verdict| verdict != Verdict::Undecided)
            };
            let errors = (0..2000).filter(|&run| verdict(run) == Some(wrong)).count();
            println!("{errors} wrong verdicts in 2000 at {truth} Elo");
            assert!((65..=125).contains(&errors), "{errors} at {truth} Elo");
        }
    }
}
