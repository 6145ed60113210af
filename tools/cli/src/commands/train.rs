use crate::console::Console;
use crate::flags::GameArgs;
use crate::flags::{ReadArgs, Threads};
use anyhow::{Result, bail};
use evalsmith_engine::Scale;
use evalsmith_models::{Model, Output, default_model};
use evalsmith_toolkit::games::Descriptor;
use evalsmith_toolkit::text::{count, decimal, inputs_table, percent, quoted, span, table};
use evalsmith_trainer::{Kind, Recipe, StageReport, Trained, Training, train};
use serde_json::json;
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
    after_help = "Examples:\n  evalsmith train reversi\n  evalsmith train reversi games/ logbook.gam.gz --recipe buro --out buro.esm"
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
}

impl RecipeArgs {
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
        kind.inspect(|&kind| recipe.set_kind(kind));
        self.epochs.inspect(|&epochs| recipe.set_epochs(epochs));
        Ok((recipe, from))
    }
}

pub fn run<G: Descriptor>(game: &G, args: &Args, console: &Console) -> Result<()> {
    let started = Instant::now();
    args.threads.start_pool()?;
    let (recipe, from) = args.recipe.open(game)?;
    let listed = recipe.inputs();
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
    (training.read, training.seed, training.from) = (args.read.options(), args.seed, from);
    (training.resume, training.memory_megabytes) = (args.resume, args.memory);
    args.report.as_deref().map(Output::check).transpose()?;
    let trained = train(game, &training, &|progress| console.progress(progress))?;

    if let Some(path) = &args.report {
        let mut model = trained.model.clone();
        model.name = out.file_name().unwrap_or_default().to_string_lossy().into_owned();
        evalsmith_toolkit::report::training(game, &trained, &model)?.save(path)?;
    }
    let seconds = started.elapsed().as_secs_f64();
    let mut result = json!(trained);
    (result["seconds"], result["seed"], result["out"]) =
        (json!(seconds), json!(args.seed), json!(out.to_string_lossy()));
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

fn summary<G: Descriptor>(game: &G, trained: &Trained) -> String {
    let row = |stage: &StageReport| {
        [
            stage.stage.to_string(),
            span(stage.plies),
            count(stage.positions),
            count(stage.validation_positions),
            decimal(stage.validation_error, 2),
        ]
    };
    let measure =
        if game.scale() == Scale::Margin { format!("{} (mean absolute,", G::UNIT) } else { "(log loss,".to_string() };
    let order = |share| format!("\nthe move order puts the played move first in {}", percent(Some(share)));
    let order = trained.move_agreement.map(order).unwrap_or_default();
    format!(
        "\n{}\n\n{}\n\nvalidation error {} {measure} after epoch {}, on {} positions that training never saw){order}",
        inputs_table(&trained.inputs),
        table(&["stage", "plies", "training", "validation", "error"], trained.by_stage.iter().map(row)),
        decimal(trained.validation_error, 3),
        trained.best_epoch,
        count(trained.validation_positions),
    )
}
