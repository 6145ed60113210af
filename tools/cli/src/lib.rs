//! The `evalsmith` command. It is a library only so that the Python package can hold it too.

mod commands;
mod console;
mod flags;
mod forecast;
mod interrupt;

use clap::{CommandFactory, Parser, Subcommand};
use commands::*;
use console::Console;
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
}

#[derive(Subcommand)]
enum Command {
    Train(train::Args),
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
    Tune(Box<tune::Args>),
    Fit(fit::Args),
    Book(book::Args),
    Engine(engine::Args),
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
    let cli = Cli::parse_from(engine::as_gomocup_brain(
        arguments.into_iter().map(flags::protect_board).collect(),
    ));
    let console = Console::new(cli.json);
    if let Err(error) = evalsmith_engine::instruction_set() {
        return console.conclude(Err(error.into()));
    }
    let outcome = match &cli.command {
        Command::Train(args) => args
            .game
            .choose()
            .and_then(|game| train::run(&game, args, &console)),
        Command::Recipe(args) => recipe::run(args, &console),
        Command::Inspect(args) => inspect::run(args, &console),
        Command::Import(args) => args
            .game
            .choose()
            .and_then(|game| import::run(&game, args, &console)),
        Command::Accuracy(args) => args
            .game
            .choose()
            .and_then(|game| accuracy::run(&game, args, &console)),
        Command::Eval(args) => args
            .game
            .choose()
            .and_then(|game| eval::run(&game, args, &console)),
        Command::Solve(args) => args
            .game
            .choose()
            .and_then(|game| solve::run(&game, args, &console)),
        Command::Label(args) => args
            .game
            .choose()
            .and_then(|game| label::run(&game, args, &console)),
        Command::Selfplay(args) => args
            .game
            .choose()
            .and_then(|game| selfplay::run(&game, args, &console)),
        Command::Match(args) => args
            .game
            .choose()
            .and_then(|game| matches::run(&game, args, &console)),
        Command::Tournament(args) => args
            .game
            .choose()
            .and_then(|game| tournament::run(&game, args, &console)),
        Command::Review(args) => args
            .game
            .choose()
            .and_then(|game| review::run(&game, args, &console)),
        Command::Improve(args) => args
            .game
            .choose()
            .and_then(|game| improve::run(&game, args, again, &console)),
        Command::Engine(args) => args.game.choose().and_then(|game| engine::run(&game, args)),
        Command::Bundle(args) => args
            .game
            .choose()
            .and_then(|game| bundle::run(&game, args, &console)),
        Command::Download(args) => download::run(args, &console),
        Command::Tune(args) => args
            .game
            .choose()
            .and_then(|game| tune::run(&game, args, &console)),
        Command::Book(args) => args
            .game
            .choose()
            .and_then(|game| book::run(&game, args, &console)),
        Command::Merge(args) => merge::run(args, &console),
        Command::Completions(args) => completions::run(Cli::command(), args, &console),
        Command::Fit(args) => fit::run(args, &console),
        Command::Play(args) => commands::play::run(args, &console),
        Command::Export(args) => export::run(args, &console),
        Command::Perft(args) => args
            .game
            .choose()
            .and_then(|game| perft::run(&game, args, &console)),
        Command::Bench(args) => args
            .game
            .choose()
            .and_then(|game| bench::run(&game, args, &console)),
    };
    console.conclude(outcome)
}
