//! Flags that several commands share.

mod compiler;
mod game;
mod named;
mod referee;
mod running;

pub use compiler::CompilerArgs;
pub use game::{GameArgs, GameName, VariantArgs, by_game, with_defaults};
pub use named::Named;
pub use referee::RefereeArgs;
pub use running::{ResumeArg, RunArgs, Threads};

use anyhow::{Context, Result};
use evalsmith_engine::{Book, Game, SearchOptions};
use evalsmith_models::{Model, open_book};
use evalsmith_toolkit::games::{AnyGame, AnySearcher};
use std::ffi::OsString;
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
        Ok(Model::open_or_default(game, self.path())?)
    }
}

#[derive(clap::Args)]
pub struct BookArg {
    /// Play from this opening book, a file or reversi-book, while it has the position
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
        SearchOptions {
            threads,
            table_megabytes: self.hash,
            parameters: self.parameters.clone(),
        }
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
