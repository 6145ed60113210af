//! What to do after a fit. It advises only what the fit's own figures show.

use super::commands::{Suggestion, match_command, model_word, shipped_word, sweep_command};
use crate::games::AnyGame;
use evalsmith_arena::{Sweep, Train, Vary};
use evalsmith_data::Archived;
use evalsmith_engine::Game;
use evalsmith_models::default_model;
use evalsmith_trainer::{Epoch, Recipe, Trained};
use serde::Serialize;
use std::path::Path;

/// Endless data would win back about half of the gap between the two errors, so a smaller one is not worth more games.
const LEAST_GAP: f64 = 0.03;
/// How much the mean error of one game varies, as a share of that of all.
const SPREAD_OF_A_GAME: f64 = 0.5;
/// An error that falls by this share in the last epoch has not settled.
const STILL_FALLING: f64 = 0.01;

/// What keeps a model from being more accurate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Limit {
    /// It is better on the games that it saw than on others.
    Data,
    /// It was still improving.
    Epochs,
    /// It does no better on the games that it saw: it is too small, or the labels are too noisy.
    Model,
}

/// By what share the validation error is above the training error, and half the width of that figure's 95% interval.
#[derive(Clone, Copy, Debug)]
struct Gap {
    share: f64,
    margin: f64,
}

fn gap(trained: &Trained) -> Option<Gap> {
    let positions = trained.validation_positions as f64;
    let games = trained.games as f64 * positions / (positions + trained.positions as f64);
    let ratio = trained.validation_error? / trained.training_error?;
    ratio.is_finite().then(|| Gap {
        share: ratio - 1.0,
        margin: ratio * 1.96 * SPREAD_OF_A_GAME / games.sqrt(),
    })
}

fn is_still_falling(epochs: &[Epoch]) -> Option<bool> {
    let [before, last] = epochs.last_chunk()?;
    Some(last.validation_error? < (1.0 - STILL_FALLING) * before.validation_error?)
}

/// `None` if the figures do not say.
fn limit(gap: Gap, is_still_falling: bool) -> Option<Limit> {
    if gap.share - gap.margin > LEAST_GAP {
        Some(Limit::Data)
    } else if is_still_falling {
        Some(Limit::Epochs)
    } else if gap.share + gap.margin < LEAST_GAP {
        Some(Limit::Model)
    } else {
        None
    }
}

/// What a fit's figures show.
#[derive(Clone, Debug, Serialize)]
pub struct Advice {
    /// `None` if they do not say.
    pub limit: Option<Limit>,
    pub text: String,
    /// The sweep that measures what more games or a larger model would gain.
    pub sweep: Option<Suggestion>,
}

impl Advice {
    /// `None` if the fit had no validation games.
    pub fn of(game: &AnyGame, settings: &Train, trained: &Trained) -> Option<Advice> {
        let gap = gap(trained)?;
        let limit = limit(gap, is_still_falling(&trained.epochs) == Some(true));
        let figure = format!(
            "The error is {:.1}% {} on games that training never saw than on those that it saw (+/- {:.1})",
            100.0 * gap.share.abs(),
            if gap.share < 0.0 { "lower" } else { "higher" },
            100.0 * gap.margin
        );
        let text = match limit {
            Some(Limit::Data) => format!("{figure}, so more games will help."),
            Some(Limit::Epochs) => format!(
                "The validation error was still falling in epoch {}, the last, so more epochs will help.",
                trained.epochs.len()
            ),
            Some(Limit::Model) => format!(
                "{figure}, so more games of this kind will hardly help. What is left is a larger model, or better labels."
            ),
            None => format!(
                "{figure}, which does not say whether more games or a larger model would help."
            ),
        };
        let sweep = sweep(game, settings, trained, limit)
            .map(|sweep| Suggestion::new("To measure the gain:", sweep_command(game, &sweep)));
        Some(Advice { limit, text, sweep })
    }
}

/// `None` if the games cannot be read again, or there is nothing to vary.
fn sweep(
    game: &AnyGame,
    settings: &Train,
    trained: &Trained,
    limit: Option<Limit>,
) -> Option<Sweep> {
    let fit = &settings.fit;
    let is_gone = |path: &Path| {
        path == Path::new("-") || (path.exists() && !path.is_file() && !path.is_dir())
    };
    let has_made_data = settings.selfplay.is_some() || settings.off_path.is_some();
    // The starter archive has no name to put beside those of the data that was made.
    if fit.source.inputs.iter().any(|path| is_gone(path))
        || (has_made_data && fit.source.is_empty())
    {
        return None;
    }
    let recipe = Recipe::parse(Path::new("its recipe"), &trained.model.provenance.recipe).ok()?;
    // A fit from a model keeps that model's shape.
    let larger = Vary::one_size_larger(&recipe).filter(|_| fit.recipe.from.is_none());
    let vary = match limit {
        Some(Limit::Data) => vec![Vary::half_of_the_data()],
        Some(Limit::Model) => vec![larger?],
        Some(Limit::Epochs) => {
            let epochs = trained.epochs.len();
            vec![format!("fit.epochs={epochs},{}", 2 * epochs).parse().ok()?]
        }
        None => [Vary::half_of_the_data()]
            .into_iter()
            .chain(larger)
            .collect(),
    };
    let mut sweep = Sweep::of(fit, vary);
    sweep.source.inputs.extend(settings.made_archives(game));
    Some(sweep)
}

/// The match that shows whether a model that is saved at `model` plays well.
pub fn first_match(game: &AnyGame, model: &Path) -> String {
    match_command(game, model, &format!("{}-hand", game.name()), "--depth 4")
}

/// The commands that judge a new model, and make a bot of it.
pub fn next_commands(game: &AnyGame, model: &Path) -> Vec<String> {
    let name = game.arguments();
    let path = model_word(model);
    let mut rivals = vec![format!("{}-hand", game.name())];
    rivals.extend(default_model(game).map(String::from));
    rivals.dedup();
    let rivals: Vec<String> = rivals.iter().map(|name| shipped_word(name)).collect();
    let accuracy = game.accuracy_set().map(|_| {
        format!(
            "evalsmith accuracy {name} --model {path} --model {}",
            rivals.join(" --model ")
        )
    });
    let bundle = format!("evalsmith bundle {name} --model {path} --out bot.cpp");
    accuracy
        .into_iter()
        .chain([first_match(game, model), bundle])
        .collect()
}

#[test]
fn a_limit_is_named_only_if_the_whole_interval_shows_it() {
    for (share, margin, is_still_falling, expected) in [
        (0.20, 0.05, false, Some(Limit::Data)),
        (0.20, 0.05, true, Some(Limit::Data)),
        (0.20, 0.30, false, None),
        (0.04, 0.02, false, None),
        (0.01, 0.01, false, Some(Limit::Model)),
        (-0.01, 0.01, false, Some(Limit::Model)),
        (0.01, 0.10, false, None),
        (0.01, 0.01, true, Some(Limit::Epochs)),
    ] {
        let gap = Gap { share, margin };
        assert_eq!(limit(gap, is_still_falling), expected, "{gap:?}");
    }
}
