//! A new model beside its parent, the hand-set and the shipped one, on the built-in set.
//! Validation errors on different data do not compare, so this is the figure to go by.

use super::origin;
use crate::games::AnyGame;
use crate::text::{count, decimal};
use evalsmith_data::{Archived, ReadOptions};
use evalsmith_engine::{Analysis, Error, Evaluator, Game, Scale};
use evalsmith_models::{Model, default_model, shipped_models};
use evalsmith_trainer::{CaseFilter, Parent, collect_cases, compare, measure};
use rayon::prelude::*;
use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
pub struct Benchmark {
    pub positions: usize,
    /// The new model first, and the shipped one last.
    pub models: Vec<Benchmarked>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Benchmarked {
    pub name: String,
    /// Whether the fit started from it.
    pub is_parent: bool,
    pub mae: f64,
    pub on_path: Option<f64>,
    pub off_path: Option<f64>,
    /// Whether the new model's error is lower than this one's, unless the 95% interval of the difference holds 0.
    pub is_beaten: Option<bool>,
}

/// `None` for a variant that has no built-in set. `parent` is the model that the fit started from.
pub fn benchmark(
    game: &AnyGame,
    model: &Model,
    parent: Option<&Parent>,
) -> Result<Option<Benchmark>, Error> {
    let hand = format!("{}-hand", game.name());
    let names = shipped_models().into_iter().filter(|&name| name == hand);
    let names = names.chain(default_model(game).filter(|&name| name != hand));
    let shipped: Vec<Model> = names.map(Model::shipped).collect::<Result<_, _>>()?;
    benchmark_against(game, model, parent, &shipped)
}

/// The same beside these shipped models.
pub fn benchmark_against(
    game: &AnyGame,
    model: &Model,
    parent: Option<&Parent>,
    shipped: &[Model],
) -> Result<Option<Benchmark>, Error> {
    let Some(set) = game.accuracy_set() else {
        return Ok(None);
    };
    let cases = collect_cases(
        game,
        &[set],
        &ReadOptions::default(),
        &CaseFilter::default(),
        &|_| {},
    )?;
    let is_parent =
        |other: &Model| parent.is_some_and(|parent| parent.model.sha256 == other.sha256);
    let answer = |model: &Model| {
        let evaluator = model.evaluator(game)?;
        Ok(cases
            .par_iter()
            .map(|case| Analysis::new(None, evaluator.evaluate(&case.position)))
            .collect::<Vec<_>>())
    };
    let own = answer(model)?;
    let benchmarked = |other: &Model| {
        let answers = answer(other)?;
        let figures = measure(game, &cases, &answers);
        let lead = compare(&cases, &answers, &own).mae;
        Ok(Benchmarked {
            name: other.name.clone(),
            is_parent: is_parent(other),
            mae: figures.mae,
            on_path: figures.on_path.map(|own| own.mae),
            off_path: figures.off_path.map(|own| own.mae),
            is_beaten: lead
                .filter(|lead| lead.margin.is_some_and(|margin| lead.mean.abs() > margin))
                .map(|lead| lead.mean > 0.0),
        })
    };
    let mut models = vec![benchmarked(model)?];
    if let Some(parent) = parent.filter(|_| !shipped.iter().any(is_parent)) {
        models.push(Benchmarked {
            name: parent.name.clone(),
            ..benchmarked(&parent.model)?
        });
    }
    for other in shipped {
        models.push(benchmarked(other)?);
    }
    Ok(Some(Benchmark {
        positions: cases.len(),
        models,
    }))
}

impl Benchmark {
    pub const HEADER: [&str; 4] = ["model", "error", "on the path", "off the path"];

    pub fn rows(&self, game: &AnyGame) -> impl Iterator<Item = [String; 4]> {
        let places = if game.scale() == Scale::Odds { 3 } else { 2 };
        let figure = move |error: Option<f64>| decimal(error, places);
        self.models.iter().enumerate().map(move |(index, own)| {
            let role = match index {
                0 => "yours",
                _ if own.is_parent => "parent",
                _ => origin(&own.name),
            };
            [
                format!("{} ({role})", own.name),
                figure(Some(own.mae)),
                figure(own.on_path),
                figure(own.off_path),
            ]
        })
    }

    /// What the table is.
    pub fn caption(&self, game: &AnyGame) -> String {
        let unit = if game.scale() == Scale::Odds {
            "the chance of winning"
        } else {
            game.about().unit
        };
        format!(
            "Mean error in {unit} on the built-in set, {} positions; less is better",
            count(self.positions)
        )
    }

    /// How the new model compares, in one sentence.
    pub fn verdict(&self) -> String {
        let comparison = |other: &Benchmarked| {
            let word = other.is_beaten.map_or("about as accurate as", |is_beaten| {
                if is_beaten {
                    "more accurate than"
                } else {
                    "less accurate than"
                }
            });
            match other.is_parent {
                true => format!("{word} its parent {}", other.name),
                false => format!("{word} the {} {}", origin(&other.name), other.name),
            }
        };
        let mut comparisons: Vec<String> = self.models[1..].iter().map(comparison).collect();
        if let [_, .., last] = &mut comparisons[..] {
            last.insert_str(0, "and ");
        }
        format!("{} is {}.", self.models[0].name, comparisons.join(", "))
    }
}
