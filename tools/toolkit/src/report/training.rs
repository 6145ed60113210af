//! The page of `train`.

use super::links::path_in_command;
use crate::accuracy::Benchmark;
use crate::export::Exported;
use crate::games::AnyGame;
use crate::html::chart::Chart;
use crate::html::page::Page;
use crate::text::{INPUT_HEADER, count, decimal, input_row, quoted};
use crate::training::{additions_text, parent_text};
use evalsmith_arena::short_paths;
use evalsmith_engine::{Error, Game, Scale};
use evalsmith_models::Model;
use evalsmith_trainer::{Epoch, StageReport, Trained};
use std::path::Path;

/// Validation may be this much worse than training before that counts as overfitting.
const OVERFIT: f64 = 1.15;

fn advice(trained: &Trained) -> Vec<String> {
    let mut advice = trained.warnings.clone();
    let rare: u64 = trained
        .by_stage
        .iter()
        .map(|stage| stage.rare_entries)
        .sum();
    let seen: u64 = trained
        .by_stage
        .iter()
        .map(|stage| stage.seen_entries)
        .sum();
    // A model's own scores are far easier to fit than any games.
    let is_rehearsed = trained.parent.is_some() && !trained.added.is_empty();
    if let [.., before, last] = trained.epochs[..]
        && let (Some(earlier), Some(error)) = (before.validation_error, last.validation_error)
    {
        let best = trained.epochs[trained.best_epoch as usize - 1].validation_error;
        if error > 1.01 * best.unwrap_or(error) {
            advice.push(format!(
                "Overfitting: the validation error rose after epoch {}, whose weights were kept. More games help most.",
                trained.best_epoch
            ));
        } else if error > OVERFIT * last.training_error && !is_rehearsed {
            let gap = 100.0 * (error / last.training_error - 1.0);
            advice.push(format!("Overfitting: the error is {gap:.0}% higher on games that training never saw. More games help most; so do fewer or smaller patterns."));
        } else if error < 0.99 * earlier {
            advice.push(
                "The validation error was still falling in the last epoch, so try more with --epochs.".to_string(),
            );
        }
    }
    if 2 * rare > seen {
        let share = 100 * rare / seen;
        advice.push(format!("{share}% of the entries that occur at all occur fewer than {} times in their stage. More games would fill them in.", StageReport::RARE));
    }
    advice
}

pub fn training(
    game: &AnyGame,
    trained: &Trained,
    model: &Model,
    benchmark: Option<&Benchmark>,
) -> Result<Page, Error> {
    let mut page = Page::new(&format!(
        "Training {}",
        short_paths(&[&model.name]).concat()
    ));
    let error = if game.scale() == Scale::Odds {
        "log loss".to_string()
    } else {
        format!("mean error ({})", game.about().unit)
    };
    match benchmark {
        Some(benchmark) => {
            page.verdict(&benchmark.verdict()).text(&format!("{}.", benchmark.caption(game)));
            page.table(&Benchmark::HEADER, benchmark.rows(game));
            page.text("Positions off the path lie a few random moves from a game, as most of those in a search do.")
        }
        None => page.verdict("The model is fitted, but this board has no built-in set to judge it on, so only a match can tell how good it is."),
    };
    for text in [parent_text(trained), additions_text(trained)]
        .iter()
        .flatten()
    {
        page.text(text);
    }
    let player = quoted(Path::new(&format!(
        "model={}",
        path_in_command(Path::new(&model.name))
    )));
    let command = format!(
        "evalsmith match {} --engine {player} --engine model={}-hand --depth 4 --games 100",
        game.arguments(),
        game.name()
    );
    page.next("Accuracy is not yet strength. See how it plays:", &command);
    if benchmark
        .and_then(|own| own.models.last())
        .is_some_and(|shipped| shipped.is_beaten == Some(false))
    {
        page.advice(&format!(
            "The shipped model learned from far more positions. Give more games, or make them with evalsmith improve {}.",
            game.arguments()
        ));
    }
    for advice in advice(trained) {
        page.advice(&(advice[..1].to_uppercase() + advice[1..].trim_end_matches('.') + "."));
    }
    let by_epoch = |figure: fn(&Epoch) -> Option<f64>| {
        trained
            .epochs
            .iter()
            .filter_map(move |epoch| Some((epoch.number.into(), figure(epoch)?)))
    };
    let by_stage = |figure: fn(&StageReport) -> Option<f64>| {
        trained.by_stage.iter().filter_map(move |stage| {
            Some((((stage.plies.0 + stage.plies.1) / 2) as f64, figure(stage)?))
        })
    };
    let curves =
        Chart::new("epoch", &error).line("training", by_epoch(|epoch| Some(epoch.training_error)));
    let mut charts = vec![
        curves
            .line("validation", by_epoch(|epoch| epoch.validation_error))
            .draw("Validation is on games that training never saw."),
    ];
    if trained.by_stage.len() > 1 {
        charts.push(
            Chart::new("moves played", &error)
                .line("validation", by_stage(|stage| stage.validation_error))
                .draw("The error by stage"),
        );
    }
    page.section("How the fit went");
    page.figures(&[
        (
            &format!("validation {error}"),
            decimal(trained.validation_error, 3),
        ),
        ("games", count(trained.games)),
        ("positions", count(trained.positions)),
        (
            "model",
            format!("{} for {}", model.weights.kind(), game.variant()),
        ),
    ]);
    let meaning = if game.scale() == Scale::Odds {
        " A log loss of 0.693 is that of always guessing 50%, and less is better."
    } else {
        ""
    };
    page.text(&format!(
        "The validation error is on games like those of the inputs, so it compares only fits on the same games.{meaning}"
    ));
    page.gallery("charts", charts);
    page.section("The inputs")
        .table(&INPUT_HEADER, trained.inputs.iter().map(input_row));
    page.text("A game that repeats another counts once, and one with a fault is rejected. Moves before the trusted one were random, so they teach nothing.");
    game.learned(
        model,
        &trained.occurrences,
        page.section("What was learned"),
    )?;

    let rare = format!("seen under {} times", StageReport::RARE);
    let row = |stage: &StageReport| {
        let unseen = trained.occurrences.len() as u64 - stage.seen_entries;
        [
            crate::text::span(stage.plies),
            count(stage.positions),
            decimal(stage.validation_error, 3),
            count(stage.seen_entries - stage.rare_entries),
            count(stage.rare_entries),
            count(unseen),
        ]
    };
    page.section("Table entries by stage").text(
        "An entry that is seen rarely has a weight that is mostly guessed. Many of those never seen cannot occur.",
    );
    page.table(
        &[
            "moves played",
            "positions",
            &error,
            "seen often",
            &rare,
            "never seen",
        ],
        trained.by_stage.iter().map(row),
    );
    Ok(page)
}
