use crate::console::{Console, usage};
use crate::flags::{GameArgs, ReadArgs, Threads, check_files};
use anyhow::{Result, bail};
use evalsmith_data::Archived;
use evalsmith_engine::{ErrorKind, Game, Scale};
use evalsmith_models::{Model, default_model};
use evalsmith_toolkit::games::{AnyGame, Descriptor};
use evalsmith_toolkit::text::{count, decimal, inputs_table, percent, quoted, span, table};
use evalsmith_trainer::{Files, Kind, Progress, Recipe, StageReport, Trained, Training};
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
    /// Start from this model's weights, and by default from its recipe
    #[arg(long, value_name = "MODEL")]
    from: Option<PathBuf>,
    /// The most passes over the data [default: the recipe's]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    epochs: Option<u32>,
    /// Give any key of the recipe another value, such as net.width=64; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
}

impl RecipeArgs {
    /// The names that may be files.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.recipe.iter().chain(&self.from)
    }

    /// The recipe, and the model to start from.
    pub fn open<G: Descriptor>(&self, game: &G) -> Result<(Recipe, Option<Model>)> {
        let kind = self.kind.map(|kind| if matches!(kind, KindArg::Net) { Kind::Net } else { Kind::Tables });
        let from = self.from.as_ref().map(Model::open).transpose()?;
        let inherited = from.as_ref().filter(|model| !model.provenance.recipe.is_empty());
        let inherited = inherited
            .map(|model| Recipe::parse(Path::new(&format!("of {}", model.name)), &model.provenance.recipe))
            .transpose()?;
        let mut recipe = match (&self.recipe, inherited) {
            (Some(name), _) => Recipe::open(name)?,
            (None, Some(recipe)) if kind.is_none_or(|kind| kind == recipe.kind()) => recipe,
            _ => Recipe::open(game.default_recipe(kind.unwrap_or_default()))?,
        };
        let apply_flags = |mut recipe: Recipe| {
            kind.inspect(|&kind| recipe.set_kind(kind));
            self.epochs.inspect(|&epochs| recipe.set_epochs(epochs));
            recipe
        };
        recipe = apply_flags(recipe);
        recipe.set(&self.set).map_err(|error| error.context("--set").with_kind(ErrorKind::Usage))?;
        if let Some(difference) = recipe.first_difference(&apply_flags(recipe.clone())) {
            return Err(usage(format!("--set and another flag give {} different values", difference.key)));
        }
        Ok((recipe, from))
    }
}

#[derive(Serialize)]
struct Outcome<'a> {
    #[serde(flatten)]
    trained: &'a Trained,
    seconds: f64,
    seed: u64,
    out: &'a str,
}

pub fn run(game: &AnyGame, args: &Args, console: &Console) -> Result<()> {
    let started = Instant::now();
    args.threads.start_pool()?;
    let (recipe, from) = args.recipe.open(game)?;
    let listed = recipe.inputs();
    if !listed.is_empty() && !args.inputs.is_empty() {
        console.progress(Progress::Warning("the recipe's inputs are not read, since the command line gives some"));
    }
    let inputs = args.read.inputs(
        &args.inputs,
        if listed.is_empty() { Vec::from_iter(game.starter()) } else { listed },
        console,
    )?;
    if inputs.is_empty() {
        bail!("there is no starter archive for {}; give games, such as those of `selfplay`", game.variant());
    }
    let out = args.out.clone().unwrap_or_else(|| format!("{}.esm", game.variant()).into());
    let mut training = Training::new(recipe, inputs, out.clone());
    training.read = args.read.options();
    training.seed = args.seed;
    training.from = from;
    training.resume = args.resume;
    training.memory_megabytes = args.memory;
    let files = Files::default().reads(&training.inputs).uses(args.recipe.paths());
    check_files(game, files.writes([&out, &training.checkpoint()]).writes(&args.report))?;
    let trained = game.train(&training, &|progress| console.progress(progress))?;

    if let Some(path) = &args.report {
        let mut model = trained.model.clone();
        model.name = out.file_name().unwrap_or_default().to_string_lossy().into_owned();
        evalsmith_toolkit::report::training(game, &trained, &model)?.save(path)?;
    }
    let seconds = started.elapsed().as_secs_f64();
    let result =
        serde_json::to_value(Outcome { trained: &trained, seconds, seed: args.seed, out: &out.to_string_lossy() })?;
    let (name, hand, path) = (game.arguments(), game.name(), quoted(&out));
    let shipped = default_model(game).unwrap_or_default();
    let player = quoted(Path::new(&format!("model={}", out.display())));
    let text = format!(
        "{}\nwrote {path} ({} bytes) in {seconds:.1} s, with seed {}\n\nTry next:\n  \
         evalsmith accuracy {name} --model {path} --model {hand}-hand --model {shipped}\n  \
         evalsmith match {name} --engine {player} --engine model={hand}-hand --depth 4 --games 100\n  \
         evalsmith bundle {name} --model {path} --out bot.rs",
        summary(game, &trained),
        count(trained.bytes),
        args.seed,
    );
    console.result(result, text)
}

fn summary(game: &AnyGame, trained: &Trained) -> String {
    let row = |stage: &StageReport| {
        [
            stage.stage.to_string(),
            span(stage.plies),
            count(stage.positions),
            count(stage.validation_positions),
            decimal(stage.validation_error, 2),
        ]
    };
    let measure = if game.scale() == Scale::Margin {
        format!("{} (mean absolute,", game.about().unit)
    } else {
        "(log loss,".to_string()
    };
    let agreement = |(name, share): (&str, Option<f64>)| {
        share.map(|_| format!("\nthe {name} puts the played move first in {}", percent(share)))
    };
    let agreements = [("move order", trained.move_agreement), ("policy head", trained.policy_agreement)];
    let order: String = agreements.into_iter().filter_map(agreement).collect();
    format!(
        "\n{}\n\n{}\n\nvalidation error {} {measure} after epoch {}, on {} positions that training never saw){order}",
        inputs_table(&trained.inputs),
        table(&["stage", "plies", "training", "validation", "error"], trained.by_stage.iter().map(row)),
        decimal(trained.validation_error, 3),
        trained.best_epoch,
        count(trained.validation_positions),
    )
}
