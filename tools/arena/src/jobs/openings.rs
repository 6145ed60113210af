//! The lines that games start from.

use super::Encoding;
use evalsmith_data::{Archived, Input, ReadOptions};
use evalsmith_engine::{Error, Line};
use evalsmith_trainer::{Reporter, read_records};
use serde::Serialize;
use std::path::{Path, PathBuf};

/// The unfinished lines in a file of openings. A bad line is an error: skipping it would change the test.
pub fn read_openings<G: Archived>(
    game: &G,
    path: Option<&Path>,
    text: &Encoding,
    report: Reporter,
) -> Result<Vec<Line<G>>, Error> {
    let Some(path) = path else {
        return Ok(Vec::new());
    };
    let mut input = Input::new(path);
    input.encoding = text.encoding.clone();
    let options = ReadOptions {
        strict: true,
        ..ReadOptions::default()
    };
    let mut openings = Vec::new();
    read_records(game, &[input], &options, report, &mut |record| {
        openings.push(record.line);
        Ok(())
    })?;
    match openings
        .iter()
        .position(|line| game.result(line.end()).is_some())
    {
        Some(index) => Err(Error::at(
            path.display(),
            format!("opening {} is a finished game", index + 1),
        )),
        None => Ok(openings),
    }
}

/// The openings of a match.
#[derive(Clone, Debug, Default, clap::Args, Serialize)]
pub struct OpeningChoice {
    /// Start from these lines, or with `none` from the usual start [default: balanced random ones]
    #[arg(long, value_name = "FILE|none")]
    #[serde(skip)]
    pub openings: Option<PathBuf>,
    /// How that file is read.
    #[command(flatten)]
    #[serde(skip)]
    pub text: Encoding,
}

impl OpeningChoice {
    /// The file, if one is meant. One that is really called `none` is.
    pub fn path(&self) -> Option<&Path> {
        self.openings
            .as_deref()
            .filter(|&path| path != Path::new("none") || path.is_file())
    }

    /// The lines. None stands for the game's balanced ones.
    pub fn read<G: Archived>(&self, game: &G, report: Reporter) -> Result<Vec<Line<G>>, Error> {
        let listed = read_openings(game, self.path(), &self.text, report)?;
        match self.path() {
            None if self.openings.is_some() => Ok(vec![Line::new(game.start())]),
            Some(path) if listed.is_empty() => Err(Error::at(
                path.display(),
                "it has no openings; --openings none plays from the usual start",
            )),
            _ => Ok(listed),
        }
    }
}
