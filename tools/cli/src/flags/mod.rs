//! Flags that several commands share.

mod game;
mod reading;

pub use game::{GameArgs, GameName, VariantArgs, by_game};
pub use reading::{EncodingArg, OpeningsArg, ReadArgs};

use crate::interrupt::clean_up_after;
use anyhow::{Context, Result, anyhow};
use evalsmith_data::Archived;
use evalsmith_engine::{Book, Game, SearchOptions};
use evalsmith_models::{Model, open_book};
use evalsmith_toolkit::games::{AnyGame, AnySearcher};
use evalsmith_trainer::Files;
use std::ffi::OsString;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

/// Puts a space before a board that begins with `-`, so that it is not taken for a flag.
pub fn protect_board(argument: OsString) -> OsString {
    match argument.to_str() {
        Some(text)
            if text.starts_with('-')
                && text
                    .bytes()
                    .take_while(|cell| b"-XOxo*.# ".contains(cell))
                    .count()
                    >= 8 =>
        {
            format!(" {text}").into()
        }
        _ => argument,
    }
}

/// Checks a command's files before its work, and has Ctrl-C leave no scratch file of theirs behind.
pub fn check_files<G: Archived>(game: &G, files: Files) -> Result<()> {
    clean_up_after(files.outputs());
    Ok(files.check_for(game)?)
}

/// The same for a command that reads no folders of games.
pub fn check_plain_files(files: Files) -> Result<()> {
    clean_up_after(files.outputs());
    Ok(files.check()?)
}

pub fn expand(path: &Path) -> Result<Vec<PathBuf>> {
    Ok(evalsmith_toolkit::download::expand(path)?)
}

#[derive(clap::Args)]
pub struct Threads {
    /// Threads to use [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Threads {
    pub fn count(&self) -> usize {
        self.or(std::thread::available_parallelism().map_or(1, usize::from))
    }

    pub fn or(&self, default: usize) -> usize {
        self.threads.map_or(default, usize::from)
    }

    /// Sets the size of the pool that the trainer works on.
    pub fn start_pool(&self) -> Result<()> {
        start_pool(self.count())
    }
}

pub fn start_pool(threads: usize) -> Result<()> {
    rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build_global()
        .context("cannot start the threads")
}

#[derive(clap::Args)]
pub struct ModelArg {
    /// A model file, or a shipped model's name [default: the game's strongest]
    #[arg(long, value_name = "MODEL")]
    model: Option<PathBuf>,
}

impl ModelArg {
    /// What the user gave, which may be a file.
    pub fn path(&self) -> Option<&Path> {
        self.model.as_deref()
    }

    pub fn open(&self, game: &AnyGame) -> Result<Model> {
        Ok(game.model(self.path())?)
    }
}

#[derive(clap::Args)]
pub struct BookArg {
    /// Play from this opening book while it has the position
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
}

impl BookArg {
    pub fn path(&self) -> Option<&Path> {
        self.book.as_deref()
    }

    pub fn open<G: Game>(&self, game: &G) -> Result<Option<Book>> {
        Ok(self
            .book
            .as_ref()
            .map(|path| open_book(game, path))
            .transpose()?)
    }
}

#[derive(clap::Args)]
pub struct SearchArgs {
    #[command(flatten)]
    pub model: ModelArg,
    /// Memory for the search's table or tree, in MiB
    #[arg(long, value_name = "MB", default_value_t = 32)]
    hash: usize,
    /// Set a search parameter, such as reversi's probcut=0, which turns pruning off
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = parse_parameter)]
    parameters: Vec<(String, f64)>,
}

impl SearchArgs {
    pub fn options(&self, threads: usize) -> SearchOptions {
        let mut options = SearchOptions::default();
        (options.threads, options.table_megabytes, options.parameters) =
            (threads, self.hash, self.parameters.clone());
        options
    }

    pub fn searcher(&self, game: &AnyGame, threads: usize) -> Result<AnySearcher> {
        Ok(game.searcher(
            &self.model.open(game)?.evaluator(game)?,
            &self.options(threads),
        )?)
    }
}

fn parse_parameter(text: &str) -> Result<(String, f64)> {
    let (name, value) = text.split_once('=').context("expected NAME=VALUE")?;
    Ok((name.to_string(), value.parse()?))
}

/// Reads `20` or `12-20`.
pub fn parse_range(text: &str) -> Result<RangeInclusive<usize>> {
    let (one, other) = text.split_once('-').unwrap_or((text, text));
    let [one, other]: [usize; 2] = [one.parse()?, other.parse()?];
    Ok(one.min(other)..=one.max(other))
}

pub fn parse_share(text: &str) -> Result<f64> {
    text.parse()
        .ok()
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or_else(|| anyhow!("expected a number from 0 to 1"))
}
