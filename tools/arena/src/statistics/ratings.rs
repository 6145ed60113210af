//! Ratings for several players from one fit over all their games: the Bradley-Terry model, by maximum likelihood.

use super::pentanomial::{Elo, Pentanomial, Z};
use evalsmith_trainer::inverse;
use ndarray::{Array1, Array2};

const ELO_PER_LOGIT: f64 = 400.0 / std::f64::consts::LN_10;
/// Drawn pairs that are imagined for each rating, shared among the pairings, so that a clean sweep has a finite one.
const IMAGINED_PAIRS: f64 = 0.25;
/// A pairing's own variance counts beside that of all pairings as its pairs do beside so many.
const POOLED_PAIRS: f64 = 8.0;
const MOST_STEPS: usize = 200;

/// Two players, and the results of the first.
pub(crate) type Results = ([usize; 2], Pentanomial);

/// The ratings, whose mean is 0, and their covariance.
pub(crate) struct Ratings {
    logits: Array1<f64>,
    covariance: Array2<f64>,
}

/// The sum over the pairings of a weight times the outer product of their difference of ratings.
fn laplacian(
    players: usize,
    pairings: &[Results],
    weight: impl Fn(&Results) -> f64,
) -> Array2<f64> {
    let mut matrix = Array2::zeros((players, players));
    for pairing @ &([one, other], _) in pairings {
        let weight = weight(pairing);
        for (row, column, sign) in [
            (one, one, 1.0),
            (other, other, 1.0),
            (one, other, -1.0),
            (other, one, -1.0),
        ] {
            matrix[[row, column]] += sign * weight;
        }
    }
    matrix
}

impl Ratings {
    /// The pairings have to connect all players, though some may have no games.
    ///
    /// A pair of games is the unit, as in a match. Draws and one-sided openings make its score vary less than a coin's,
    /// so the covariance is the sandwich estimate, from how far the pairs really lie from their expected scores.
    pub(crate) fn fit(players: usize, pairings: &[Results]) -> Ratings {
        let imagined = IMAGINED_PAIRS * (players - 1) as f64 / pairings.len().max(1) as f64;
        let count = |pairing: &Results| pairing.1.count() as f64 + imagined;
        let expected = |logits: &Array1<f64>, &([one, other], _): &Results| {
            1.0 / (1.0 + (logits[other] - logits[one]).exp())
        };
        let mut logits = Array1::zeros(players);
        let mut spread = Array2::eye(players);
        for _ in 0..MOST_STEPS {
            let mut gradient = Array1::zeros(players);
            for pairing @ &([one, other], results) in pairings {
                let points = results.score() * results.count() as f64 + imagined / 2.0;
                let surplus = points - count(pairing) * expected(&logits, pairing);
                gradient[one] += surplus;
                gradient[other] -= surplus;
            }
            let information = |pairing: &Results| {
                count(pairing) * expected(&logits, pairing) * (1.0 - expected(&logits, pairing))
            };
            // Only differences are known. The constant pins the mean, and the ridge holds where no games join two groups.
            spread = inverse(
                &(laplacian(players, pairings, information) + 1.0 + 1e-9 * Array2::eye(players)),
            );
            let step = spread.dot(&gradient);
            let longest = step.fold(0.0f64, |most, change: &f64| most.max(change.abs()));
            logits.scaled_add(1.0 / longest.max(1.0), &step);
            if longest < 1e-9 {
                break;
            }
        }
        let coin =
            |pairing: &Results| expected(&logits, pairing) * (1.0 - expected(&logits, pairing));
        let squares = |pairing: &Results| -> f64 {
            pairing
                .1
                .scores()
                .map(|(score, count)| count * (score - expected(&logits, pairing)).powi(2))
                .sum()
        };
        let pairs: f64 = pairings
            .iter()
            .map(|pairing| pairing.1.count() as f64)
            .sum();
        // The fit has taken up some of the scatter.
        let freedom = pairs / (pairs - (players - 1) as f64).max(pairs / 2.0).max(1.0);
        // One imagined toss keeps a few equal results from passing for certainty.
        let dispersion = (freedom * pairings.iter().map(squares).sum::<f64>() + 0.25)
            / (pairings
                .iter()
                .map(|pairing| pairing.1.count() as f64 * coin(pairing))
                .sum::<f64>()
                + 0.25);
        let variance = |pairing: &Results| {
            let pooled = POOLED_PAIRS * dispersion * coin(pairing);
            count(pairing) * (freedom * squares(pairing) + pooled)
                / (pairing.1.count() as f64 + POOLED_PAIRS)
        };
        let covariance = spread
            .dot(&laplacian(players, pairings, variance))
            .dot(&spread);
        Ratings { logits, covariance }
    }

    fn interval(logit: f64, variance: f64) -> Elo {
        let estimate = ELO_PER_LOGIT * logit;
        let margin = Z * ELO_PER_LOGIT * variance.max(0.0).sqrt();
        Elo {
            low: estimate - margin,
            estimate,
            high: estimate + margin,
        }
    }

    /// A player's rating above the mean of all.
    pub(crate) fn elo(&self, player: usize) -> Elo {
        Ratings::interval(self.logits[player], self.covariance[[player, player]])
    }

    /// How far one player is above another.
    pub(crate) fn lead(&self, one: usize, other: usize) -> Elo {
        let variance = self.covariance[[one, one]] + self.covariance[[other, other]]
            - 2.0 * self.covariance[[one, other]];
        Ratings::interval(self.logits[one] - self.logits[other], variance)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::statistics::pentanomial::expected_score;
    use evalsmith_engine::Random;

    /// A pair's half points. Its opening favours one colour, and draws are commonest between equals.
    fn simulate(expected: f64, draws: f64, random: &mut Random) -> usize {
        let lean = (random.unit() - 0.5) * expected.min(1.0 - expected);
        let game = |score: f64| {
            let draw = draws * 2.0 * score.min(1.0 - score);
            let luck = random.unit();
            usize::from(luck < score - draw / 2.0) + usize::from(luck < score + draw / 2.0)
        };
        [expected + lean, expected - lean].map(game).iter().sum()
    }

    #[test]
    fn the_intervals_hold_the_truth_nineteen_times_in_twenty() {
        let mut random = Random::new(1, 0);
        // Players, pairs for each pairing, the range of strengths, the share of draws, and whether it is a gauntlet.
        let cases = [
            (5, 10, 300.0, 0.1, false),
            (3, 100, 200.0, 0.5, false),
            (8, 5, 600.0, 0.0, false),
            (6, 25, 400.0, 0.2, true),
        ];
        for (players, pairs, range, draws, is_gauntlet) in cases {
            let mut held = 0;
            let trials = 1000;
            for _ in 0..trials {
                let truth: Vec<f64> = (0..players).map(|_| range * random.unit()).collect();
                let mut pairings = Vec::new();
                for (one, other) in
                    (0..players).flat_map(|other| (0..other).map(move |one| (one, other)))
                {
                    let mut results = Pentanomial::default();
                    (0..pairs).for_each(|_| {
                        results.0[simulate(
                            expected_score(truth[one] - truth[other]),
                            draws,
                            &mut random,
                        )] += 1
                    });
                    pairings.extend((!is_gauntlet || one == 0).then_some(([one, other], results)));
                }
                let ratings = Ratings::fit(players, &pairings);
                let mean = truth.iter().sum::<f64>() / players as f64;
                let holds = |&player: &usize| {
                    (ratings.elo(player).low..ratings.elo(player).high)
                        .contains(&(truth[player] - mean))
                };
                held += (0..players).filter(holds).count();
            }
            let share = held as f64 / (trials * players) as f64;
            println!("{players} players, {pairs} pairs: {share:.3}");
            assert!(
                (0.93..=0.97).contains(&share),
                "{players} players, {pairs} pairs: {share}"
            );
        }
    }

    #[test]
    fn two_players_are_as_far_apart_as_their_match_says() {
        let results = Pentanomial([20, 100, 200, 160, 45]);
        let lead = Ratings::fit(2, &[([0, 1], results)]).lead(0, 1);
        let match_elo = results.elo();
        for (own, other) in [
            (lead.low, match_elo.low),
            (lead.estimate, match_elo.estimate),
            (lead.high, match_elo.high),
        ] {
            assert!((own - other).abs() < 0.5, "{lead:?} and {match_elo:?}");
        }
    }
}
