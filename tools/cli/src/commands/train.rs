use crate::console::Console;
use crate::games::{GameArgs, Listed};
use crate::options::{ReadArgs, Threads};
use crate::table::{count, decimal, inputs_table, quoted, span, table};
use anyhow::Result;
use evalsmith_models::Model;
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
    pub fn open<G: Listed>(&self) -> Result<(Recipe, Option<Model>)> {
        let kind = self.kind.map(|kind| if matches!(kind, KindArg::Net) { Kind::Net } else { Kind::Tables });
        let from = self.from.as_ref().map(Model::open).transpose()?;
        let inherited = from.as_ref().filter(|model| !model.provenance.recipe.is_empty());
        let inherited = inherited
            .map(|model| Recipe::parse(Path::new(&format!("of {}", model.name)), &model.provenance.recipe))
            .transpose()?;
        let mut recipe = match (&self.recipe, inherited) {
            (Some(name), _) => Recipe::open(name)?,
            (None, Some(recipe)) if kind.is_none_or(|kind| kind == recipe.kind()) => recipe,
            _ => Recipe::open(G::default_recipe(kind.unwrap_or_default()))?,
        };
        kind.inspect(|&kind| recipe.set_kind(kind));
        self.epochs.inspect(|&epochs| recipe.set_epochs(epochs));
        Ok((recipe, from))
    }
}

pub fn run<G: Listed>(game: &G, args: &Args, console: &Console) -> Result<()> {
    let started = Instant::now();
    args.threads.start_pool()?;
    let (recipe, from) = args.recipe.open::<G>()?;
    let listed = recipe.inputs();
    let inputs =
        args.read.inputs(&args.inputs, if listed.is_empty() { Vec::from_iter(game.starter()) } else { listed })?;
    let out = args.out.clone().unwrap_or_else(|| format!("{}.esm", game.name()).into());
    let mut training = Training::new(recipe, inputs, out.clone());
    (training.read, training.seed, training.from) = (args.read.options(), args.seed, from);
    (training.resume, training.memory_megabytes) = (args.resume, args.memory);
    let trained = train(game, &training, &|progress| console.progress(progress))?;

    let seconds = started.elapsed().as_secs_f64();
    let mut result = json!(trained);
    (result["seconds"], result["seed"], result["out"]) =
        (json!(seconds), json!(args.seed), json!(out.to_string_lossy()));
    let (name, path) = (game.name(), quoted(&out));
    let player = quoted(Path::new(&format!("model={}", out.display())));
    let text = format!(
        "{}\nwrote {path} ({:.1} MB) in {seconds:.1} s, with seed {}\n\nTry next:\n  \
         evalsmith accuracy {name} --model {path} --model {name}-hand --model {name}-tables\n  \
         evalsmith match {name} --engine {player} --engine model={name}-hand --depth 4 --games 100\n  \
         evalsmith bundle {name} --model {path} --out bot.rs",
        summary::<G>(&trained),
        trained.bytes as f64 / 1e6,
        args.seed,
    );
    console.result(result, text)
}

fn summary<G: Listed>(trained: &Trained) -> String {
    let row = |stage: &StageReport| {
        [
            stage.stage.to_string(),
            span(stage.plies),
            count(stage.positions),
            count(stage.validation_positions),
            decimal(stage.validation_error, 2),
        ]
    };
    format!(
        "\n{}\n\n{}\n\nvalidation error {} {} (mean absolute, after epoch {}, on {} positions that training never saw)",
        inputs_table(&trained.inputs),
        table(&["stage", "plies", "training", "validation", "error"], trained.by_stage.iter().map(row)),
        decimal(trained.validation_error, 3),
        G::UNIT,
        trained.best_epoch,
        count(trained.validation_positions),
    )
}
