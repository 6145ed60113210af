//! A program whose command names its source: building it, and giving it other numbers.

use super::command::Program;
use super::source::{Source, is_compiler_flag, is_source};
use evalsmith_engine::Error;
use std::sync::Arc;

impl Program {
    fn source(&self) -> Result<Option<Source>, Error> {
        if !is_source(&self.words[0]) {
            return Ok(None);
        }
        let flags = self.words[1..]
            .iter()
            .filter(|word| is_compiler_flag(word))
            .cloned()
            .collect();
        let in_dir = self.in_dir(&self.words[0]);
        let path = if in_dir.is_file() {
            in_dir
        } else {
            self.words[0].clone().into()
        };
        Source::read(path, flags, self.in_dir("")).map(Some)
    }

    /// Builds it, if it is a source file.
    pub(crate) fn build(&mut self) -> Result<(), Error> {
        let Some(source) = self.source()? else {
            return Ok(());
        };
        self.build = Some(Arc::new(source.build()?));
        self.source = Some(Arc::new(source));
        Ok(())
    }

    /// Whether its source seems to read Botzone's JSON.
    pub(crate) fn mentions_json(&self) -> bool {
        self.source
            .as_ref()
            .is_none_or(|source| source.mentions_json())
    }

    /// The words that it is started with, after its path.
    pub(super) fn arguments(&self) -> impl Iterator<Item = &String> {
        self.words[1..]
            .iter()
            .filter(|word| self.build.is_none() || !is_compiler_flag(word))
    }

    fn has_place(&self, name: &str) -> bool {
        self.words
            .iter()
            .any(|word| word.contains(&format!("{{{name}}}")))
    }

    fn is_macro(&self, name: &str) -> bool {
        !self.has_place(name)
            && self
                .source
                .as_ref()
                .is_some_and(|source| source.has_define(name))
    }

    /// Builds it once for all values of these macros, each a whole number or not, if its source allows that.
    /// Otherwise each set of values will take a build.
    pub(crate) fn prepare_for_tuning(&mut self, names: &[(&str, bool)]) {
        let macros: Vec<(&str, bool)> = names
            .iter()
            .copied()
            .filter(|own| self.is_macro(own.0))
            .collect();
        let source = self.source.as_ref().filter(|_| !macros.is_empty());
        if let Some(build) = source.and_then(|source| source.build_for_tuning(&macros).ok()) {
            self.build = Some(Arc::new(build));
            self.macros = macros.iter().map(|own| (own.0.to_string(), 0.0)).collect();
        }
        self.fractions = macros
            .iter()
            .filter(|own| !own.1)
            .map(|own| own.0.to_string())
            .collect();
    }

    /// Puts each value in its `{name}` in the command, or else in the source's `#define` of that name.
    pub(crate) fn set(&mut self, values: &[(String, f64)]) -> Result<(), Error> {
        let mut defines = Vec::new();
        for (name, value) in values {
            if let Some(own) = self.macros.iter_mut().find(|own| own.0 == *name) {
                own.1 = *value;
            } else if self.is_macro(name) {
                // Written as 2, it would make a division a whole one.
                let text = if self.fractions.contains(name) {
                    format!("{value:?}")
                } else {
                    value.to_string()
                };
                defines.push((name.as_str(), text));
            } else if self.has_place(name) {
                let place = format!("{{{name}}}");
                self.words
                    .iter_mut()
                    .for_each(|word| *word = word.replace(&place, &value.to_string()));
            } else if self.source.is_some() {
                return Err(Error::at(
                    &self.words[0],
                    format!("it has no line `#define {name} ...`, nor has cmd a {{{name}}}"),
                ));
            } else {
                return Err(Error::new(format!(
                    "cmd has no {{{name}}} to put the parameter in"
                )));
            }
        }
        if let Some(source) = self.source.as_ref().filter(|_| !defines.is_empty()) {
            self.build = Some(Arc::new(source.build_with(&defines)?));
        }
        Ok(())
    }
}
