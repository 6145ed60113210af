//! The lines that games start from.

use crate::games::AnyGame;
use evalsmith_data::{Input, ReadOptions};
use evalsmith_engine::{Error, Game, Line};
use evalsmith_trainer::{Reporter, read_records};
use std::path::Path;

/// The unfinished lines in a file of openings. A bad line is an error: skipping it would change the test.
pub fn read_openings(
    game: &AnyGame,
    path: Option<&Path>,
    encoding: Option<&str>,
    report: Reporter,
) -> Result<Vec<Line<AnyGame>>, Error> {
    let Some(path) = path else {
        return Ok(Vec::new());
    };
    let mut input = Input::new(path);
    input.encoding = encoding.map(str::to_string);
    let mut options = ReadOptions::default();
    options.strict = true;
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
#[derive(Clone, Copy, Debug)]
pub enum Openings<'a> {
    /// The game's balanced ones.
    BuiltIn,
    /// The usual start alone.
    Start,
    File(&'a Path),
}

impl<'a> Openings<'a> {
    /// What the user means by a name. A file that is really called `none` is read.
    pub fn named(name: Option<&'a Path>) -> Openings<'a> {
        match name {
            None => Openings::BuiltIn,
            Some(path) if path == Path::new("none") && !path.is_file() => Openings::Start,
            Some(path) => Openings::File(path),
        }
    }

    pub fn path(self) -> Option<&'a Path> {
        if let Openings::File(path) = self {
            Some(path)
        } else {
            None
        }
    }

    /// The lines for a match's plan, in which none stands for the built-in ones.
    pub fn read(
        self,
        game: &AnyGame,
        encoding: Option<&str>,
        report: Reporter,
    ) -> Result<Vec<Line<AnyGame>>, Error> {
        let listed = read_openings(game, self.path(), encoding, report)?;
        match self {
            Openings::Start => Ok(vec![Line::new(game.start())]),
            Openings::File(path) if listed.is_empty() => Err(Error::at(
                path.display(),
                "it has no openings; --openings none plays from the usual start",
            )),
            _ => Ok(listed),
        }
    }
}
