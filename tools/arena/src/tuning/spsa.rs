//! Simultaneous perturbation stochastic approximation (SPSA). Each pair of games is between two settings on either
//! side of the current one, and the setting moves towards the winner.

use evalsmith_engine::Random;

/// How far the two sides of a pair lie from the setting, as a share of the range.
const FIRST_PERTURBATION: f64 = 0.25;
const LAST_PERTURBATION: f64 = 0.12;

/// The state of SPSA, in places from 0 to 1. It knows nothing of games.
pub(super) struct Spsa {
    pub(super) places: Vec<f64>,
    pub(super) pairs: u64,
    pub(super) seed: u64,
}

impl Spsa {
    fn directions(&self, pair: u64) -> impl Iterator<Item = f64> + use<> {
        let mut random = Random::new(self.seed, !pair);
        std::iter::repeat_with(move || [1.0, -1.0][random.below(2)])
    }

    /// The setting of one side of a pair: 1 for the first, and -1 for the second.
    pub(super) fn perturbed(&self, pair: u64, side: f64) -> impl Iterator<Item = f64> {
        let size = FIRST_PERTURBATION
            + (LAST_PERTURBATION - FIRST_PERTURBATION) * pair as f64 / self.pairs as f64;
        self.places
            .iter()
            .zip(self.directions(pair))
            .map(move |(place, direction)| (place + side * size * direction).clamp(0.0, 1.0))
    }

    /// `lead` is the first side's, from -1 to 1. A longer run has a smaller gain, which shrinks towards its end.
    pub(super) fn learn(&mut self, pair: u64, lead: f64) {
        let gain =
            (self.pairs.max(20) as f64).powf(-0.6) * (1.0 - 0.85 * pair as f64 / self.pairs as f64);
        let directions = self.directions(pair);
        self.places
            .iter_mut()
            .zip(directions)
            .for_each(|(place, direction)| {
                *place = (*place + gain * lead * direction).clamp(0.0, 1.0)
            });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bad_settings_are_brought_back_and_an_idle_one_does_no_harm() {
        let best = [0.2, 0.7];
        let mut random = Random::new(5, 0);
        let mut spsa = Spsa {
            places: vec![0.95, 0.05, 0.5],
            pairs: 2000,
            seed: 1,
        };
        for pair in 0..spsa.pairs {
            let elo = |side: f64| {
                -spsa
                    .perturbed(pair, side)
                    .zip(best)
                    .map(|(place, best)| 600.0 * (place - best).powi(2))
                    .sum::<f64>()
            };
            let chance = 1.0 / (1.0 + 10f64.powf((elo(-1.0) - elo(1.0)) / 400.0));
            spsa.learn(
                pair,
                (0..2)
                    .map(|_| f64::from(random.unit() < chance))
                    .sum::<f64>()
                    - 1.0,
            );
        }
        assert!(
            spsa.places
                .iter()
                .zip(best)
                .all(|(place, best)| (place - best).abs() < 0.12),
            "{:?}",
            spsa.places
        );
    }
}
