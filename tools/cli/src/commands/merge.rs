use super::matches::standing;
use crate::console::Console;
use anyhow::Result;
use evalsmith_arena::merge_shards;
use evalsmith_toolkit::games::AnyGame;
use evalsmith_toolkit::text::{count, quoted};
use evalsmith_trainer::Context;
use evalsmith_trainer::Files;
use std::path::PathBuf;

/// Join the shards of one selfplay, label, match or tournament into what a single run would have written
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

pub fn run(args: &Args, console: &Console, context: &Context) -> Result<()> {
    let shards = args
        .shards
        .iter()
        .map(|path| (context.locate)(path, &args.shards, context));
    let shards = shards.collect::<Result<Vec<_>, _>>()?.concat();
    let _claim = context.claim(Files::default().reads_paths(&shards).writes([&args.out]))?;
    let game_of = |variant: &str| AnyGame::named(variant).ok();
    let merged = merge_shards(&shards, &args.out, &game_of, &|progress| {
        console.progress(progress)
    })?;
    let of_contest = merged
        .result
        .as_ref()
        .map(|result| result.games)
        .or(merged.tournament.as_ref().map(|result| result.games));
    let games = of_contest.or(merged.games).unwrap_or(0);
    let mut text = format!(
        "wrote {}: {} games from {} shards",
        quoted(&args.out),
        count(games),
        merged.shards
    );
    if let Some(result) = &merged.result {
        let [first, second] = &result.engines;
        text += &format!("\n{first} against {second}\n{}", standing(result));
    }
    if let Some(result) = &merged.tournament {
        text += &format!("\n\n{}", super::tournament::summary(result));
    }
    console.result(serde_json::to_value(&merged)?, text)
}
