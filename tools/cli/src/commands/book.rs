use super::label::oracle;
use crate::console::{Console, catch_interrupt};
use crate::flags::GameArgs;
use crate::flags::{ReadArgs, Threads};
use anyhow::Result;
use clap::value_parser;
use evalsmith_arena::Spec;
use evalsmith_models::Output;
use evalsmith_toolkit::games::Descriptor;
use evalsmith_toolkit::text::{count, quoted};
use evalsmith_trainer::{BookPlan, build_book};
use serde_json::json;
use std::path::PathBuf;

/// Build an opening book from the commonest positions of some games, each checked by a search
#[derive(clap::Args)]
#[command(after_help = "Example:\n  evalsmith book reversi wthor --out openings.esb\n  \
    evalsmith bundle reversi --book openings.esb --out bot.rs")]
pub struct Args {
    #[command(flatten)]
    pub game: GameArgs,
    /// Files, folders, datasets or -
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<PathBuf>,
    /// Where to write the book
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The moves of the longest line
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = value_parser!(u16).range(1..))]
    plies: u16,
    /// Take a position only if so many distinct games have it
    #[arg(long, value_name = "N", default_value_t = 2)]
    min_games: u32,
    /// Take at most so many positions, the commonest first
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = value_parser!(u32).range(1..))]
    positions: u32,
    /// Who searches them [default: as for `label`]
    #[arg(long, value_name = "SPEC")]
    oracle: Option<Spec>,
    /// The oracle's depth, unless its spec has a limit
    #[arg(long, value_name = "N")]
    depth: Option<u32>,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    read: ReadArgs,
}

pub fn run<G: Descriptor>(game: &G, args: &Args, console: &Console) -> Result<()> {
    args.threads.start_pool()?;
    Output::check(&args.out)?;
    let oracle = oracle(game, args.oracle.as_ref(), args.depth, &catch_interrupt()?)?;
    let mut plan = BookPlan::new(args.read.inputs(&args.inputs, None, console)?);
    (plan.read, plan.plies, plan.least_games) = (args.read.options(), args.plies.into(), args.min_games);
    plan.most_positions = args.positions as usize;
    let (mut info, book) = build_book(game, &plan, &|| oracle.analyst(), &|progress| console.progress(progress))?;
    info.oracle = oracle.identity();
    info.save(&book, &args.out)?;

    let (mut position, mut line) = (game.start(), Vec::new());
    let score = book.moves(game, &position).first().map(|best| best.1);
    while let Some(&(played, _)) = book.moves(game, &position).first() {
        position = game.play(&position, played).expect("a book gives legal moves");
        line.push(played);
    }
    let (line, by) = (game.moves_text(&line), oracle.description());
    let mut text = format!(
        "wrote {}: {} positions, up to move {}, searched by {by}",
        quoted(&args.out),
        count(info.positions),
        info.plies
    );
    text.extend(score.map(|score| format!("\nbest line ({score:+.2} {}): {line}", G::UNIT)));
    console.result(json!({ "positions": info.positions, "plies": info.plies, "score": score, "line": line }), text)
}
