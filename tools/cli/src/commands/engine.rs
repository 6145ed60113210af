use crate::games::{GameArgs, Listed};
use crate::options::{SearchArgs, Threads};
use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use evalsmith_arena::{Protocol, Served, parse_time, serve};
use evalsmith_engine::Limits;
use std::io;
use std::time::{Duration, Instant};

/// Play on stdin and stdout, for a GUI, a match or Botzone's judge
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  evalsmith engine reversi --protocol nboard --model reversi.esm",
    mut_arg("threads", |arg| arg.help("Threads to use [default: 1 for Botzone or with --depth, and otherwise all cores]"))
)]
pub struct Args {
    #[command(flatten)]
    pub game: GameArgs,
    /// The protocol; botzone takes both the JSON and the simple interaction
    #[arg(long, value_parser = PossibleValuesParser::new(["botzone", "gtp", "nboard"]).try_map(|name| name.parse::<Protocol>()))]
    protocol: Protocol,
    /// Search at most this many plies
    #[arg(long, value_name = "N")]
    depth: Option<u32>,
    /// Milliseconds a move [default: 900, unless there is a depth or a clock]
    #[arg(long, value_name = "MS", value_parser = parse_time)]
    time: Option<Duration>,
    /// For Botzone: exit after one turn, and never ask to be kept running
    #[arg(long)]
    restart: bool,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    threads: Threads,
}

pub fn run<G: Listed>(game: &G, args: &Args) -> Result<()> {
    let started = Instant::now();
    let threads = if args.protocol == Protocol::Botzone || args.depth.is_some() {
        args.threads.or(1)
    } else {
        args.threads.count()
    };
    let mut limits = Limits::default();
    (limits.depth, limits.move_time) = (args.depth, args.time);
    let mut engine = Served::new(args.search.searcher(game, threads)?, limits, Box::new(io::stdin()));
    (engine.started, engine.keep_running) = (started, !args.restart);
    Ok(serve(game, args.protocol, engine, &mut io::stdout())?)
}
