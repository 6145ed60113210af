use crate::flags::{BookArg, GameArgs, SearchArgs, Threads};
use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use evalsmith_arena::{Protocol, Served, Setup, parse_time, serve};
use evalsmith_engine::{Game, Limits, Random};
use evalsmith_toolkit::games::AnyGame;
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, Instant};

/// Play on stdin and stdout, for a GUI, a match or Botzone's judge
#[derive(clap::Args)]
#[command(
    after_help = "A copy of evalsmith that is called pbrain-NAME is a Gomocup engine, and uses any pbrain-NAME.esm and .esb beside it.\n\nExample:\n  evalsmith engine reversi --protocol nboard --model reversi.esm",
    mut_arg("threads", |arg| arg.help("Threads to use [default: 1 for Botzone or with --depth, and otherwise all cores]"))
)]
pub struct Args {
    #[command(flatten)]
    pub game: GameArgs,
    /// The protocol; botzone takes both the JSON and the simple interaction, and uai has --rule standard by default
    #[arg(long, value_parser = PossibleValuesParser::new(["botzone", "gtp", "nboard", "gomocup", "uai"]).try_map(|name| name.parse::<Protocol>()))]
    protocol: Protocol,
    /// Search at most this many plies
    #[arg(long, value_name = "N")]
    depth: Option<u32>,
    /// Search about this many nodes a move, on one thread, which repeats exactly
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Milliseconds a move [default: 900, unless there is another limit]
    #[arg(long, value_name = "MS", value_parser = parse_time)]
    time: Option<Duration>,
    /// For Botzone: exit after one turn, and never ask to be kept running
    #[arg(long)]
    restart: bool,
    #[command(flatten)]
    book: BookArg,
    /// Decides among the book's moves [default: another each time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    threads: Threads,
}

/// Gomocup's managers start a program called `pbrain-NAME` with no arguments, so under such a name they are
/// implied. A model and a book of the same name beside it are used.
pub fn as_gomocup_brain(mut arguments: Vec<OsString>) -> Vec<OsString> {
    let is_brain = |program: &OsString| {
        Path::new(program)
            .file_name()
            .is_some_and(|name| name.to_string_lossy().to_lowercase().starts_with("pbrain-"))
    };
    if let [program] = &arguments[..]
        && is_brain(program)
    {
        let own = Some(Path::new(program).to_path_buf())
            .filter(|path| path.exists())
            .or(std::env::current_exe().ok())
            .unwrap_or_default();
        arguments.extend(["engine", "gomoku", "--protocol", "gomocup"].map(OsString::from));
        for (flag, path) in [
            ("--model", own.with_extension("esm")),
            ("--book", own.with_extension("esb")),
        ] {
            arguments.extend(
                path.is_file()
                    .then(|| [flag.into(), path.into()])
                    .into_iter()
                    .flatten(),
            );
        }
    }
    arguments
}

pub fn run(game: &AnyGame, args: &Args) -> Result<()> {
    let started = Instant::now();
    let threads = if args.protocol == Protocol::Botzone || args.depth.is_some() {
        args.threads.or(1)
    } else {
        args.threads.count()
    };
    let limits = Limits {
        depth: args.depth,
        nodes: args.nodes,
        move_time: args.time,
        ..Limits::default()
    };
    if args.threads.or(1) > 1 && (args.nodes.is_some() || !game.search_abilities().threads) {
        // Standard output is the protocol's, and with standard error gone there is nobody to tell.
        let _ = writeln!(
            io::stderr(),
            "warning: --threads is not applied: this search has one thread"
        );
    }
    let mut setup = Setup::new(args.search.model.open(game)?, args.search.options(threads));
    setup.book = args.book.open(game)?.map(|book| (game.variant(), book));
    setup.seed = args.seed.unwrap_or_else(Random::fresh_seed);
    let mut engine = Served::new(game, setup, limits, Box::new(io::stdin()))?;
    engine.started = started;
    engine.keep_running = !args.restart;
    Ok(serve(game, args.protocol, engine, &mut io::stdout())?)
}
