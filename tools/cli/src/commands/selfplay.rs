use crate::console::Console;
use crate::flags::{EncodingArg, GameArgs, ModelArg, Threads, by_game, check_files, parse_range};
use crate::interrupt::{cancel_token, resumable};
use anyhow::Result;
use evalsmith_engine::Game;
use evalsmith_toolkit::games::AnyGame;
use evalsmith_toolkit::inputs::read_openings;
use evalsmith_toolkit::text::{count, quoted};
use evalsmith_trainer::{Files, Progress, SelfPlay, Shard};
use serde_json::json;
use std::ops::RangeInclusive;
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
    #[arg(long, value_name = "N", help = by_game("The depth of the searches", |about| about.depths.selfplay))]
    depth: Option<u32>,
    /// End each search after so many nodes; with no --depth, that is the only limit
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Play perfectly from this many empty squares, in a game whose search can [default: 14]
    #[arg(long, value_name = "N")]
    exact: Option<u32>,
    /// Stop each game after this many moves, for cheap labels in the opening
    #[arg(long, value_name = "N")]
    until: Option<usize>,
    /// Start from these lines, and vary them further
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Open each game with so many wholly random moves, such as 8-50, to see what a search sees after bad moves
    #[arg(long, value_name = "RANGE", value_parser = parse_range)]
    random: Option<RangeInclusive<usize>>,
    #[command(flatten)]
    text: EncodingArg,
    /// Play only part I, from 0, of N parts of the games
    #[arg(long, value_name = "I/N", default_value_t = Shard::WHOLE)]
    shard: Shard,
    /// Go on from an interrupted run, or extend a finished one to more games
    #[arg(long)]
    resume: bool,
    /// Decides the games
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    threads: Threads,
}

pub fn run(game: &AnyGame, args: &Args, console: &Console) -> Result<()> {
    let started = Instant::now();
    args.threads.start_pool()?;
    let report = &|progress: Progress| console.progress(progress);
    check_files(
        game,
        Files::default()
            .reads_paths(&args.openings)
            .uses(args.model.path())
            .writes_journal(&args.out),
    )?;
    if let (Some(exact @ 1..), false) = (args.exact, game.search_abilities().exact_within) {
        report(Progress::Warning(&format!(
            "--exact {exact} is not applied, since {} has no such solver",
            game.name()
        )));
    }
    let mut run = SelfPlay::new(args.games, args.out.clone());
    run.depth = game.selfplay_depth(args.depth, args.nodes);
    run.nodes = args.nodes;
    run.exact_within = args.exact.unwrap_or(run.exact_within);
    run.until = args.until;
    run.random_moves = args.random.clone();
    run.seed = args.seed;
    run.shard = args.shard;
    run.resume = args.resume;
    run.openings = read_openings(
        game,
        args.openings.as_deref(),
        args.text.encoding.as_deref(),
        report,
    )?;
    run.cancel = cancel_token();
    let games = game
        .selfplay(&args.model.open(game)?, &run, report)
        .map_err(resumable)?;
    let seconds = started.elapsed().as_secs_f64();
    let text = format!(
        "wrote {}: {} games in {seconds:.1} s, with seed {}",
        quoted(&args.out),
        count(games),
        args.seed
    );
    console.result(
        json!({ "games": games, "seconds": seconds, "seed": args.seed }),
        text,
    )
}
