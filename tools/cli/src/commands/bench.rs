use crate::console::Console;
use crate::flags::{GameArgs, SearchArgs, Threads, by_game};
use anyhow::Result;
use evalsmith_arena::{Encoding, Playable, read_openings};
use evalsmith_engine::{Game, Limits, Random, Searcher};
use evalsmith_toolkit::games::{AnyGame, AnyPosition};
use serde_json::json;
use std::path::PathBuf;
use std::time::Instant;

/// With this many plies left, a position is solved.
const EXACT: u32 = 20;

/// Run a fixed search, whose node count is the same on every CPU
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  evalsmith bench",
    mut_arg("name", |arg| arg.required(false).default_value("reversi")),
    mut_arg("threads", |arg| arg.help("Threads to use; with more than 1 the count varies [default: 1]"))
)]
pub struct Args {
    #[command(flatten)]
    pub game: GameArgs,
    #[arg(long, value_name = "N", help = by_game("The depth of the midgame searches", |game| game.facts().depths.bench))]
    depth: Option<u32>,
    /// Search about this many nodes of each position, to any depth unless --depth is given
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Search these positions in place of the built-in ones
    #[arg(long, value_name = "FILE")]
    positions: Option<PathBuf>,
    #[command(flatten)]
    text: Encoding,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    threads: Threads,
}

/// Positions from all parts of the game, which depend on the rules alone. The players like to leave few replies.
fn built_in(game: &AnyGame) -> Vec<AnyPosition> {
    let reach = |plies: usize| {
        let mut random = Random::new(1, plies as u64);
        (0..plies).fold(game.start(), |position, _| {
            let children = game
                .opening_moves(&position)
                .into_iter()
                .filter_map(|played| game.play(&position, played));
            let ranked = children.map(|child| (game.count_moves(&child) + random.below(4), child));
            ranked
                .min_by_key(|ranked| ranked.0)
                .map_or(position, |ranked| ranked.1)
        })
    };
    let length = game.max_ply().min(60);
    (length / 6..length * 3 / 4).map(reach).collect()
}

pub fn run(game: &AnyGame, args: &Args, console: &Console) -> Result<()> {
    let listed = read_openings(game, args.positions.as_deref(), &args.text, &|progress| {
        console.progress(progress)
    })?;
    let positions = if listed.is_empty() {
        built_in(game)
    } else {
        listed.iter().map(|line| *line.end()).collect()
    };
    let mut searcher = args.search.searcher(game, args.threads.or(1))?;
    let usual_depth = args.nodes.is_none().then_some(game.facts().depths.bench);
    let limits = Limits {
        depth: args.depth.or(usual_depth),
        nodes: args.nodes,
        exact_within: EXACT,
        ..Limits::default()
    };
    let started = Instant::now();
    let mut nodes = 0;
    for position in &positions {
        searcher.forget();
        nodes += searcher.search(position, &limits).nodes;
    }
    let seconds = started.elapsed().as_secs_f64();
    let cpu = evalsmith_engine::instruction_set()?;
    let text = format!(
        "{nodes} nodes in {seconds:.3} s ({:.1} M nodes/s, {cpu})",
        nodes as f64 / seconds / 1e6
    );
    console.result(
        json!({ "nodes": nodes, "seconds": seconds, "positions": positions.len(), "cpu": cpu }),
        text,
    )
}
