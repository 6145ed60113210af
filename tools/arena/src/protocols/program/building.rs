//! A program whose command names its source: building it, and giving it other numbers.

use super::command::Program;
use super::files::{find_in_path, is_executable};
use super::source::{Build, Source, SourceKind, build_java, is_compiler_flag};
use evalsmith_engine::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Windows has a `python3` that only opens its store.
const PYTHONS: [&str; 2] = if cfg!(windows) {
    ["py", "python"]
} else {
    ["python3", "python"]
};
const NODES: [&str; 2] = ["node", "nodejs"];

fn is_native_source(word: &str) -> bool {
    SourceKind::of(word) == Some(SourceKind::Native) && !word.starts_with('-')
}

/// The later words of a C or C++ bot's command: those for the compiler, and those for the bot.
fn split_words(words: &[String]) -> (Vec<String>, Vec<String>) {
    let mut for_compiler = Vec::new();
    let mut for_bot = Vec::new();
    let mut words = words.iter().peekable();
    while let Some(word) = words.next() {
        // As in `-D ITER=2000`. A number after such a flag is no name, and so is the bot's.
        let takes_next = ["-D", "-U", "-I"].contains(&word.as_str());
        let is_name = |next: &&String| !next.starts_with('-') && next.parse::<f64>().is_err();
        if let Some(next) = words.next_if(|next| takes_next && is_name(next)) {
            for_compiler.push(format!("{word}{next}"));
        } else if is_compiler_flag(word) || is_native_source(word) {
            for_compiler.push(word.clone());
        } else {
            for_bot.push(word.clone());
        }
    }
    (for_compiler, for_bot)
}

impl Program {
    /// A source is looked for in the program's folder, and then in ours.
    fn source_path(&self, word: &str) -> PathBuf {
        let in_dir = self.in_dir(word);
        if in_dir.is_file() {
            in_dir
        } else {
            word.into()
        }
    }

    /// Builds it or finds its interpreter, if it is a source file.
    pub(crate) fn build(&mut self) -> Result<(), Error> {
        let build = match SourceKind::of(&self.words[0]) {
            None => None,
            Some(SourceKind::Python) => self.interpreted_by(PYTHONS)?,
            Some(SourceKind::JavaScript) => self.interpreted_by(NODES)?,
            Some(SourceKind::Java) => Some(build_java(&self.source_path(&self.words[0]))?),
            Some(SourceKind::Native) => {
                let source = Arc::new(self.read_source()?);
                Some(self.source.insert(source).build()?)
            }
        };
        self.build = build.map(Arc::new);
        Ok(())
    }

    fn read_source(&self) -> Result<Source, Error> {
        let mut paths = vec![self.source_path(&self.words[0])];
        let (for_compiler, _) = split_words(&self.words[1..]);
        let (sources, flags): (Vec<_>, Vec<_>) = for_compiler
            .into_iter()
            .partition(|word| is_native_source(word));
        paths.extend(sources.iter().map(|word| self.source_path(word)));
        Source::read(&paths, flags, &self.in_dir(""))
    }

    /// `None` for a script that can be run as it is, since its `#!` line may name an environment of its own.
    fn interpreted_by(&self, interpreters: [&str; 2]) -> Result<Option<Build>, Error> {
        let word = &self.words[0];
        let script = self
            .executable()
            .ok_or_else(|| Error::at(word, "there is no such file"))?;
        let text = fs::read(&script).map_err(|error| Error::io(word, error))?;
        let first_line = text.split(|&byte| byte == b'\n').next().unwrap_or_default();
        if is_executable(&script) && first_line.starts_with(b"#!") && !first_line.ends_with(b"\r") {
            return Ok(None);
        }
        let interpreter = interpreters
            .into_iter()
            .find_map(find_in_path)
            .ok_or_else(|| {
                let name = interpreters[0];
                Error::at(
                    word,
                    format!("cannot find {name}; install it, or put an interpreter first in cmd"),
                )
            })?;
        Ok(Some(Build {
            command: vec![interpreter.into(), script.into()],
            headers: Vec::new(),
            folder: None,
        }))
    }

    /// Whether its source seems to read Botzone's JSON.
    pub(crate) fn mentions_json(&self) -> bool {
        if let Some(source) = &self.source {
            return source.mentions_json();
        }
        let read = |path: &Path| fs::read(path).ok();
        let text = self.executable().as_deref().and_then(read);
        text.is_none_or(|text| String::from_utf8_lossy(&text).contains("requests"))
    }

    /// Whether word number `index` is a file that has been compiled, and may now be edited without harm.
    pub(super) fn is_compiled(&self, index: usize) -> bool {
        match index {
            0 => self
                .build
                .as_ref()
                .is_some_and(|build| build.folder.is_some()),
            _ => self.source.is_some() && is_native_source(&self.words[index]),
        }
    }

    /// The words that it is started with, after its path.
    pub(super) fn arguments(&self) -> Vec<String> {
        match self.source {
            Some(_) => split_words(&self.words[1..]).1,
            None => self.words[1..].to_vec(),
        }
    }

    fn has_place(&self, name: &str) -> bool {
        let place = format!("{{{name}}}");
        self.words.iter().any(|word| word.contains(&place))
    }

    fn is_constant(&self, name: &str) -> bool {
        !self.has_place(name)
            && self
                .source
                .as_ref()
                .is_some_and(|source| source.has_constant(name))
    }

    /// Builds it once for all values of these constants, each a whole number or not, if its source allows that.
    /// Otherwise each set of values will take a build.
    pub(crate) fn prepare_for_tuning(&mut self, names: &[(&str, bool)]) -> Result<(), Error> {
        let mut constants = names.to_vec();
        constants.retain(|(name, _)| self.is_constant(name));
        let Some(source) = self.source.as_ref().filter(|_| !constants.is_empty()) else {
            return Ok(());
        };
        let fractions = constants.iter().filter(|(_, is_whole)| !is_whole);
        self.fractions = fractions.map(|(name, _)| name.to_string()).collect();
        if let Some(name) = self.fractions.iter().find(|name| source.is_whole(name)) {
            let cause = format!(
                "{name} is declared as a whole number; give it a range of whole numbers that spans more than 1, or make it a double"
            );
            return Err(Error::at(&self.words[0], cause));
        }
        if let Ok(build) = source.build_for_tuning(&constants) {
            self.build = Some(Arc::new(build));
            self.read_at_start = constants
                .iter()
                .map(|(name, _)| (name.to_string(), 0.0))
                .collect();
        }
        Ok(())
    }

    /// Puts each value in its `{name}` in the command, or else in the source's constant of that name.
    pub(crate) fn set(&mut self, values: &[(String, f64)]) -> Result<(), Error> {
        let mut compiled_in = Vec::new();
        for (name, value) in values {
            if let Some((_, own)) = self.read_at_start.iter_mut().find(|(own, _)| own == name) {
                *own = *value;
            } else if self.is_constant(name) {
                // Written as 2, it would make a division a whole one.
                let text = if self.fractions.contains(name) {
                    format!("{value:?}")
                } else {
                    value.to_string()
                };
                compiled_in.push((name.as_str(), text));
            } else if self.has_place(name) {
                for word in &mut self.words {
                    *word = word.replace(&format!("{{{name}}}"), &value.to_string());
                }
            } else if self.source.is_some() {
                let cause = format!(
                    "it has no `#define {name} ...` and no `const ... {name} = ...`, nor has cmd a {{{name}}}"
                );
                return Err(Error::at(&self.words[0], cause));
            } else {
                return Err(Error::new(format!(
                    "cmd has no {{{name}}} to put the parameter in"
                )));
            }
        }
        if let Some(source) = self.source.as_ref().filter(|_| !compiled_in.is_empty()) {
            self.build = Some(Arc::new(source.build_with(&compiled_in)?));
        }
        Ok(())
    }
}
