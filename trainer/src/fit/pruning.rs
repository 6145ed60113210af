//! Fits the error model of Multi-ProbCut, from searches with the new weights themselves.

use super::algebra::inverse;
use super::extractor::{Engine, Search};
use super::problem::Problem;
use super::recipe::PruningSettings;
use crate::jobs::Pool;
use crate::{Progress, Reporter};
use evalsmith_engine::{Error, ErrorModel, Scale, SearchOptions};
use ndarray::{Array1, Array2};

/// Fewer pairs of searches than this cannot be trusted to prune by.
const LEAST_PAIRS: usize = 200;
/// Nearer the end than this, nothing is worth pruning.
const LEAST_LEFT: usize = 8;
/// In a fit of so many samples, counted once for each epoch, the searches are a small part of the time.
const LARGE_FIT: u64 = 100_000_000;
/// In a smaller fit only one position in so many is searched in full, by the fit's share of a large one.
const MOST_STRIDE: u64 = 23;
/// The others stop so many plies sooner, and are solved from so many fewer empties.
const SPARED_PLIES: u32 = 3;
const SPARED_EMPTIES: u32 = 5;

/// The terms of a pair of searches, and the difference of their scores.
type Pair = ([f64; ErrorModel::TERMS], f64);

/// A position, and how far it is searched.
struct Probe {
    position: Vec<u8>,
    /// The plies that are left in the game.
    left: u32,
    depths: Vec<u32>,
}

/// `epochs` is the number that the fit took.
pub(super) fn fit(
    problem: &Problem,
    engine: &dyn Engine,
    epochs: usize,
    report: Reporter,
) -> Result<Option<ErrorModel>, Error> {
    let settings = &problem.recipe.pruning;
    // The error model is of margins. The searches of the other games prune by their parameters.
    if settings.positions == 0 || problem.facts.scale != Scale::Margin {
        return Ok(None);
    }
    let work = problem.positions() * epochs as u64;
    let stride = if settings.thorough {
        1
    } else {
        LARGE_FIT.div_ceil(work).min(MOST_STRIDE)
    };
    let probes = probes(problem, settings, stride as usize)?;
    report(Progress::Task(
        "measuring search errors",
        Some(probes.len() as u64),
    ));
    let mut options = SearchOptions::default();
    if stride > 1 {
        // Clearing a large table would take longer than a short search.
        options.table_megabytes = 1;
    }
    let spawn = || engine.search(&options);
    let measure = |search: &mut Search, probe: &Probe| {
        problem.cancel.check()?;
        Ok(pairs(engine, search, probe, problem.facts.max_ply() as u32))
    };
    let pairs = Pool::new(&spawn).map(&probes, report, measure)?.concat();
    if pairs.len() < LEAST_PAIRS {
        report(Progress::Warning(
            "there are too few positions to fit the pruning, so searches with this model will not prune",
        ));
        return Ok(None);
    }
    Ok(Some(most_likely(&pairs)))
}

/// As many positions of each ply. One in `stride` is searched in full.
fn probes(
    problem: &Problem,
    settings: &PruningSettings,
    stride: usize,
) -> Result<Vec<Probe>, Error> {
    let (samples, max_ply) = (problem.samples, problem.facts.max_ply());
    let plies = &samples.plies[..max_ply.saturating_sub(LEAST_LEFT)];
    let each = settings.positions.div_ceil(
        plies
            .iter()
            .filter(|ply| !ply.training.is_empty())
            .count()
            .max(1),
    );
    let (mut probes, mut batch) = (Vec::new(), samples.batch());
    for (ply, blocks) in plies.iter().enumerate() {
        let (enough, left) = (probes.len() + each, (max_ply - ply) as u32);
        // The weights know their training positions too well, so those are the last choice. The inputs may be narrow.
        let unseen = blocks.held_out.iter().chain(&blocks.validation);
        for block in unseen.chain(&blocks.training) {
            if probes.len() == enough {
                break;
            }
            samples.read(block, &mut batch)?;
            for position in batch.positions().take(enough - probes.len()) {
                let spared = u32::from(probes.len() % stride != 0);
                let depth = (settings.depth - spared * SPARED_PLIES)
                    .max(4)
                    .min(left - 1);
                let is_solved = left + spared * SPARED_EMPTIES <= settings.exact;
                let depths = (1..=depth).chain(is_solved.then_some(left)).collect();
                probes.push(Probe {
                    position: position.to_vec(),
                    left,
                    depths,
                });
            }
        }
    }
    Ok(probes)
}

fn pairs(engine: &dyn Engine, search: &mut Search, probe: &Probe, max_ply: u32) -> Vec<Pair> {
    let mut scores = vec![(0, engine.evaluate(&probe.position))];
    scores.extend(
        probe
            .depths
            .iter()
            .copied()
            .zip(search(&probe.position, &probe.depths)),
    );
    let mut pairs = Vec::new();
    for &(deep, deep_score) in scores.iter().filter(|(deep, _)| *deep >= 3) {
        for &(shallow, score) in scores.iter().filter(|&&(shallow, _)| {
            shallow == 0 || (2 * shallow <= deep && (deep - shallow) % 2 == 0)
        }) {
            pairs.push((
                ErrorModel::terms(probe.left, max_ply, shallow, deep),
                f64::from(deep_score - score),
            ));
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
    let ridge = Array2::from_diag(&Array1::from_shape_fn(ErrorModel::TERMS, |term| {
        if term == 0 { 0.0 } else { 1.0 }
    }));
    let spread = inverse(&(2.0 * terms.t().dot(&terms) + &ridge));
    let mut coefficients = Array1::zeros(ErrorModel::TERMS);
    coefficients[0] = squares.mean().unwrap_or(1.0).ln() / 2.0;
    for _ in 0..100 {
        let surprise = &squares
            / &terms
                .dot(&coefficients)
                .mapv(|logarithm: f64| (2.0 * logarithm).exp())
            - 1.0;
        let step = spread.dot(&(terms.t().dot(&surprise) - ridge.dot(&coefficients)));
        let largest = terms
            .dot(&step)
            .fold(0.0f64, |most, change| most.max(change.abs()));
        coefficients.scaled_add(0.5 / largest.max(1.0), &step);
    }
    ErrorModel {
        coefficients: std::array::from_fn(|term| coefficients[term] as f32),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use evalsmith_engine::Random;

    #[test]
    fn known_deviations_are_recovered() {
        let truth = [0.5, 1.0, -2.0, 0.5, -1.0, 1.2, 0.3, 0.2];
        let deviation = |terms: &[f64], coefficients: &[f32]| {
            terms
                .iter()
                .zip(coefficients)
                .map(|(t, &c)| t * f64::from(c))
                .sum::<f64>()
                .exp()
        };
        let mut random = Random::new(1, 0);
        let mut pair = |_| {
            let (left, deep) = (8 + random.below(50) as u32, 3 + random.below(12) as u32);
            let terms =
                ErrorModel::terms(left, 60, random.below(deep as usize / 2 + 1) as u32, deep);
            (
                terms,
                deviation(&terms, &truth) * ((0..12).map(|_| random.unit()).sum::<f64>() - 6.0),
            )
        };
        let pairs: Vec<Pair> = (0..40_000).map(&mut pair).collect();
        let fitted = most_likely(&pairs).coefficients;
        for (terms, _) in &pairs[..200] {
            let ratio = deviation(terms, &fitted) / deviation(terms, &truth);
            assert!((ratio - 1.0).abs() < 0.08, "{terms:?}: {ratio}");
        }
    }
}
