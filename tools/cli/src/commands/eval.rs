use crate::console::Console;
use crate::flags::GameArgs;
use crate::flags::{SearchArgs, Threads};
use anyhow::{Context, Result};
use evalsmith_arena::parse_time;
use evalsmith_engine::{Limits, Searcher};
use evalsmith_toolkit::games::Descriptor;
use evalsmith_toolkit::text::{count, score_text};
use serde_json::json;
use std::time::{Duration, Instant};

/// Longer lists of legal moves are only counted, but for `--json`.
const MOST_LISTED: usize = 40;

/// Score one position: statically, or by a search when given a limit
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  evalsmith eval reversi f5d6c3\n  evalsmith eval reversi f5d6c3 --time 1000",
    mut_arg("threads", |arg| arg.help("Threads to use [default: all cores with --time, and otherwise 1, which repeats exactly]"))
)]
pub struct Args {
    #[command(flatten)]
    pub game: GameArgs,
    /// Moves from the start, or a board and the side to move [default: the start]
    #[arg(value_name = "POSITION")]
    position: Vec<String>,
    /// Search this many plies
    #[arg(long, value_name = "N")]
    depth: Option<u32>,
    /// Search for this many milliseconds
    #[arg(long, value_name = "MS", value_parser = parse_time)]
    time: Option<Duration>,
    /// Show the board, the value of each move, and the parts of the score
    #[arg(long)]
    explain: bool,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    threads: Threads,
}

pub fn run<G: Descriptor>(game: &G, args: &Args, console: &Console) -> Result<()> {
    let position = game.parse_position(&args.position.join(" ")).context("the position")?;
    let mut limits = Limits::default();
    (limits.depth, limits.move_time) = (args.depth.or(args.time.is_none().then_some(0)), args.time);
    let mut searcher =
        args.search.searcher(game, if args.time.is_some() { args.threads.count() } else { args.threads.or(1) })?;
    let started = Instant::now();
    let analysis = searcher.search(&position, &limits);
    let seconds = started.elapsed().as_secs_f64();

    let mut legal: Vec<String> = game.legal_moves(&position).into_iter().map(|played| game.move_text(played)).collect();
    legal.sort();
    let (best, mover) = (analysis.best.map(|best| game.move_text(best)), game.to_move(&position));
    let mut result = json!({
        "score": analysis.score, "move": best, "legal_moves": legal, "to_move": mover.name(), "board": game.board_text(&position),
        "depth": analysis.depth, "exact": analysis.exact, "nodes": analysis.nodes, "seconds": seconds,
    });
    let effort = format!("{} nodes in {seconds:.3} s", count(analysis.nodes));
    let method = match analysis.depth {
        _ if best.is_none() => "the game is over".to_string(),
        _ if analysis.exact => format!("exact; {effort}"),
        0 => "static".to_string(),
        depth => format!("depth {depth}; {effort}"),
    };
    let mut text = format!("score  {} for {mover} ({method})", score_text(game, analysis.score));
    let legal = if legal.len() > MOST_LISTED { format!("{} moves", count(legal.len())) } else { legal.join(" ") };
    text.extend(best.map(|best| format!("\nmove   {best}\nlegal  {legal}")));
    text.extend((!analysis.line.is_empty()).then(|| format!("\nwin    {}", game.moves_text(&analysis.line))));
    if args.explain {
        let model = args.search.model.open(game)?;
        text = format!(
            "{}\n\n{text}",
            evalsmith_toolkit::analysis::explain::explain(
                game,
                &position,
                &model,
                &mut searcher,
                &limits,
                &mut result
            )?
        );
    }
    console.result(result, text)
}
