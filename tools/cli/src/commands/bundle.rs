use crate::console::{Console, usage};
use crate::flags::{BookArg, CompilerArgs, GameArgs, ModelArg, by_game};
use anyhow::Result;
use clap::value_parser;
use evalsmith_arena::parse_time;
use evalsmith_models::Model;
use evalsmith_toolkit::bundle::{self, BookChoice, Bundle, MAX_MEGABYTES, OwnBot};
use evalsmith_toolkit::games::AnyGame;
use evalsmith_toolkit::text::{count, decimal, quoted};
use evalsmith_trainer::Context;
use evalsmith_trainer::Files;
use std::path::PathBuf;
use std::time::Duration;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Route {
    /// One C++ file with the weights, and a search to read and change
    Cpp,
    /// One Rust file with the weights inside; unconfirmed on the live site
    File,
    /// A folder with a Python script and its library; reported to work on the live site
    Launcher,
}

/// Write a Botzone bot
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  evalsmith bundle reversi --model reversi.esm --out bot.cpp\n  \
    evalsmith bundle reversi --source bot.cpp -DFITTED --out upload.cpp\n  \
    evalsmith bundle reversi --route launcher --out bot",
    mut_arg("book", |flag| flag.help("Play from this opening book, or `none` [default: reversi-book in reversi, unless with --depth or --source]"))
)]
pub struct Args {
    #[command(flatten)]
    pub game: GameArgs,
    /// The file or, for the launcher, the folder to write
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
    /// How the bot gets onto the platform [default: cpp, or file if --out ends in .rs]
    #[arg(long)]
    route: Option<Route>,
    /// Fold your own C or C++ bot and its headers into one file, and try that under Botzone's limits
    #[arg(long, value_name = "BOT.cpp", num_args = 1.., conflicts_with_all = ["time", "depth", "hash", "restart"])]
    source: Vec<PathBuf>,
    #[command(flatten)]
    compiler: CompilerArgs,
    /// With --source: the games to try it in; 0 only builds it [default: 2]
    #[arg(long, value_name = "N", requires = "source")]
    games: Option<u32>,
    #[command(flatten)]
    model: ModelArg,
    #[command(flatten)]
    book: BookArg,
    /// Milliseconds a turn, start-up included [default: 900, or with --depth all that Botzone allows]
    #[arg(long, value_name = "MS", value_parser = parse_time)]
    time: Option<Duration>,
    /// Search at most this many plies
    #[arg(long, value_name = "N")]
    depth: Option<u32>,
    #[arg(long, value_name = "MB", help = by_game("Memory for the search, in MiB, of Botzone's 256", |game| game.about().bot_megabytes), value_parser = value_parser!(u16).range(1..=i64::from(MAX_MEGABYTES)))]
    hash: Option<u16>,
    /// Exit after every turn, and never ask to be kept running
    #[arg(long)]
    restart: bool,
}

fn run_own(game: &AnyGame, args: &Args, console: &Console, context: &Context) -> Result<()> {
    let request = OwnBot {
        sources: args.source.clone(),
        flags: args.compiler.flags(),
        model: args.model.path().map(Model::open).transpose()?,
        book: BookChoice::open(game, args.book.path())?.given(),
        games: args.games.unwrap_or(2),
        out: args.out.clone(),
    };
    let bundled = bundle::bundle_own(game, &request, context)?;
    let mut text = format!(
        "wrote {} ({} bytes, from {} {})",
        quoted(&args.out),
        count(bundled.bytes),
        bundled.files,
        if bundled.files == 1 { "file" } else { "files" }
    );
    if let Some(model) = &bundled.model {
        text += &format!("\nIts evalsmith.h is that of {model}.");
    }
    text += &match &bundled.trial {
        Some(trial) => format!(
            "\nIt played {} games within Botzone's limits: its slowest turn took {} ms, and it held {} MB.",
            trial.games,
            decimal(trial.slowest_milliseconds[0], 0),
            decimal(trial.peak_megabytes[0], 0)
        ),
        None => "\nIt builds, and was not played.".to_string(),
    };
    console.result(serde_json::to_value(&bundled)?, text)
}

pub fn run(game: &AnyGame, args: &Args, console: &Console, context: &Context) -> Result<()> {
    let route = match args.route {
        Some(Route::Cpp) => bundle::Route::Cpp,
        Some(Route::File) => bundle::Route::File,
        Some(Route::Launcher) => bundle::Route::Launcher,
        None => bundle::Route::for_file(&args.out),
    };
    let files = Files::default()
        .uses(args.model.path())
        .uses(args.book.path());
    files
        .writes((route != bundle::Route::Launcher).then_some(&args.out))
        .check()?;
    if !args.source.is_empty() {
        if route != bundle::Route::Cpp {
            return Err(usage(
                "--source writes one C or C++ file, and takes no other route",
            ));
        }
        return run_own(game, args, console, context);
    }
    if !args.compiler.flags().is_empty() {
        return Err(usage("-D and -I are for --source"));
    }
    let request = Bundle {
        route,
        model: args.model.path().map(Model::open).transpose()?,
        book: BookChoice::open(game, args.book.path())?,
        time: args.time,
        depth: args.depth,
        megabytes: args.hash,
        keep_running: !args.restart,
        out: args.out.clone(),
    };
    let bundled = bundle::bundle(game, &request, context)?;
    let upload = match &bundled.library {
        None if route == bundle::Route::Cpp => "Submit it as a C++ bot, by uploading the file. Its search begins under \"The bot\".".to_string(),
        None => "Submit it as a Rust bot. That Botzone takes Rust source is unconfirmed; it is sure to take --route cpp.".to_string(),
        Some(library) => format!(
            "Upload {} under Manage Storage, and submit {} as a Python 3 bot. This route is reported to work on the \
             live site.",
            quoted(library),
            quoted(&bundled.source)
        ),
    };
    let setting = if args.restart {
        ""
    } else {
        "\nAllow the bot to keep running in its settings."
    };
    let book = bundled.default_book.map_or(String::new(), |name| {
        format!("It opens with {name}, which --book none leaves out.\n")
    });
    console.result(
        serde_json::to_value(&bundled)?,
        format!(
            "wrote {} ({} bytes)\n{book}{upload}{setting}",
            quoted(&args.out),
            count(bundled.bytes)
        ),
    )
}
