use crate::console::Console;
use crate::flags::expand;
use anyhow::Result;
use evalsmith_arena::MatchResult;
use evalsmith_toolkit::text::{count, quoted};
use evalsmith_trainer::merge;
use serde_json::json;
use std::path::PathBuf;

/// Join the shards of one selfplay, label or match into what a single run would have written
#[derive(clap::Args)]
#[command(after_help = "Example:\n  evalsmith merge games-*.txt.gz --out games.txt.gz")]
pub struct Args {
    /// Every shard, in any order
    #[arg(value_name = "FILE", required = true)]
    shards: Vec<PathBuf>,
    /// Where to write the archive; a name that ends in .gz is compressed
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

pub fn run(args: &Args, console: &Console) -> Result<()> {
    let shards = args.shards.iter().map(|path| expand(path)).collect::<Result<Vec<_>>>()?.concat();
    let merged = merge(&shards, &args.out)?;
    let mut text = format!("wrote {}: {} games from {} shards", quoted(&args.out), count(merged.games), shards.len());
    let mut figures = json!({ "games": merged.games });
    if merged.is_match && args.out.is_file() {
        let result = MatchResult::of_archive(&args.out)?;
        (text, figures) = (format!("{text}\n{}", super::matches::standing(&result, "")), json!(result));
    }
    figures["shards"] = json!(shards.len());
    console.result(figures, text)
}
