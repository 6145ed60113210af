//! A C or C++ bot outside a match: its build, and its text as one file.

use super::SourceKind;
use super::folding::{Folded, fold};
use super::native::Source;
use evalsmith_engine::Error;
use std::fs;
use std::path::{Path, PathBuf};

/// A bot's C or C++ sources, with the headers that they include.
pub struct BotSource(Source);

impl BotSource {
    /// `flags` are for the compiler, as in `cmd=`.
    pub fn read(sources: &[PathBuf], flags: Vec<String>) -> Result<BotSource, Error> {
        if sources.is_empty() {
            return Err(Error::usage("a bot needs a source"));
        }
        let is_native =
            |path: &&PathBuf| SourceKind::of(&path.to_string_lossy()) == Some(SourceKind::Native);
        if let Some(other) = sources.iter().find(|path| !is_native(path)) {
            return Err(Error::usage(format!(
                "{} is no C or C++ source, such as bot.c or bot.cpp",
                other.display()
            )));
        }
        Source::read(sources, flags, Path::new(".")).map(BotSource)
    }

    /// Its sources, and the headers that are not the system's.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.paths()
    }

    /// Whether it is built as C.
    pub fn is_c(&self) -> bool {
        self.0.is_c()
    }

    /// The very program that a match builds of it.
    pub fn executable(&self) -> Result<Vec<u8>, Error> {
        let build = self.0.build()?;
        fs::read(&build.command[0]).map_err(|error| Error::io("the bot's build", error))
    }

    /// One text that builds with no flag and no other file of the user's.
    pub fn folded(&self) -> Folded {
        fold(&self.0.unfolded())
    }
}
