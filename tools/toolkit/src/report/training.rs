//! The page of `train`.

use crate::accuracy::Benchmark;
use crate::export::Exported;
use crate::games::AnyGame;
use crate::html::chart::Chart;
use crate::html::page::Page;
use crate::text::{INPUT_HEADER, count, decimal, input_row};
use crate::training::{Advice, additions_text, first_match, parent_text};
use evalsmith_arena::short_paths;
use evalsmith_engine::{Error, Game, Scale};
use evalsmith_models::Model;
use evalsmith_trainer::{Epoch, StageReport, Trained};
use std::path::Path;

/// `saved` is where the model is, if it has been kept.
pub fn training(
    game: &AnyGame,
    trained: &Trained,
    model: &Model,
    saved: Option<&Path>,
    benchmark: Option<&Benchmark>,
    advice: Option<&Advice>,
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
    if let Some(path) = saved {
        page.next(
            "Accuracy is not yet strength. See how it plays:",
            &first_match(game, path),
        );
    }
    for warning in &trained.warnings {
        page.advice(&(warning[..1].to_uppercase() + warning[1..].trim_end_matches('.') + "."));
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
            .draw("Both are measured after each epoch, at the same plies. Validation is on games that training never saw."),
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
        (
            &format!("training {error}"),
            decimal(trained.training_error, 3),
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
    if let Some(advice) = advice {
        page.text(&advice.text);
        if let Some(sweep) = &advice.sweep {
            page.next(&sweep.purpose, &sweep.command);
        }
    }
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
