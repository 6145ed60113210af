use crate::console::Console;
use crate::table::{count, quoted};
use anyhow::Result;
use evalsmith_models::{Model, Output};
use serde_json::json;
use std::path::PathBuf;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// An eval.dat for Edax, from a model of the edax recipe
    Edax,
}

/// Write a model's weights for another program
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  evalsmith train reversi --recipe edax --out edax.esm\n  evalsmith export edax.esm --format edax --out eval.dat"
)]
pub struct Args {
    /// A model file, or a shipped model's name
    model: PathBuf,
    /// What to write
    #[arg(long)]
    format: Format,
    /// Where to write it
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

pub fn run(args: &Args, console: &Console) -> Result<()> {
    let model = Model::open(&args.model)?;
    let bytes = match args.format {
        Format::Edax => crate::edax::eval_dat(&model)?,
    };
    Output::save(&args.out, &bytes)?;
    console
        .result(json!({ "bytes": bytes.len() }), format!("wrote {} ({} bytes)", quoted(&args.out), count(bytes.len())))
}
