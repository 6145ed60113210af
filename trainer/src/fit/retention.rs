//! Keeping what a starting model knew. Noisy or narrow inputs can outweigh any rehearsal, so the new weights are
//! checked against it, and moved back towards it as far as they have to be.

use super::learner::learner;
use super::problem::Problem;
use super::validation::{self, Part};
use evalsmith_engine::{Error, Weights};

/// The shares of the fit's change that are tried in turn.
const SHARES: [f32; 5] = [0.1, 0.2, 0.4, 0.6, 0.8];
/// The new model may be this many times as far off as the starting one, which is within the noise of the check.
const TOLERANCE: f64 = 1.003;

/// `fitted` if it is as accurate as `parent`, and otherwise a blend of the two that is, with the share of the change that it keeps.
pub(super) fn retain(
    problem: &Problem,
    parent: &Weights,
    fitted: Weights,
) -> Result<(Weights, f32), Error> {
    // The built-in games have every kind of position, and the inputs may not.
    let plies = &problem.samples.plies;
    let part = if plies.iter().any(|ply| !ply.held_out.is_empty()) {
        Part::BuiltIn
    } else {
        Part::Inputs
    };
    let distance = |weights: &Weights| {
        problem.cancel.check()?;
        let engine = problem.game.engine(weights)?;
        Ok::<_, Error>(validation::distance(problem, &*engine, part)?.unwrap_or(0.0))
    };
    let mut least = distance(parent)?;
    if distance(&fitted)? <= TOLERANCE * least {
        return Ok((fitted, 1.0));
    }
    let start = learner(problem, Some(&parent.values))?.state();
    let mut blender = learner(problem, Some(&fitted.values))?;
    let end = blender.state();
    let mut kept = (parent.clone(), 0.0);
    // A blend is often better than either end, so go on from the parent until the error rises again.
    for share in SHARES {
        let between = |(start, end): (&Vec<f32>, &Vec<f32>)| {
            let pairs = start.iter().zip(end);
            pairs
                .map(|(start, end)| start + share * (end - start))
                .collect()
        };
        let state: Vec<Vec<f32>> = start.iter().zip(&end).map(between).collect();
        assert!(blender.restore(&state), "both states are of one recipe");
        let weights = blender.weights()?;
        let distance = distance(&weights)?;
        if distance > TOLERANCE * least {
            break;
        }
        least = least.min(distance);
        kept = (weights, share);
    }
    Ok(kept)
}
