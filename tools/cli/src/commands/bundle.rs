use crate::console::Console;
use crate::flags::{BookArg, GameArgs, ModelArg, by_game};
use anyhow::Result;
use clap::value_parser;
use evalsmith_arena::parse_time;
use evalsmith_models::Model;
use evalsmith_toolkit::bundle::{self, Bundle, MAX_MEGABYTES};
use evalsmith_toolkit::games::AnyGame;
use evalsmith_toolkit::text::{count, quoted};
use evalsmith_trainer::Context;
use evalsmith_trainer::Files;
use std::path::PathBuf;
use std::time::Duration;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Route {
    /// One Rust file with the weights inside; unconfirmed on the live site
    File,
    /// A folder with a Python script and its library; reported to work on the live site
    Launcher,
}

/// Write a Botzone bot
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  evalsmith bundle reversi --route launcher --out bot\n  evalsmith bundle reversi --model reversi.esm --out bot.rs"
)]
pub struct Args {
    #[command(flatten)]
    pub game: GameArgs,
    /// The file or, for the launcher, the folder to write
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
    /// How the bot gets onto the platform
    #[arg(long, default_value = "file")]
    route: Route,
    #[command(flatten)]
    model: ModelArg,
    #[command(flatten)]
    book: BookArg,
    /// Milliseconds a turn, start-up included [default: 900, or no limit with --depth]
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

pub fn run(game: &AnyGame, args: &Args, console: &Console, context: &Context) -> Result<()> {
    let files = Files::default()
        .uses(args.model.path())
        .uses(args.book.path());
    files
        .writes(matches!(args.route, Route::File).then_some(&args.out))
        .check()?;
    let request = Bundle {
        route: if matches!(args.route, Route::File) {
            bundle::Route::File
        } else {
            bundle::Route::Launcher
        },
        model: args.model.path().map(Model::open).transpose()?,
        book: args.book.open(game)?,
        time: args.time,
        depth: args.depth,
        megabytes: args.hash,
        keep_running: !args.restart,
        out: args.out.clone(),
    };
    let bundled = bundle::bundle(game, &request, context)?;
    let upload = match &bundled.library {
        None => {
            "Submit it as a Rust bot. That Botzone takes Rust source is unconfirmed; --route launcher is the route \
                 that is reported to work on the live site."
                .to_string()
        }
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
    console.result(
        serde_json::to_value(&bundled)?,
        format!(
            "wrote {} ({} bytes)\n{upload}{setting}",
            quoted(&args.out),
            count(bundled.bytes)
        ),
    )
}
