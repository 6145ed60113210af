use crate::console::Console;
use crate::flags::GameArgs;
use anyhow::Result;
use evalsmith_arena::{Reading, parse_share};
use evalsmith_toolkit::dataset::import;
use evalsmith_toolkit::games::AnyGame;
use evalsmith_toolkit::text::{count, inputs_table, quoted};
use evalsmith_trainer::Context;
use evalsmith_trainer::Files;
use std::path::PathBuf;

/// Build a dataset: replayed, deduplicated and split
#[derive(clap::Args)]
#[command(after_help = "Example:\n  evalsmith import reversi downloads/ --out games.esd")]
pub struct Args {
    #[command(flatten)]
    pub game: GameArgs,
    /// Files, folders, datasets or -
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<PathBuf>,
    /// Where to write the dataset
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The share of the games to keep for validation
    #[arg(long, value_name = "SHARE", default_value_t = 0.05, value_parser = parse_share)]
    validation: f64,
    #[command(flatten)]
    read: Reading,
}

pub fn run(game: &AnyGame, args: &Args, console: &Console, context: &Context) -> Result<()> {
    let inputs = args.read.inputs(&args.inputs, context)?;
    let _claim = context.claim_for(game, Files::default().reads(&inputs).writes([&args.out]))?;
    let imported = import(
        game,
        &inputs,
        &args.read.options(),
        args.validation,
        &args.out,
        context.report,
    )?;
    let text = format!(
        "{}\n\nwrote {}: {} distinct games, {} of them for validation, with {} positions",
        inputs_table(&imported.inputs),
        quoted(&args.out),
        count(imported.distinct),
        count(imported.validation_games),
        count(imported.positions)
    );
    console.result(serde_json::to_value(imported)?, text)
}
