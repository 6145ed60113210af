//! A sweep's figures.

use super::errors::{Gap, TestSet, Z};
use super::speed::speeds;
use super::verdict::{Evidence, Next};
use crate::games::AnyGame;
use crate::text::{count, decimal, signed};
use crate::training::commands::{Suggestion, match_command, sweep_command};
use evalsmith_arena::{Estimate, Sweep, Vary};
use evalsmith_engine::{Error, Game, Scale};
use evalsmith_models::{Model, default_model};
use evalsmith_trainer::{Context, Files, Progress};
use serde::Serialize;
use std::collections::BTreeMap;
use std::path::Path;

/// One variant. Its Elo and its `error_change` are against the first, and their intervals hold for all rows at once.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Row {
    /// Its settings as one text.
    pub name: String,
    pub settings: BTreeMap<String, String>,
    /// The path of its model.
    pub model: String,
    /// The share of the games that it was fitted on.
    pub share: f64,
    /// `None` if there were no positions to judge on.
    pub error: Option<f64>,
    pub error_margin: Option<f64>,
    pub error_change: Option<Gap>,
    /// The error that `accuracy` gives, which compares with that of any other model.
    pub built_in_error: Option<f64>,
    pub bytes: usize,
    pub nodes_per_second: f64,
    /// The games behind its Elo.
    pub games: u64,
    /// `None` if no games were played.
    pub elo: Option<f64>,
    pub elo_low: Option<f64>,
    pub elo_high: Option<f64>,
}

impl Row {
    /// Its settings but for its share of the games. Rows that have the same lie on one learning curve.
    pub fn curve(&self) -> String {
        let others = self.settings.iter().filter(|own| own.0 != Vary::DATA);
        name_of(others)
    }

    fn set_strength(&mut self, estimate: Estimate, widening: f64) {
        let widened = |end: f64| estimate.elo + widening * (end - estimate.elo);
        self.games = estimate.games;
        self.elo = Some(estimate.elo);
        self.elo_low = Some(widened(estimate.elo_low));
        self.elo_high = Some(widened(estimate.elo_high));
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct SweepResult {
    /// What the figures show, and what to do.
    pub verdict: String,
    /// The row to choose; `None` if the variants cannot be told apart.
    pub best: Option<usize>,
    pub next: Suggestion,
    pub rows: Vec<Row>,
    /// What the errors and the Elo are.
    pub method: String,
    /// The decimals that an error is shown with.
    #[serde(skip)]
    places: usize,
}

fn name_of<'a>(settings: impl Iterator<Item = (&'a String, &'a String)>) -> String {
    let settings = settings.map(|(key, value)| format!("{key}={value}"));
    settings.collect::<Vec<_>>().join(" ")
}

/// By how much a 95% interval has to grow for all comparisons of two rows to hold at once.
/// The formula is within 1% of Bonferroni's quantile.
pub(super) fn widening(rows: usize) -> f64 {
    let comparisons = (rows * (rows - 1) / 2) as f64;
    (Z * Z + 1.8 * comparisons.ln()).sqrt() / Z
}

/// The files that a sweep reads, and that its report may not replace.
pub fn files(game: &AnyGame, sweep: &Sweep) -> Result<Files, Error> {
    let inputs = sweep.inputs(game, &sweep.variants(game)?[0])?;
    // The name of a public archive is no file until the plan has fetched it.
    let present = inputs
        .iter()
        .map(|own| &own.path)
        .filter(|own| own.exists());
    Ok(Files::default()
        .reads_paths(present)
        .uses(sweep.recipe_paths()))
}

/// Measures the models of a sweep whose plan is done.
pub fn conclude(game: &AnyGame, sweep: &Sweep, context: &Context) -> Result<SweepResult, Error> {
    (context.report)(Progress::Task("measuring", None));
    let variants = sweep.variants(game)?;
    let held_out = TestSet::held_out(game, sweep, &variants, context)?;
    let built_in = TestSet::built_in(game)?;
    let set = built_in
        .as_ref()
        .filter(|_| !held_out.is_large())
        .unwrap_or(&held_out);
    let widening = widening(variants.len());
    let mut rows = Vec::new();
    let mut evaluators = Vec::new();
    let mut errors: Vec<Vec<f64>> = Vec::new();
    for (index, variant) in variants.iter().enumerate() {
        let path = sweep.model(game, variant);
        let model = Model::open(&path)?;
        let evaluator = model.evaluator(game)?;
        errors.push(context.install(|| Ok(set.errors(&evaluator)))?);
        let built_in_error = built_in
            .as_ref()
            .and_then(|own| own.mean(&own.errors(&evaluator)));
        evaluators.push(evaluator);
        let error = set.mean(&errors[index]);
        let mut row = Row {
            name: name_of(variant.settings.iter().map(|(key, value)| (key, value))),
            settings: variant.settings.iter().cloned().collect(),
            model: path.display().to_string(),
            share: variant.share,
            error: error.map(|error| error.mean),
            error_margin: error.map(|error| error.margin),
            built_in_error: built_in_error.map(|error| error.mean),
            bytes: model.bytes,
            ..Row::default()
        };
        if index > 0 {
            row.error_change = set.gap(&errors[index], &errors[0], widening);
            if let Some(estimate) = sweep.strength(game, index)? {
                row.set_strength(estimate, widening);
            }
        }
        rows.push(row);
    }
    let games = rows.iter().map(|row| row.games).sum();
    if games > 0 {
        let level = Estimate {
            games,
            score: 0.5,
            elo: 0.0,
            elo_low: 0.0,
            elo_high: 0.0,
        };
        rows[0].set_strength(level, widening);
    }
    let speeds = speeds(game, &evaluators, set.positions(), context)?;
    for (row, speed) in rows.iter_mut().zip(speeds) {
        row.nodes_per_second = speed;
    }

    let places = if game.scale() == Scale::Odds { 4 } else { 2 };
    let evidence = Evidence {
        rows: &rows,
        gap: &|one, other| set.gap(&errors[one], &errors[other], widening),
        terms: match sweep.nodes {
            Some(_) => "at equal nodes",
            None => "at equal time",
        },
        places,
    };
    let verdict = evidence.verdict();
    Ok(SweepResult {
        verdict: verdict.text,
        best: verdict.best,
        next: suggestion(game, sweep, &rows, verdict.next),
        method: method(sweep, &set.caption(game), games > 0),
        rows,
        places,
    })
}

fn method(sweep: &Sweep, errors: &str, has_games: bool) -> String {
    let limit = match sweep.move_time() {
        Some(time) => format!("{} ms", time.as_millis()),
        None => format!("{} nodes", count(sweep.nodes.unwrap_or(0))),
    };
    let elo = if has_games {
        format!("The change and the Elo, at {limit} a move, are against the first variant")
    } else {
        "The change is against the first variant".to_string()
    };
    format!("The error is {errors}. {elo}, with intervals of 95% for all comparisons at once.")
}

fn suggestion(game: &AnyGame, sweep: &Sweep, rows: &[Row], next: Next) -> Suggestion {
    match next {
        Next::PlayOn => {
            let played = sweep.games.max(rows[1].games as u32);
            let longer = Sweep {
                games: if played == 0 {
                    Sweep::GAMES
                } else {
                    4 * played
                },
                dir: Some(sweep.folder(game)),
                ..sweep.clone()
            };
            Suggestion::new(
                "More games narrow the intervals of the Elo. This keeps the models, and the games so far:",
                sweep_command(game, &longer),
            )
        }
        Next::Use(index) => {
            let shipped = default_model(game).unwrap_or_default();
            let model = Path::new(&rows[index].model);
            Suggestion::new(
                "See how it plays against the shipped model:",
                match_command(game, model, shipped, "--time 20"),
            )
        }
    }
}

impl SweepResult {
    pub const HEADER: [&str; 8] = [
        "variant",
        "error",
        "change",
        "built-in set",
        "bytes",
        "nodes/s",
        "Elo",
        "games",
    ];

    pub fn table_rows(&self) -> impl Iterator<Item = [String; 8]> {
        let places = self.places;
        self.rows.iter().enumerate().map(move |(index, row)| {
            let change = row
                .error_change
                .map(|Gap { mean, margin }| format!("{mean:+.places$} +/- {margin:.places$}"));
            let elo = match (row.elo, row.elo_low, row.elo_high) {
                (Some(_), ..) if index == 0 => "0".to_string(),
                (Some(elo), Some(low), Some(high)) => {
                    format!("{} ({} to {})", signed(elo), signed(low), signed(high))
                }
                _ => "-".to_string(),
            };
            [
                row.name.clone(),
                decimal(row.error, places),
                change.unwrap_or("-".to_string()),
                decimal(row.built_in_error, places),
                count(row.bytes),
                count(row.nodes_per_second as u64),
                elo,
                count(row.games),
            ]
        })
    }
}
