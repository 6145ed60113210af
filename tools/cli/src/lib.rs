//! The `evalsmith` command. It is a library only so that the Python package can hold it too.

mod commands;
mod console;
mod flags;
mod forecast;
mod interrupt;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use commands::*;
use console::Console;
use evalsmith_engine::CancelToken;
use evalsmith_trainer::{Context, Progress, Shard};
use flags::Named;
use std::ffi::OsString;

/// Turns game archives into an evaluation function, measures it, and ships it in an engine or a bot.
#[derive(Parser)]
#[command(version, after_help = "Start with:\n  evalsmith train reversi")]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON object on stdout, and nothing else there
    #[arg(long, global = true)]
    json: bool,
    /// Discard a file that has an output's name, where it would be kept as NAME.1
    #[arg(long, global = true)]
    overwrite: bool,
}

#[derive(Subcommand)]
enum Command {
    Train(train::Args),
    Sweep(sweep::Args),
    Recipe(recipe::Args),
    Inspect(inspect::Args),
    Import(import::Args),
    Download(download::Args),
    Accuracy(accuracy::Args),
    Eval(eval::Args),
    Solve(solve::Args),
    Label(label::Args),
    Selfplay(selfplay::Args),
    Match(matches::Args),
    Tournament(tournament::Args),
    Review(review::Args),
    Merge(merge::Args),
    Improve(improve::Args),
    Run(run::Args),
    Tune(Box<tune::Args>),
    Fit(fit::Args),
    Book(book::Args),
    Engine(engine::Args),
    Build(build::Args),
    Bundle(bundle::Args),
    Export(export::Args),
    Play(commands::play::Args),
    Perft(perft::Args),
    Bench(bench::Args),
    Completions(completions::Args),
}

/// Runs a command line, and returns its exit status. `program` is what a job script starts in place of its first word.
pub fn main(program: &[OsString], arguments: Vec<OsString>) -> u8 {
    let again: Vec<OsString> = program
        .iter()
        .chain(arguments.iter().skip(1))
        .cloned()
        .collect();
    let arguments =
        engine::as_gomocup_brain(arguments.into_iter().map(flags::protect_board).collect());
    let matches = Cli::command().get_matches_from(arguments);
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let console = Console::new(cli.json);
    let context = Context {
        report: &|progress: Progress| console.progress(progress),
        cancel: CancelToken::default(),
        threads: 1,
        shard: Shard::WHOLE,
        resume: false,
        overwrite: cli.overwrite,
        locate: evalsmith_toolkit::download::locate,
    };
    let named = matches
        .subcommand()
        .map(|(_, flags)| Named::by(flags))
        .unwrap_or_default();
    console.conclude(dispatch(&cli.command, &named, again, &console, &context))
}

fn dispatch(
    command: &Command,
    named: &Named,
    again: Vec<OsString>,
    console: &Console,
    context: &Context,
) -> anyhow::Result<()> {
    evalsmith_engine::instruction_set()?;
    let game = |args: &flags::GameArgs| args.choose(named);
    match command {
        Command::Train(args) => train::run(&game(&args.game)?, args, console, context),
        Command::Sweep(args) => sweep::run(&game(&args.game)?, args, again, console, context),
        Command::Recipe(args) => recipe::run(args, console),
        Command::Inspect(args) => inspect::run(args, console, context),
        Command::Import(args) => import::run(&game(&args.game)?, args, console, context),
        Command::Download(args) => download::run(args, console),
        Command::Accuracy(args) => accuracy::run(&game(&args.game)?, args, console, context),
        Command::Eval(args) => eval::run(&game(&args.game)?, args, console),
        Command::Solve(args) => solve::run(&game(&args.game)?, args, console, context),
        Command::Label(args) => label::run(&game(&args.game)?, args, console, context),
        Command::Selfplay(args) => selfplay::run(&game(&args.game)?, args, console, context),
        Command::Match(args) => matches::run(&args.game.choose(named)?, args, console, context),
        Command::Tournament(args) => {
            tournament::run(&args.game.choose(named)?, args, console, context)
        }
        Command::Review(args) => review::run(&game(&args.game)?, args, console, context),
        Command::Merge(args) => merge::run(args, console, context),
        Command::Improve(args) => improve::run(&game(&args.game)?, args, again, console, context),
        Command::Run(args) => run::run(args, again, console, context),
        Command::Tune(args) => tune::run(&args.game.choose(named)?, args, console, context),
        Command::Fit(args) => fit::run(args, console, context),
        Command::Book(args) => book::run(&game(&args.game)?, args, console, context),
        Command::Engine(args) => engine::run(&game(&args.game)?, args),
        Command::Build(args) => build::run(args, console, context),
        Command::Bundle(args) => bundle::run(&game(&args.game)?, args, console, context),
        Command::Export(args) => export::run(args, console, context),
        Command::Play(args) => commands::play::run(args, console, context),
        Command::Perft(args) => perft::run(&game(&args.game)?, args, console),
        Command::Bench(args) => bench::run(&game(&args.game)?, args, console),
        Command::Completions(args) => completions::run(Cli::command(), args, console),
    }
}
