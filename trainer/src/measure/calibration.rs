//! Whether a stated chance of winning comes true that often.

use crate::Case;
use evalsmith_engine::{Analysis, Game, Scale};
use serde::Serialize;
use std::collections::BTreeMap;

/// The positions whose stated chance lies in one tenth of the range.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Tenth {
    /// Their number.
    pub positions: usize,
    /// Their mean stated chance.
    pub stated: f64,
    /// How often they were won, with a draw as half.
    pub real: f64,
}

/// Stated chances beside real ones.
#[derive(Clone, Debug, Serialize)]
pub struct Calibration {
    /// Whether the real chances are the results of the games. Otherwise they are the reference's chances.
    pub by_results: bool,
    /// The tenths that have positions, from the least chance on.
    pub tenths: Vec<Tenth>,
    /// The mean gap between the two, with each tenth weighted by its positions.
    pub gap: f64,
    /// The same for the earliest third of the positions, the next, and the latest.
    pub gap_by_stage: Vec<f64>,
    /// The gap that true chances would show in so many games. 0 without results.
    pub noise: f64,
}

/// A position's stated chance, and its real one.
#[derive(Clone, Copy)]
struct Chance {
    record: u64,
    ply: usize,
    stated: f64,
    real: f64,
}

impl Chance {
    fn tenth(&self) -> usize {
        ((10.0 * self.stated) as usize).min(9)
    }
}

fn tenths(chances: &[Chance]) -> Vec<Tenth> {
    let mut tenths = [Tenth::default(); 10];
    for chance in chances {
        let tenth = &mut tenths[chance.tenth()];
        tenth.positions += 1;
        tenth.stated += (chance.stated - tenth.stated) / tenth.positions as f64;
        tenth.real += (chance.real - tenth.real) / tenth.positions as f64;
    }
    tenths
        .into_iter()
        .filter(|tenth| tenth.positions > 0)
        .collect()
}

fn gap(chances: &[Chance]) -> f64 {
    let gaps = tenths(chances)
        .into_iter()
        .map(|tenth| tenth.positions as f64 * (tenth.stated - tenth.real).abs());
    gaps.sum::<f64>() / chances.len() as f64
}

/// The mean gap that luck gives. A game's positions share one result, so each game is one draw, and a tenth's sum of
/// them is about normal.
fn noise(chances: &[Chance]) -> f64 {
    let mut surprises: BTreeMap<(usize, u64), f64> = BTreeMap::new();
    for chance in chances {
        let key = (chance.tenth(), chance.record);
        *surprises.entry(key).or_default() += chance.real - chance.stated;
    }
    let mut variances = [0.0; 10];
    for ((tenth, _), surprise) in surprises {
        variances[tenth] += surprise * surprise;
    }
    let wins_off = variances.map(|variance| (variance * std::f64::consts::FRAC_2_PI).sqrt());
    wins_off.iter().sum::<f64>() / chances.len() as f64
}

/// `None` unless the answers are odds.
pub(super) fn calibration<G: Game>(
    game: &G,
    cases: &[Case<G>],
    answers: &[Analysis<G::Move>],
) -> Option<Calibration> {
    let by_results = 4 * cases.iter().filter(|case| case.result.is_some()).count() >= cases.len();
    let chance = |score: f32| f64::from(Scale::Odds.expectation(score));
    let pair = |(case, answer): (&Case<G>, &Analysis<G::Move>)| {
        let real = if by_results {
            case.result
        } else {
            case.truth.map(|truth| truth.score)
        };
        Some(Chance {
            record: case.record,
            ply: game.ply(&case.position),
            stated: chance(answer.score),
            real: chance(real?),
        })
        .filter(|pair| !pair.stated.is_nan())
    };
    let mut chances: Vec<_> = cases.iter().zip(answers).filter_map(pair).collect();
    chances.sort_by_key(|chance| chance.ply);
    (game.scale() == Scale::Odds && !chances.is_empty()).then(|| Calibration {
        by_results,
        tenths: tenths(&chances),
        gap: gap(&chances),
        gap_by_stage: chances.chunks(chances.len().div_ceil(3)).map(gap).collect(),
        noise: if by_results { noise(&chances) } else { 0.0 },
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chance(record: u64, stated: f64, real: f64) -> Chance {
        Chance {
            record,
            ply: 0,
            stated,
            real,
        }
    }

    #[test]
    fn the_gap_is_that_of_the_means_and_not_of_single_games() {
        let honest = [1.0, 1.0, 1.0, 0.0].map(|real| chance(0, 0.75, real));
        assert_eq!(
            tenths(&honest),
            [Tenth {
                positions: 4,
                stated: 0.75,
                real: 0.75
            }]
        );
        assert_eq!(gap(&[&honest[..], &[chance(0, 1.0, 0.0)]].concat()), 0.2);
    }

    #[test]
    fn true_chances_show_the_gap_that_is_called_noise() {
        let mut random = evalsmith_engine::Random::new(1, 0);
        for positions_of_a_game in [1, 10] {
            let mut gaps = 0.0;
            let mut noises = 0.0;
            for _ in 0..200 {
                let game = |record| {
                    let stated = random.unit();
                    let real = f64::from(random.unit() < stated);
                    vec![chance(record, stated, real); positions_of_a_game]
                };
                let chances: Vec<_> = (0..500).flat_map(game).collect();
                gaps += gap(&chances);
                noises += noise(&chances);
            }
            assert!((gaps / noises - 1.0).abs() < 0.06, "{gaps} and {noises}");
        }
    }
}
