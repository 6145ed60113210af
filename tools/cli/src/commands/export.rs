use crate::console::{Console, usage};
use crate::flags::{VariantArgs, check_plain_files};
use anyhow::Result;
use evalsmith_models::Model;
use evalsmith_toolkit::export::{self, table, write_weights};
use evalsmith_toolkit::games::AnyGame;
use evalsmith_toolkit::text::{count, quoted};
use evalsmith_trainer::{Files, Kind, Recipe, dataset_info};
use serde_json::json;
use std::path::PathBuf;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// An eval.dat for Edax, from a model of the edax recipe
    Edax,
    /// A header for C99 and C++11, with the weights and an evaluator
    C,
    /// Arrays for NumPy
    Npz,
    /// A dataset's positions and labels, to add features to for `fit`
    Csv,
}

/// Write a model's weights, or a dataset's positions, for another program
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  evalsmith export reversi-tables --format c --out evalsmith.h\n  \
    evalsmith export games.esd --format csv --out positions.csv",
    mut_arg("size", |arg| arg.help("The size of the board [default: the model's]")),
    mut_arg("rule", |arg| arg.help("What wins in gomoku [default: the model's]"))
)]
pub struct Args {
    /// A model file or a shipped model's name; for csv, a dataset
    #[arg(value_name = "MODEL|DATASET")]
    source: PathBuf,
    /// What to write
    #[arg(long)]
    format: Format,
    /// Where to write it
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// For c: put the weights in a file in data/ beside the header, even if they would fit in it
    #[arg(long)]
    weights_file: bool,
    /// For csv: the recipe whose stages and labels to use [default: the game's tables]
    #[arg(long, value_name = "RECIPE")]
    recipe: Option<PathBuf>,
    #[command(flatten)]
    variant: VariantArgs,
}

pub fn run(args: &Args, console: &Console) -> Result<()> {
    if (args.weights_file && args.format != Format::C) || (args.recipe.is_some() && args.format != Format::Csv) {
        return Err(usage("--weights-file is for --format c, and --recipe for --format csv"));
    }
    check_plain_files(Files::default().uses([&args.source]).uses(&args.recipe).writes([&args.out]))?;
    if args.format == Format::Csv {
        return positions(&AnyGame::named(&dataset_info(&args.source)?.game)?, args, console);
    }
    let model = Model::open(&args.source)?;
    weights(&args.variant.applied_to(&model.provenance.game)?, &model, args, console)
}

fn positions(game: &AnyGame, args: &Args, console: &Console) -> Result<()> {
    let recipe = Recipe::open(args.recipe.clone().unwrap_or_else(|| game.default_recipe(Kind::Tables).into()))?;
    let rows = table::write(game, &args.source, &recipe, &args.out)?;
    console.result(json!({ "positions": rows }), format!("wrote {} ({} positions)", quoted(&args.out), count(rows)))
}

fn weights(game: &AnyGame, model: &Model, args: &Args, console: &Console) -> Result<()> {
    let format = match args.format {
        Format::Edax => export::Format::Edax,
        Format::C => export::Format::C { weights_file: args.weights_file },
        _ => export::Format::Npz,
    };
    let written = write_weights(game, model, format, &args.out)?;
    let mut text = format!("wrote {} ({} bytes)", quoted(&args.out), count(written.bytes));
    if let Some(path) = &written.weights_file {
        let path = quoted(path.as_ref());
        text += &format!("\nIt loads its weights from {path}. For Botzone, upload that under Manage Storage.");
    }
    console.result(json!(written), text)
}
