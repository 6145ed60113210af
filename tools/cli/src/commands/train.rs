use crate::console::Console;
use crate::flags::{GameArgs, ReadArgs, Threads, check_files};
use anyhow::Result;
use evalsmith_engine::{Game, Scale};
use evalsmith_models::default_model;
use evalsmith_toolkit::accuracy::{Benchmark, benchmark_beside};
use evalsmith_toolkit::games::AnyGame;
use evalsmith_toolkit::text::{count, decimal, inputs_table, percent, quoted, span, table};
use evalsmith_toolkit::training::{Augmentation, RecipeChoice, additions_text, parent_text};
use evalsmith_trainer::{Files, Kind, Progress, StageReport, Trained};
use serde::Serialize;
use std::path::{Path, PathBuf};
use std::time::Instant;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum KindArg {
    Tables,
    Net,
}

/// Fit a model from archives or datasets
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  evalsmith train reversi\n  evalsmith train reversi games/ logbook.gam.gz --recipe buro --out buro.esm\n  \
    evalsmith train reversi --kind net --set net.width=32 --set stages=6"
)]
pub struct Args {
    #[command(flatten)]
    pub game: GameArgs,
    /// Files, folders, datasets or - [default: the recipe's inputs, or else the starter archive]
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    recipe: RecipeArgs,
    /// First play N games that open with random moves, and fit on those too
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    selfplay: Option<u64>,
    /// First label N positions that are a few random moves away from each game, and fit on those too
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1000))]
    off_path: Option<u32>,
    /// Where to write the model [default: GAME.esm]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write a page on how the fit went and what it learned
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// Go on from the checkpoint of an interrupted run
    #[arg(long)]
    resume: bool,
    /// Memory for positions, in MiB; the rest stay on disk beside the model
    #[arg(long, value_name = "MB", default_value_t = 768)]
    memory: usize,
    /// Decides the order of the samples
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    read: ReadArgs,
}

#[derive(clap::Args)]
pub struct RecipeArgs {
    /// What to fit [default: the recipe's kind, or else tables]
    #[arg(long)]
    kind: Option<KindArg>,
    /// A recipe file, or a shipped recipe's name; see `evalsmith recipe`
    #[arg(long, value_name = "RECIPE")]
    recipe: Option<PathBuf>,
    /// Go on from this model, keeping what it knows; its recipe is the default
    #[arg(long, value_name = "MODEL")]
    from: Option<PathBuf>,
    /// The most passes over the data [default: the recipe's]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    epochs: Option<u32>,
    /// Give any key of the recipe another value, such as net.width=64, or fit.built_in=false to fit the inputs alone; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
}

impl RecipeArgs {
    pub fn choice(&self) -> RecipeChoice {
        RecipeChoice {
            recipe: self.recipe.clone(),
            kind: self.kind.map(|kind| match kind {
                KindArg::Tables => Kind::Tables,
                KindArg::Net => Kind::Net,
            }),
            from: self.from.clone(),
            epochs: self.epochs,
            set: self.set.clone(),
        }
    }
}

#[derive(Serialize)]
struct Outcome<'a> {
    #[serde(flatten)]
    trained: &'a Trained,
    seconds: f64,
    seed: u64,
    out: &'a str,
    benchmark: &'a Option<Benchmark>,
}

pub fn run(game: &AnyGame, args: &Args, console: &Console) -> Result<()> {
    let started = Instant::now();
    args.threads.start_pool()?;
    let report = &|progress: Progress| console.progress(progress);
    let out = args
        .out
        .clone()
        .unwrap_or_else(|| format!("{}.esm", game.variant()).into());
    let choice = args.recipe.choice();
    let mut training =
        choice.training(game, &args.read.source(&args.inputs), out.clone(), report)?;
    training.seed = args.seed;
    training.resume = args.resume;
    training.memory_megabytes = args.memory;
    let files = Files::default()
        .reads(&training.inputs)
        .uses(choice.paths());
    let augmentation = Augmentation {
        off_path: args.off_path,
        selfplay: args.selfplay,
    };
    let files = augmentation
        .files(&out)
        .iter()
        .flatten()
        .fold(files, |files, path| files.writes_journal(path));
    check_files(
        game,
        files
            .writes([&out, &training.checkpoint()])
            .writes(&args.report),
    )?;
    augmentation.apply(game, &mut training, report)?;
    let trained = game.train(&training, report)?;

    let mut model = trained.model.clone();
    model.name = out
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned();
    let benchmark = benchmark_beside(game, &model, trained.parent.as_ref())?;
    if let Some(path) = &args.report {
        evalsmith_toolkit::report::training(game, &trained, &model, benchmark.as_ref())?
            .save(path)?;
    }
    let outcome = Outcome {
        trained: &trained,
        seconds: started.elapsed().as_secs_f64(),
        seed: args.seed,
        out: &out.to_string_lossy(),
        benchmark: &benchmark,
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
    paragraphs.push(next_steps(game, out));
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

fn next_steps(game: &AnyGame, out: &Path) -> String {
    let name = game.arguments();
    let hand = format!("{}-hand", game.name());
    let shipped = default_model(game).unwrap_or_default();
    let path = quoted(out);
    let player = quoted(Path::new(&format!("model={}", out.display())));
    format!(
        "Try next:\n  \
         evalsmith accuracy {name} --model {path} --model {hand} --model {shipped}\n  \
         evalsmith match {name} --engine {player} --engine model={hand} --depth 4 --games 100\n  \
         evalsmith bundle {name} --model {path} --route launcher --out bot"
    )
}
