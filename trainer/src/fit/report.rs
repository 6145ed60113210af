//! What a training run tells its user.

use super::fill::Shortage;
use super::problem::Problem;
use super::validation::{Part, Tally};
use crate::{Epoch, InputReport};
use evalsmith_engine::Scale;
use evalsmith_models::Model;
use serde::Serialize;

/// Labels whose root mean square is below this share of the best score are too narrow to learn from.
const NARROW: f64 = 0.14;

/// One stage of a trained model.
#[derive(Clone, Debug, Serialize)]
pub struct StageReport {
    /// From 0.
    pub stage: usize,
    /// The first and last number of moves played.
    pub plies: (usize, usize),
    /// Distinct training positions.
    pub positions: u64,
    /// Positions behind `validation_error`.
    pub validation_positions: u64,
    /// The mean error.
    pub validation_error: Option<f64>,
    /// Table entries that occur in the stage.
    pub seen_entries: u64,
    /// Those of them that occur fewer than [`StageReport::RARE`] times.
    pub rare_entries: u64,
}

impl StageReport {
    /// Fewer samples than this say little about a weight.
    pub const RARE: f32 = 10.0;
}

/// Positions that were added to a run of plies.
#[derive(Clone, Debug, Serialize)]
pub struct Addition {
    /// The first and last number of moves played.
    pub plies: (usize, usize),
    /// What was wrong with the inputs there.
    pub shortage: Shortage,
    /// Distinct training positions that the inputs lack.
    pub positions: u64,
}

/// The model that a fit started from.
#[derive(Clone, Debug, Serialize)]
pub struct Parent {
    /// Its file's own name, or its shipped name.
    pub name: String,
    /// Its error on the positions of [`Trained::validation_error`].
    pub validation_error: Option<f64>,
    /// The share of the fit's change that was kept. It is under 1 if more would have made the model less accurate.
    pub kept_change: f32,
    /// The model itself.
    #[serde(skip)]
    pub model: Model,
}

/// The outcome of a training run.
#[derive(Clone, Debug, Serialize)]
pub struct Trained {
    /// Sound records, duplicates included.
    pub games: u64,
    /// Bad records.
    pub rejected: u64,
    /// Distinct training positions.
    pub positions: u64,
    /// Further training positions, which were added at any ply.
    pub opening_positions: u64,
    /// Where those are, and why. They have the scores of `parent` if there is one, and else those of searches.
    pub added: Vec<Addition>,
    /// The model that the fit started from.
    pub parent: Option<Parent>,
    /// Positions behind `validation_error`.
    pub validation_positions: u64,
    /// Validation positions that were left out because training has them too.
    pub leaked_positions: u64,
    /// The mean error of the model as written, on the inputs' own games; `None` with no validation position.
    pub validation_error: Option<f64>,
    /// The same on positions of the inputs that training saw, from the same plies. So the two can be compared.
    pub training_error: Option<f64>,
    /// How much of the last epoch's validation error is due to rounding the weights.
    pub rounding_cost: Option<f64>,
    /// How often the move order puts the played move first, in validation; `None` in a game that fits none.
    pub move_agreement: Option<f64>,
    /// The same for the policy head, in a net that has one.
    pub policy_agreement: Option<f64>,
    /// The speed of the passes over the data, feature extraction included.
    pub positions_per_second: f64,
    /// The error by stage.
    pub by_stage: Vec<StageReport>,
    /// The error by epoch. Where built-in games were added, some of those are validated on too.
    pub epochs: Vec<Epoch>,
    /// The epoch whose weights were kept.
    pub best_epoch: u32,
    /// The size of the model file.
    pub bytes: usize,
    /// What each input gave.
    pub inputs: Vec<InputReport>,
    /// The settings that were not applied, and what is wrong with the data.
    pub warnings: Vec<String>,
    /// How often each row occurs.
    #[serde(skip)]
    pub occurrences: Vec<f32>,
    /// The model as written.
    #[serde(skip)]
    pub model: Model,
}

fn plies(problem: &Problem, stage: usize) -> (usize, usize) {
    let mut plies = problem
        .facts
        .plies(stage)
        .filter(|&ply| ply < problem.facts.max_ply());
    let first = plies.next().unwrap_or(0);
    (first, plies.next_back().unwrap_or(first))
}

pub(super) fn by_stage(problem: &Problem, errors: &[Tally]) -> Vec<StageReport> {
    let stage = |(stage, tally): (usize, &Tally)| StageReport {
        stage,
        plies: plies(problem, stage),
        positions: problem.positions_in(stage),
        validation_positions: tally.count,
        validation_error: tally.mean(),
        seen_entries: problem.occurrences[stage]
            .iter()
            .filter(|&&seen| seen > 0.0)
            .count() as u64,
        rare_entries: problem.occurrences[stage]
            .iter()
            .filter(|&&seen| seen > 0.0 && seen < StageReport::RARE)
            .count() as u64,
    };
    errors.iter().enumerate().map(stage).collect()
}

pub(super) fn additions(problem: &Problem, shortages: &[Shortage]) -> Vec<Addition> {
    let mut additions: Vec<Addition> = Vec::new();
    let plies = problem.samples.plies.iter().zip(shortages).enumerate();
    for (ply, (samples, &shortage)) in plies.filter(|(_, (samples, _))| samples.built_in > 0) {
        match additions.last_mut() {
            Some(last) if last.shortage == shortage && last.plies.1 + 2 >= ply => {
                last.plies.1 = ply;
                last.positions += samples.built_in;
            }
            _ => additions.push(Addition {
                plies: (ply, ply),
                shortage,
                positions: samples.built_in,
            }),
        }
    }
    additions
}

/// What in the data will give a poor model.
pub(super) fn warnings(problem: &Problem, continued: bool) -> Vec<String> {
    let mut warnings = Vec::new();
    let untrained: Vec<usize> = (0..problem.stages.len())
        .filter(|&stage| problem.stages[stage].is_empty())
        .collect();
    for run in untrained
        .chunk_by(|&a, &b| b == a + 1 && problem.nearest_trained(a) == problem.nearest_trained(b))
    {
        let (first, last) = (run[0], run[run.len() - 1]);
        let stages = if first == last {
            format!("stage {first}")
        } else {
            format!("stages {first}-{last}")
        };
        let nearest = format!(
            "the nearest trained stage, {}",
            problem.nearest_trained(first)
        );
        let source = if continued {
            "the starting model"
        } else {
            &nearest
        };
        let (from, to) = (plies(problem, first).0, plies(problem, last).1);
        warnings.push(format!(
            "no samples in {stages} (plies {from}-{to}); the weights there come from {source}"
        ));
    }
    let plies = &problem.samples.plies;
    let part = Part::for_epochs(problem);
    if plies.iter().all(|ply| part.blocks(ply).next().is_none()) {
        warnings.push(
            "there are no validation positions, so the error is unknown and every epoch will run"
                .to_string(),
        );
    }
    let spread = (plies.iter().map(|ply| ply.squared_results).sum::<f64>()
        / problem.positions() as f64)
        .sqrt();
    let is_made_up_for = plies.iter().any(|ply| !ply.held_out.is_empty());
    if problem.facts.scale == Scale::Margin
        && !is_made_up_for
        && spread < NARROW * f64::from(problem.facts.max_score())
    {
        warnings.push(format!(
            "the scores are narrow (root mean square {spread:.1}). Nearly all these games are close, as in an opening \
             book, so the fit never sees a bad position: its error will look low and it will play poorly. Add varied \
             games, such as those of `selfplay`"
        ));
    }
    warnings
}
