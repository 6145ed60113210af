//! Whether a stated chance of winning comes true that often.

use crate::Case;
use evalsmith_engine::{Analysis, Game, Scale};
use serde::Serialize;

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
    /// The gap that true chances would show in so many results, if no two were of one game. 0 without results.
    pub noise: f64,
}

/// From a ply, a stated chance and a real one for each position.
fn tenths(chances: &[(usize, f64, f64)]) -> Vec<Tenth> {
    let mut tenths = [Tenth::default(); 10];
    for &(_, stated, real) in chances {
        let tenth = &mut tenths[((10.0 * stated) as usize).min(9)];
        tenth.positions += 1;
        tenth.stated += (stated - tenth.stated) / tenth.positions as f64;
        tenth.real += (real - tenth.real) / tenth.positions as f64;
    }
    tenths
        .into_iter()
        .filter(|tenth| tenth.positions > 0)
        .collect()
}

fn gap(chances: &[(usize, f64, f64)]) -> f64 {
    let gaps = tenths(chances)
        .into_iter()
        .map(|tenth| tenth.positions as f64 * (tenth.stated - tenth.real).abs());
    gaps.sum::<f64>() / chances.len() as f64
}

/// The mean gap of wins and losses that are drawn with the stated chances. A tenth's wins are about normal.
fn noise(tenths: &[Tenth]) -> f64 {
    let wins_off = |tenth: &Tenth| {
        let variance = tenth.positions as f64 * tenth.stated * (1.0 - tenth.stated);
        (variance * std::f64::consts::FRAC_2_PI).sqrt()
    };
    let positions: usize = tenths.iter().map(|tenth| tenth.positions).sum();
    tenths.iter().map(wins_off).sum::<f64>() / positions as f64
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
        Some((
            game.ply(&case.position),
            chance(answer.score),
            chance(real?),
        ))
        .filter(|pair| !pair.1.is_nan())
    };
    let mut chances: Vec<_> = cases.iter().zip(answers).filter_map(pair).collect();
    chances.sort_by_key(|chance| chance.0);
    (game.scale() == Scale::Odds && !chances.is_empty()).then(|| Calibration {
        by_results,
        tenths: tenths(&chances),
        gap: gap(&chances),
        gap_by_stage: chances.chunks(chances.len().div_ceil(3)).map(gap).collect(),
        noise: if by_results {
            noise(&tenths(&chances))
        } else {
            0.0
        },
    })
}

#[test]
fn the_gap_is_that_of_the_means_and_not_of_single_games() {
    let honest = [
        (0, 0.75, 1.0),
        (0, 0.75, 1.0),
        (0, 0.75, 1.0),
        (0, 0.75, 0.0),
    ];
    assert_eq!(
        tenths(&honest),
        [Tenth {
            positions: 4,
            stated: 0.75,
            real: 0.75
        }]
    );
    assert_eq!(gap(&[&honest[..], &[(0, 1.0, 0.0)]].concat()), 0.2);
}

#[test]
fn true_chances_show_the_gap_that_is_called_noise() {
    let mut random = evalsmith_engine::Random::new(1, 0);
    let mut gaps = 0.0;
    let mut noises = 0.0;
    for _ in 0..200 {
        let draw = |_| {
            let stated = random.unit();
            (0, stated, f64::from(random.unit() < stated))
        };
        let chances: Vec<_> = (0..1000).map(draw).collect();
        gaps += gap(&chances);
        noises += noise(&tenths(&chances));
    }
    assert!((gaps / noises - 1.0).abs() < 0.06, "{gaps} and {noises}");
}
