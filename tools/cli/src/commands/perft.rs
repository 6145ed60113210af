use crate::console::Console;
use crate::flags::{GameArgs, Threads};
use anyhow::Result;
use evalsmith_engine::Game;
use evalsmith_toolkit::games::{AnyGame, AnyPosition};
use rayon::prelude::*;
use serde_json::json;
use std::time::Instant;

/// The plies whose moves are shared out among the threads.
const SHARED_PLIES: u32 = 2;

/// Count the move paths from the start, to check the rules
#[derive(clap::Args)]
#[command(after_help = "Example:\n  evalsmith perft reversi 9")]
pub struct Args {
    #[command(flatten)]
    pub game: GameArgs,
    /// Plies; a pass uses one
    depth: u32,
    #[command(flatten)]
    threads: Threads,
}

fn in_parallel(game: &AnyGame, position: &AnyPosition, depth: u32, shared: u32) -> u64 {
    if depth <= 1 || shared == 0 || game.result(position).is_some() {
        return game.perft(position, depth);
    }
    game.legal_moves(position)
        .into_par_iter()
        .filter_map(|played| game.play(position, played))
        .map(|next| in_parallel(game, &next, depth - 1, shared - 1))
        .sum()
}

pub fn run(game: &AnyGame, args: &Args, console: &Console) -> Result<()> {
    args.threads.start_pool()?;
    let started = Instant::now();
    let nodes = in_parallel(game, &game.start(), args.depth, SHARED_PLIES);
    let seconds = started.elapsed().as_secs_f64();
    console.result(
        json!({ "nodes": nodes, "seconds": seconds }),
        format!("{nodes} nodes in {seconds:.3} s"),
    )
}
