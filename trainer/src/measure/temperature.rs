//! Temperature scaling: one factor on all of a model's scores, which makes its chances come true.

use crate::Case;
use evalsmith_engine::network::{Numbers, Op};
use evalsmith_engine::{Error, Evaluator, Game, Network, Scale, Values, Weights, check_sums};

/// The positions of about a hundred games. With so many, a factor is trusted halfway.
const PRIOR: f64 = 4000.0;
/// A flatter evaluation would lose too much to rounding.
const LEAST: f64 = 0.5;
/// A steeper one would call too many games decided.
const MOST: f64 = 1.5;

/// A stated score, and the outcome from 0 to 1.
type Forecast = (f32, f32);

/// Scales the scores of `weights`, which are odds, to what the results of the cases' games bear out.
/// Returns the factor.
pub fn calibrate<G: Game>(
    game: &G,
    weights: &mut Weights,
    cases: &[Case<G>],
) -> Result<f64, Error> {
    let evaluator = game.evaluator(weights)?;
    // The rules decide such a score, or it is clamped. Neither kind would follow the weights.
    let decided = (Scale::DECIDED - 1) as f32;
    let forecast = |case: &Case<G>| {
        let outcome = Scale::Odds.expectation(case.result?);
        let score = evaluator.evaluate(&case.position);
        (score.abs() < decided).then_some((score, outcome))
    };
    let forecasts: Vec<Forecast> = cases.iter().filter_map(forecast).collect();
    if forecasts.is_empty() {
        return Err(Error::new(
            "none of the positions is from a game with a result; give finished games",
        ));
    }
    let factor = factor(&forecasts);
    weights.values = scaled(&weights.values, factor)?;
    check_sums(game, weights)?;
    Ok(factor)
}

/// The factor that has the least log loss, drawn towards 1 where the forecasts are few.
fn factor(forecasts: &[Forecast]) -> f64 {
    let slope = |factor: f64| {
        let term = |&(score, outcome): &Forecast| {
            let chance = Scale::Odds.expectation(factor as f32 * score);
            f64::from((chance - outcome) * score)
        };
        forecasts.iter().map(term).sum::<f64>()
    };
    // The loss is convex, so its slope says on which side the best factor lies.
    let mut low = LEAST;
    let mut high = MOST;
    for _ in 0..9 {
        let middle = (low + high) / 2.0;
        if slope(middle) > 0.0 {
            high = middle;
        } else {
            low = middle;
        }
    }
    let count = forecasts.len() as f64;
    (count * high + PRIOR) / (count + PRIOR)
}

fn scaled(values: &Values, factor: f64) -> Result<Values, Error> {
    let scale = |number: i32| (f64::from(number) * factor).round() as i32;
    let too_large = || Error::new(format!("its weights are too large to scale by {factor:.2}"));
    match values {
        Values::Tables(tables) => {
            let mut tables = tables.clone();
            for weight in tables.stages.iter_mut().flatten() {
                *weight = i16::try_from(scale((*weight).into())).map_err(|_| too_large())?;
            }
            Ok(Values::Tables(tables))
        }
        Values::Net(network) => {
            let plan = network.plan();
            let mut tensors = network.tensors().to_vec();
            // The score is linear in these, and the policy reads none of them.
            for op in &plan.ops {
                if let Op::Dot { weights: tensor } | Op::Score { bias: tensor, .. } = *op {
                    let numbers = tensors[tensor].iter().map(|number| Some(scale(number)));
                    tensors[tensor] = Numbers::collect(plan.tensors[tensor].bits, numbers)
                        .ok_or_else(too_large)?;
                }
            }
            let architecture = network.architecture().clone();
            Network::new(architecture, plan.dimensions, tensors).map(Values::Net)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use evalsmith_engine::amazons::Amazons;
    use evalsmith_engine::nogo::NoGo;
    use evalsmith_models::Model;

    /// Forecasts whose true score is this share of the stated one.
    fn forecasts(count: usize, share: f32) -> Vec<Forecast> {
        let scores = (0..count).map(|index| (index % 41) as f32 * 2.0 - 40.0);
        scores
            .map(|score| (score, Scale::Odds.expectation(share * score)))
            .collect()
    }

    #[test]
    fn the_factor_is_the_true_one_where_there_are_games_enough() {
        for (count, share, expected) in [
            (400_000, 0.7, 0.7),
            (4000, 0.7, 0.85),
            (400_000, 1.3, 1.3),
            (400_000, 3.0, MOST),
            (400_000, 0.1, LEAST),
        ] {
            let found = factor(&forecasts(count, share));
            assert!((found - expected).abs() < 0.01, "{count}, {share}: {found}");
        }
    }

    #[test]
    fn weights_that_outgrow_their_integers_are_refused() {
        for name in ["amazons", "nogo"] {
            let weights = Model::shipped(name).unwrap().weights;
            let error = scaled(&weights.values, 1e4).unwrap_err();
            assert!(error.to_string().contains("too large"), "{error}");
        }
    }

    #[test]
    fn scaling_changes_the_scores_alone() {
        fn check<G: Game>(game: &G, moves: &str) {
            let mut weights = Model::shipped(game.name()).unwrap().weights;
            let position = game.parse_position(moves).unwrap();
            let before = game.evaluator(&weights).unwrap();
            weights.values = scaled(&weights.values, 0.5).unwrap();
            let after = game.evaluator(&weights).unwrap();
            let score = before.evaluate(&position);
            assert!(score.abs() > 3.0, "{score}");
            assert!((after.evaluate(&position) - score / 2.0).abs() < 0.5);
            assert!(after.policy(&position) == before.policy(&position));
        }
        check(&Amazons::default(), "c8-b8/a8 c1-c5/b6 b8-a7/b8");
        check(&NoGo, "a2 e4 b1 e6");
    }
}
