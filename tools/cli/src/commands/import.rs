use crate::console::Console;
use crate::flags::GameArgs;
use crate::flags::{ReadArgs, Threads, parse_share};
use anyhow::Result;
use evalsmith_toolkit::games::Descriptor;
use evalsmith_toolkit::text::{count, inputs_table, quoted};
use evalsmith_trainer::import;
use serde_json::json;
use std::path::PathBuf;

/// Build a dataset: replayed, deduplicated and split
#[derive(clap::Args)]
#[command(after_help = "Example:\n  evalsmith import reversi downloads/ --out games.esd", mut_arg("threads", |arg| arg.hide(true)))]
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
    // Taken so that one set of flags serves `import` and `train`; reading uses one thread.
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    read: ReadArgs,
}

pub fn run<G: Descriptor>(game: &G, args: &Args, console: &Console) -> Result<()> {
    let inputs = args.read.inputs(&args.inputs, None, console)?;
    let (info, reports) = import(game, &inputs, &args.read.options(), args.validation, &args.out, &|progress| {
        console.progress(progress)
    })?;
    let result = json!({
        "games": reports.iter().map(|input| input.games).sum::<u64>(),
        "rejected": reports.iter().map(|input| input.rejected).sum::<u64>(),
        "distinct": info.games, "positions": info.positions, "validation_games": info.validation_games, "inputs": reports,
    });
    let text = format!(
        "{}\n\nwrote {}: {} distinct games, {} of them for validation, with {} positions",
        inputs_table(&reports),
        quoted(&args.out),
        count(info.games),
        count(info.validation_games),
        count(info.positions)
    );
    console.result(result, text)
}
