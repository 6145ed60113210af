//! The check of a command's files that comes before its work.

use evalsmith_data::{Archived, Event, Input, ReadOptions};
use evalsmith_engine::{Error, ErrorKind};
use evalsmith_models::Output;
use same_file::{Handle, is_same_file};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

/// What a command reads and writes.
#[derive(Clone, Debug, Default)]
pub struct Files {
    archives: Vec<PathBuf>,
    others: Vec<PathBuf>,
    outputs: Vec<PathBuf>,
    /// Outputs that hold unfinished work.
    unfinished: Vec<PathBuf>,
    /// Outputs that may replace one of the archives.
    in_place: Vec<PathBuf>,
}

fn owned<P: AsRef<Path>>(paths: impl IntoIterator<Item = P>) -> impl Iterator<Item = PathBuf> {
    paths.into_iter().map(|path| path.as_ref().to_path_buf())
}

impl Files {
    /// Adds inputs of games, which have to be there.
    pub fn reads(self, inputs: &[Input]) -> Files {
        self.reads_paths(
            inputs
                .iter()
                .filter(|input| !input.is_built_in())
                .map(|input| &input.path),
        )
    }

    /// Adds files or folders that have to be there. `-` is standard input.
    pub fn reads_paths<P: AsRef<Path>>(mut self, paths: impl IntoIterator<Item = P>) -> Files {
        self.archives.extend(owned(paths));
        self
    }

    /// Adds names that may be files: models, recipes, books, and the words of an outside program.
    pub fn uses<P: AsRef<Path>>(mut self, paths: impl IntoIterator<Item = P>) -> Files {
        self.others.extend(owned(paths));
        self
    }

    /// Adds outputs.
    pub fn writes<P: AsRef<Path>>(mut self, paths: impl IntoIterator<Item = P>) -> Files {
        self.outputs.extend(owned(paths));
        self
    }

    /// Adds an archive that is written through a [`Journal`](crate::Journal).
    pub fn writes_journal(self, out: &Path) -> Files {
        self.writes([out]).works_in(Output::beside(out, "partial"))
    }

    /// Adds a file that holds unfinished work, such as a checkpoint. An earlier one is never discarded.
    pub fn works_in(mut self, path: PathBuf) -> Files {
        self.unfinished.push(path.clone());
        self.writes([path])
    }

    /// The same for one that holds all the games of the inputs, and so may replace one of them.
    pub fn rewrites_journal(mut self, out: &Path) -> Files {
        self.in_place.push(out.to_path_buf());
        self.writes_journal(out)
    }

    /// All the outputs.
    pub fn outputs(&self) -> &[PathBuf] {
        &self.outputs
    }

    /// The outputs that stay when the work is done.
    pub(super) fn results(&self) -> impl Iterator<Item = &PathBuf> {
        self.outputs
            .iter()
            .filter(|out| !self.unfinished.contains(out))
    }

    /// Fails if an input cannot be read or an output written, or if an output would replace an input or another output.
    pub fn check(&self) -> Result<(), Error> {
        self.check_with(&|_| true)
    }

    /// The same where inputs may be folders of games. Of the files in those, only the ones with games are inputs.
    pub fn check_for<G: Archived>(&self, game: &G) -> Result<(), Error> {
        self.check_with(&|path| holds_games(game, path))
    }

    fn check_with(&self, holds_games: &dyn Fn(&Path) -> bool) -> Result<(), Error> {
        self.archives
            .iter()
            .try_for_each(|path| check_readable(path))?;
        // A pipe or a device replaces nothing, and opening a pipe would be noticed at its other end.
        let outputs: Vec<&PathBuf> = self
            .outputs
            .iter()
            .filter(|out| Output::is_file(out) || out.is_dir())
            .collect();
        // Two spellings of a file that is not there yet can only be compared by making it.
        let _begun: Vec<Output> = outputs
            .iter()
            .map(|out| Output::create(out))
            .collect::<Result<_, _>>()?;
        for (index, out) in outputs.iter().enumerate() {
            let is_twin =
                |other: &&&PathBuf| is_same(&Output::temporary(out), &Output::temporary(other));
            if let Some(other) = outputs[..index].iter().find(is_twin) {
                return Err(clash(out, format!("the output {}", other.display())));
            }
            let archives = self
                .archives
                .iter()
                .filter(|_| !self.in_place.contains(out));
            let replaced = archives.filter(|input| is_read_by(out, input, holds_games));
            if let Some(input) = replaced
                .chain(self.others.iter().filter(|other| is_same(out, other)))
                .next()
            {
                let what = if input.is_dir() {
                    "games of the input"
                } else {
                    "the input"
                };
                return Err(clash(out, format!("{what} {}", input.display())));
            }
        }
        Ok(())
    }
}

fn clash(out: &Path, replaced: String) -> Error {
    Error::at(
        out.display(),
        format!("writing it would replace {replaced}; choose another name"),
    )
    .with_kind(ErrorKind::Conflict)
}

fn check_readable(path: &Path) -> Result<(), Error> {
    let opened = match fs::metadata(path) {
        _ if path == Path::new("-") => Ok(()),
        Ok(found) if found.is_dir() => fs::read_dir(path).map(drop),
        Ok(found) if found.is_file() => File::open(path).map(drop),
        other => other.map(drop),
    };
    opened.map_err(|error| Error::io(path.display(), error))
}

fn is_same(one: &Path, other: &Path) -> bool {
    one.is_file() && other.is_file() && is_same_file(one, other).unwrap_or(false)
}

/// Whether reading `input` reads the file `out`.
pub fn is_read_by(out: &Path, input: &Path, holds_games: &dyn Fn(&Path) -> bool) -> bool {
    if !out.is_file() {
        return false;
    }
    if input == Path::new("-") {
        return matches!((Handle::stdin(), Handle::from_path(out)), (Ok(stdin), Ok(file)) if stdin == file);
    }
    let is_inside = |folder: PathBuf| {
        // The file may be in the folder, or be linked to from it.
        let by_name = std::path::absolute(out)
            .ok()
            .and_then(|out| out.parent()?.canonicalize().ok());
        by_name
            .into_iter()
            .chain(out.canonicalize())
            .any(|place| place.starts_with(&folder))
    };
    is_same(out, input)
        || (input.is_dir()
            && input.canonicalize().is_ok_and(is_inside)
            && !evalsmith_data::is_scratch(out)
            && holds_games(out))
}

fn holds_games<G: Archived>(game: &G, path: &Path) -> bool {
    let mut found = false;
    // The first game is enough, and an error is the way to stop there.
    let _ = evalsmith_data::read(
        game,
        &Input::new(path),
        &ReadOptions::default(),
        &mut |event| {
            found |= matches!(event, Event::Record(_));
            if found {
                Err(Error::cancelled())
            } else {
                Ok(())
            }
        },
    );
    found
}
