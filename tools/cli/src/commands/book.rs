use crate::console::Console;
use crate::flags::{GameArgs, ReadArgs, Threads, check_files};
use crate::interrupt::cancel_token;
use anyhow::Result;
use clap::value_parser;
use evalsmith_arena::Spec;
use evalsmith_engine::Game;
use evalsmith_toolkit::accuracy::oracle;
use evalsmith_toolkit::games::AnyGame;
use evalsmith_toolkit::text::{count, quoted};
use evalsmith_trainer::{BookPlan, Files, Progress};
use serde_json::json;
use std::path::PathBuf;

/// Build an opening book from the commonest positions of some games, each checked by a search
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  evalsmith book reversi wthor --out openings.esb\n  \
    evalsmith bundle reversi --book openings.esb --out bot.rs"
)]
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
    /// The oracle's nodes a search, likewise
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    read: ReadArgs,
}

pub fn run(game: &AnyGame, args: &Args, console: &Console) -> Result<()> {
    args.threads.start_pool()?;
    let report = &|progress: Progress| console.progress(progress);
    let mut plan = BookPlan::new(args.read.inputs(&args.inputs, console)?);
    let files = Files::default()
        .reads(&plan.inputs)
        .uses(args.oracle.iter().flat_map(Spec::paths));
    check_files(game, files.writes([&args.out]))?;
    let cancel = cancel_token();
    plan.inputs
        .iter_mut()
        .for_each(|input| input.cancel = cancel.clone());
    plan.read = args.read.options();
    plan.plies = args.plies.into();
    plan.least_games = args.min_games;
    plan.most_positions = args.positions as usize;
    let oracle = oracle(
        game,
        args.oracle.as_ref(),
        args.depth,
        args.nodes,
        &cancel,
        report,
    )?;
    let (mut info, book) = game.build_book(&plan, &oracle, report)?;
    info.oracle = oracle.identity();
    info.save(&book, &args.out)?;

    let (mut position, mut line) = (game.start(), Vec::new());
    let score = book.moves(game, &position).first().map(|best| best.1);
    while let Some(&(played, _)) = book.moves(game, &position).first() {
        position = game
            .play(&position, played)
            .expect("a book gives legal moves");
        line.push(played);
    }
    let (line, by) = (game.moves_text(&line), oracle.description());
    let mut text = format!(
        "wrote {}: {} positions, up to move {}, searched by {by}",
        quoted(&args.out),
        count(info.positions),
        info.plies
    );
    text.extend(
        score.map(|score| format!("\nbest line ({score:+.2} {}): {line}", game.about().unit)),
    );
    console.result(
        json!({ "positions": info.positions, "plies": info.plies, "score": score, "line": line }),
        text,
    )
}
