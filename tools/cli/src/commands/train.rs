use crate::console::Console;
use crate::flags::{GameArgs, ResumeArg};
use crate::interrupt::resumable;
use anyhow::Result;
use evalsmith_arena::{Train, train};
use evalsmith_engine::{Game, Scale};
use evalsmith_toolkit::accuracy::{Benchmark, benchmark};
use evalsmith_toolkit::games::AnyGame;
use evalsmith_toolkit::text::{count, decimal, inputs_table, percent, quoted, span, table};
use evalsmith_toolkit::training::{Advice, additions_text, next_commands, parent_text};
use evalsmith_trainer::Context;
use evalsmith_trainer::{StageReport, Trained};
use serde::Serialize;
use std::path::{Path, PathBuf};
use std::time::Instant;

/// Fit a model from archives or datasets
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  evalsmith train reversi\n  evalsmith train reversi games/ logbook.gam.gz --recipe buro --out buro.esm\n  \
    evalsmith train reversi --kind net --set net.width=32 --set stages=6",
mut_arg("inputs", |arg| arg.help("Files, folders, datasets, the names of public archives, or - [default: the recipe's inputs, or else the starter archive]"))
)]
pub struct Args {
    #[command(flatten)]
    pub game: GameArgs,
    #[command(flatten)]
    settings: Train,
    /// Write a page on how the fit went and what it learned
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    #[command(flatten)]
    running: ResumeArg,
}

#[derive(Serialize)]
struct Outcome<'a> {
    #[serde(flatten)]
    trained: &'a Trained,
    seconds: f64,
    seed: u64,
    out: &'a str,
    benchmark: &'a Option<Benchmark>,
    advice: &'a Option<Advice>,
}

pub fn run(game: &AnyGame, args: &Args, console: &Console, context: &Context) -> Result<()> {
    let started = Instant::now();
    let context = &args.running.context(context)?;
    let out = args.settings.fit.out(game);
    let (trained, _claim) =
        train(game, &args.settings, args.report.as_deref(), context).map_err(resumable)?;

    let mut model = trained.model.clone();
    model.name = out
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned();
    let benchmark = benchmark(game, &model, trained.parent.as_ref())?;
    let advice = Advice::of(game, &args.settings, &trained);
    if let Some(path) = &args.report {
        let saved = out.is_file().then_some(out.as_path());
        evalsmith_toolkit::report::training(
            game,
            &trained,
            &model,
            saved,
            benchmark.as_ref(),
            advice.as_ref(),
        )?
        .save(path)?;
    }
    let outcome = Outcome {
        trained: &trained,
        seconds: started.elapsed().as_secs_f64(),
        seed: args.settings.fit.seed,
        out: &out.to_string_lossy(),
        benchmark: &benchmark,
        advice: &advice,
    };
    console.result(serde_json::to_value(&outcome)?, text(game, &outcome))
}

fn text(game: &AnyGame, outcome: &Outcome) -> String {
    let out = Path::new(outcome.out);
    let written = format!(
        "wrote {} ({} bytes) in {:.1} s, with seed {}",
        quoted(out),
        count(outcome.trained.bytes),
        outcome.seconds,
        outcome.seed
    );
    let mut paragraphs = vec![
        inputs_table(&outcome.trained.inputs),
        stages_table(outcome.trained),
        format!("{}\n{written}", summary(game, outcome.trained)),
    ];
    if let Some(benchmark) = outcome.benchmark {
        paragraphs.push(comparison(game, benchmark));
    }
    if let Some(advice) = outcome.advice {
        let sweep = advice.sweep.as_ref().map(|sweep| format!(" {sweep}"));
        paragraphs.push(advice.text.clone() + &sweep.unwrap_or_default());
    }
    paragraphs.push(format!(
        "Try next:\n  {}",
        next_commands(game, out).join("\n  ")
    ));
    format!("\n{}", paragraphs.join("\n\n"))
}

fn stages_table(trained: &Trained) -> String {
    let row = |stage: &StageReport| {
        [
            stage.stage.to_string(),
            span(stage.plies),
            count(stage.positions),
            count(stage.validation_positions),
            decimal(stage.validation_error, 2),
        ]
    };
    let header = ["stage", "plies", "training", "validation", "error"];
    table(&header, trained.by_stage.iter().map(row))
}

fn summary(game: &AnyGame, trained: &Trained) -> String {
    let measure = match game.scale() {
        Scale::Margin => format!("{} (mean absolute,", game.about().unit),
        Scale::Odds => "(log loss,".to_string(),
    };
    let mut lines = vec![format!(
        "validation error {} {measure} after epoch {}, on {} positions of the inputs that training never saw)",
        decimal(trained.validation_error, 3),
        trained.best_epoch,
        count(trained.validation_positions),
    )];
    if let Some(error) = trained.training_error {
        lines.push(format!(
            "training error {error:.3} (the same measure, on positions that it saw)"
        ));
    }
    for (name, share) in [
        ("move order", trained.move_agreement),
        ("policy head", trained.policy_agreement),
    ] {
        if share.is_some() {
            lines.push(format!(
                "the {name} puts the played move first in {}",
                percent(share)
            ));
        }
    }
    lines.extend(additions_text(trained));
    lines.extend(parent_text(trained));
    lines.join("\n")
}

fn comparison(game: &AnyGame, benchmark: &Benchmark) -> String {
    let rows = table(&Benchmark::HEADER, benchmark.rows(game));
    format!(
        "{}:\n{rows}\n{}",
        benchmark.caption(game),
        benchmark.verdict()
    )
}
