//! Temperature scaling: one factor on all of a model's scores, which makes its chances come true.

use crate::Case;
use evalsmith_engine::network::{Numbers, Op};
use evalsmith_engine::{Error, Evaluator, Game, Network, Scale, Values, Weights};

/// The positions of about a hundred games. With so many, a factor is trusted halfway.
const PRIOR: f64 = 4000.0;
/// A flatter evaluation would lose too much to rounding.
const LEAST: f64 = 0.5;

/// A stated logit, and the outcome from 0 to 1.
type Forecast = (f32, f32);

/// Scales the scores of `weights`, which are odds, down to what the results of the cases' games bear out.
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
        (score.abs() < decided).then_some((score / Scale::POINTS_PER_LOGIT, outcome))
    };
    let forecasts: Vec<Forecast> = cases.iter().filter_map(forecast).collect();
    if forecasts.is_empty() {
        return Err(Error::new(
            "none of the positions is from a game with a result; give finished games",
        ));
    }
    let factor = factor(&forecasts);
    weights.values = scaled(&weights.values, factor)?;
    Ok(factor)
}

/// The factor up to 1 that has the least log loss, drawn towards 1 where the forecasts are few.
fn factor(forecasts: &[Forecast]) -> f64 {
    let slope = |factor: f64| {
        let term = |&(logit, outcome): &Forecast| {
            let chance = 1.0 / (1.0 + (-factor * f64::from(logit)).exp());
            (chance - f64::from(outcome)) * f64::from(logit)
        };
        forecasts.iter().map(term).sum::<f64>()
    };
    // The loss is convex, so its slope says on which side the best factor lies.
    let mut low = LEAST;
    let mut high = 1.0;
    for _ in 0..8 {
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
    match values {
        Values::Tables(tables) => {
            let mut tables = tables.clone();
            for weight in tables.stages.iter_mut().flatten() {
                *weight = scale((*weight).into()) as i16;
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
                        .expect("smaller numbers fit");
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

    /// Forecasts whose true logit is this share of the stated one.
    fn forecasts(count: usize, share: f32) -> Vec<Forecast> {
        let logits = (0..count).map(|index| (index % 41) as f32 / 5.0 - 4.0);
        logits
            .map(|logit| (logit, 1.0 / (1.0 + (-share * logit).exp())))
            .collect()
    }

    #[test]
    fn the_factor_is_the_true_one_where_there_are_games_enough() {
        for (count, share, expected) in [
            (400_000, 0.7, 0.7),
            (4000, 0.7, 0.85),
            (400_000, 1.3, 1.0),
            (400_000, 0.1, LEAST),
        ] {
            let found = factor(&forecasts(count, share));
            assert!((found - expected).abs() < 0.01, "{count}, {share}: {found}");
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
