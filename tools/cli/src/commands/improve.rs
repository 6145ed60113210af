use super::train::RecipeArgs;
use crate::console::Console;
use crate::games::{GameArgs, Listed};
use crate::options::Threads;
use crate::table::{percent, quoted, table};
use anyhow::Result;
use clap::value_parser;
use evalsmith_arena::{Improvement, Round, improve};
use serde_json::json;
use std::path::PathBuf;

/// Play, label, fit and match, round after round, and keep each model that wins
#[derive(clap::Args)]
#[command(after_help = "Without --from it starts from nothing. Run it again to go on where it was.\n\n\
    Example:\n  evalsmith improve reversi --dir work --rounds 5")]
pub struct Args {
    #[command(flatten)]
    pub game: GameArgs,
    /// The folder for the games and models
    #[arg(long, value_name = "DIR")]
    dir: PathBuf,
    /// The rounds to reach, counting those already in the folder
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=100_000))]
    rounds: u32,
    #[command(flatten)]
    recipe: RecipeArgs,
    /// Self-play games a round [default: 20000 for reversi, and otherwise 4000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    games: Option<u64>,
    /// The depth of self-play and matches [default: 4 for reversi, 6 for gomoku, 3 for amazons]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=60))]
    depth: Option<u32>,
    /// Games in each round's match
    #[arg(long, value_name = "N", default_value_t = 400, value_parser = value_parser!(u32).range(1..))]
    match_games: u32,
    /// Accepted for symmetry; a run always goes on from what the folder holds
    #[arg(long, hide = true)]
    resume: bool,
    /// Decides the games and the fits
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    threads: Threads,
}

pub fn run<G: Listed>(game: &G, args: &Args, console: &Console) -> Result<()> {
    args.threads.start_pool()?;
    let (recipe, from) = args.recipe.open(game)?;
    let mut plan = Improvement::new(args.dir.clone(), args.rounds, recipe);
    (plan.from, plan.games, plan.depth) =
        (from, args.games.unwrap_or(G::GAMES_A_ROUND), args.depth.unwrap_or(G::DEPTHS.improve));
    (plan.pairs, plan.threads, plan.seed) = (args.match_games.div_ceil(2).into(), args.threads.count(), args.seed);
    let rounds = improve(game, &plan, &|progress| console.progress(progress))?;
    let row = |Round { number, result, kept, .. }: &Round| {
        let elo = format!("{:+.0} ({:+.0} to {:+.0})", result.elo, result.elo_low, result.elo_high);
        [
            number.to_string(),
            result.games.to_string(),
            percent(Some(result.score)),
            elo,
            if *kept { "yes" } else { "no" }.to_string(),
        ]
    };
    let best = args.dir.join("best.esm");
    let text = format!(
        "{}\n\nthe best model is {}",
        table(&["round", "games", "score", "Elo (95%)", "kept"], rounds.iter().map(row)),
        quoted(&best)
    );
    console.result(json!({ "rounds": rounds, "best": best.to_string_lossy() }), text)
}
