use crate::console::Console;
use crate::flags::GameArgs;
use crate::flags::{ModelArg, Threads, read_openings};
use anyhow::Result;
use evalsmith_toolkit::games::Descriptor;
use evalsmith_toolkit::text::{count, quoted};
use evalsmith_trainer::{SelfPlay, Shard, selfplay};
use serde_json::json;
use std::path::PathBuf;
use std::time::Instant;

/// Write an archive of the engine's games against itself, with its scores as labels
#[derive(clap::Args)]
#[command(after_help = "Example:\n  evalsmith selfplay reversi --games 10000 --out games.txt.gz")]
pub struct Args {
    #[command(flatten)]
    pub game: GameArgs,
    /// How many games to play
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    games: u64,
    /// Where to write the archive; a name that ends in .gz is compressed
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    model: ModelArg,
    /// The depth of the searches [default: 6, or 4 for amazons]
    #[arg(long, value_name = "N")]
    depth: Option<u32>,
    /// In reversi, play perfectly from this many empty squares
    #[arg(long, value_name = "N", default_value_t = 14)]
    exact: u32,
    /// Stop each game after this many moves, for cheap labels in the opening
    #[arg(long, value_name = "N")]
    until: Option<usize>,
    /// Start from these lines, and vary them further
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Play only part I, from 0, of N parts of the games
    #[arg(long, value_name = "I/N", default_value_t = Shard::WHOLE)]
    shard: Shard,
    /// Go on from an interrupted run
    #[arg(long)]
    resume: bool,
    /// Decides the games
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    threads: Threads,
}

pub fn run<G: Descriptor>(game: &G, args: &Args, console: &Console) -> Result<()> {
    let started = Instant::now();
    args.threads.start_pool()?;
    let mut run = SelfPlay::new(args.games, args.out.clone());
    (run.depth, run.exact_within, run.until) = (args.depth.unwrap_or(G::DEPTHS.selfplay), args.exact, args.until);
    (run.seed, run.shard, run.resume) = (args.seed, args.shard, args.resume);
    run.openings = read_openings(game, args.openings.as_deref(), &|progress| console.progress(progress))?;
    let games = selfplay(game, &args.model.open(game)?, &run, &|progress| console.progress(progress))?;
    let seconds = started.elapsed().as_secs_f64();
    let text =
        format!("wrote {}: {} games in {seconds:.1} s, with seed {}", quoted(&args.out), count(games), args.seed);
    console.result(json!({ "games": games, "seconds": seconds, "seed": args.seed }), text)
}
