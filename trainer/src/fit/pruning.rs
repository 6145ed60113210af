//! Fits the error model of Multi-ProbCut, from searches with the new weights themselves.

use crate::fit::recipe::PruningSettings;
use crate::fit::samples::Samples;
use crate::jobs::Pool;
use crate::regression::algebra::inverse;
use crate::{Progress, Reporter};
use evalsmith_engine::{Error, ErrorModel, Evaluator, Game, Limits, Scale, SearchOptions, Searcher};
use ndarray::{Array1, Array2};

/// Fewer pairs of searches than this cannot be trusted to prune by.
const LEAST_PAIRS: usize = 200;
/// Nearer the end than this, nothing is worth pruning.
const LEAST_LEFT: usize = 8;

/// The terms of a pair of searches, and the difference of their scores.
type Pair = ([f64; ErrorModel::TERMS], f64);

pub(crate) fn fit<G: Game>(
    samples: &Samples<G>,
    evaluator: &G::Evaluator,
    settings: &PruningSettings,
    report: Reporter,
) -> Result<Option<ErrorModel>, Error> {
    // The error model is of margins. The searches of the other games prune by their parameters.
    if settings.positions == 0 || samples.game.scale() != Scale::Margin {
        return Ok(None);
    }
    let game = &samples.game;
    // The weights know their training positions too well, so those are the second choice.
    let plies = &samples.plies[..game.max_ply().saturating_sub(LEAST_LEFT)];
    let each = settings.positions.div_ceil(plies.iter().filter(|ply| !ply.training.is_empty()).count().max(1));
    let mut positions = Vec::new();
    for ply in plies {
        let enough = positions.len() + each;
        for block in ply.validation.iter().chain(&ply.training) {
            if positions.len() < enough {
                positions
                    .extend(samples.read(block)?.iter().map(|sample| sample.position).take(enough - positions.len()));
            }
        }
    }
    report(Progress::Task("measuring search errors", Some(positions.len() as u64)));
    let spawn = || game.searcher(evaluator, &SearchOptions::default());
    let pairs = Pool::new(&spawn)
        .map(&positions, report, |searcher, position| Ok(pairs(game, evaluator, searcher, position, settings)))?
        .concat();
    if pairs.len() < LEAST_PAIRS {
        report(Progress::Warning(
            "there are too few positions to fit the pruning, so searches with this model will not prune",
        ));
        return Ok(None);
    }
    Ok(Some(most_likely(&pairs)))
}

fn pairs<G: Game>(
    game: &G,
    evaluator: &G::Evaluator,
    searcher: &mut G::Searcher,
    position: &G::Position,
    settings: &PruningSettings,
) -> Vec<Pair> {
    let left = (game.max_ply() - game.ply(position)) as u32;
    let depths = (1..=settings.depth.min(left - 1)).chain((left <= settings.exact).then_some(left));
    searcher.forget();
    let mut scores = vec![(0, evaluator.evaluate(position))];
    scores.extend(depths.map(|depth| (depth, searcher.search(position, &Limits::depth(depth)).score)));
    let mut pairs = Vec::new();
    for &(deep, deep_score) in scores.iter().filter(|(deep, _)| *deep >= 3) {
        for &(shallow, score) in
            scores.iter().filter(|&&(shallow, _)| shallow == 0 || (2 * shallow <= deep && (deep - shallow) % 2 == 0))
        {
            pairs.push((ErrorModel::terms(left, game.max_ply() as u32, shallow, deep), f64::from(deep_score - score)));
        }
    }
    pairs
}

/// The model under which the differences are likeliest as normal errors, by Fisher scoring.
fn most_likely(pairs: &[Pair]) -> ErrorModel {
    let terms = Array2::from(pairs.iter().map(|pair| pair.0).collect::<Vec<_>>());
    // The floor stands for the rounding of scores, and keeps a deviation of 0 out of reach.
    let squares: Array1<f64> = pairs.iter().map(|pair| pair.1.powi(2) + 1e-3).collect();
    // The ridge holds a term at 0 where the data says nothing about it.
    let ridge = Array2::from_diag(&Array1::from_shape_fn(ErrorModel::TERMS, |term| if term == 0 { 0.0 } else { 1.0 }));
    let spread = inverse(&(2.0 * terms.t().dot(&terms) + &ridge));
    let mut coefficients = Array1::zeros(ErrorModel::TERMS);
    coefficients[0] = squares.mean().unwrap_or(1.0).ln() / 2.0;
    for _ in 0..100 {
        let surprise = &squares / &terms.dot(&coefficients).mapv(|logarithm: f64| (2.0 * logarithm).exp()) - 1.0;
        let step = spread.dot(&(terms.t().dot(&surprise) - ridge.dot(&coefficients)));
        let largest = terms.dot(&step).fold(0.0f64, |most, change| most.max(change.abs()));
        coefficients.scaled_add(0.5 / largest.max(1.0), &step);
    }
    ErrorModel { coefficients: std::array::from_fn(|term| coefficients[term] as f32) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use evalsmith_engine::Random;

    #[test]
    fn known_deviations_are_recovered() {
        let truth = [0.5, 1.0, -2.0, 0.5, -1.0, 1.2, 0.3, 0.2];
        let deviation = |terms: &[f64], coefficients: &[f32]| {
            terms.iter().zip(coefficients).map(|(t, &c)| t * f64::from(c)).sum::<f64>().exp()
        };
        let mut random = Random::new(1, 0);
        let mut pair = |_| {
            let (left, deep) = (8 + random.below(50) as u32, 3 + random.below(12) as u32);
            let terms = ErrorModel::terms(left, 60, random.below(deep as usize / 2 + 1) as u32, deep);
            (terms, deviation(&terms, &truth) * ((0..12).map(|_| random.unit()).sum::<f64>() - 6.0))
        };
        let pairs: Vec<Pair> = (0..40_000).map(&mut pair).collect();
        let fitted = most_likely(&pairs).coefficients;
        for (terms, _) in &pairs[..200] {
            let ratio = deviation(terms, &fitted) / deviation(terms, &truth);
            assert!((ratio - 1.0).abs() < 0.08, "{terms:?}: {ratio}");
        }
    }
}
