//! Archives, and how to read them.

use crate::download::locate;
use evalsmith_data::{Input, ReadOptions};
use evalsmith_engine::{CancelToken, Error};
use evalsmith_trainer::{Files, Reporter};
use std::path::PathBuf;

#[derive(Clone, Debug, Default)]
pub struct Source {
    /// Files, folders, wildcards, datasets or the names of public archives.
    pub paths: Vec<PathBuf>,
    pub format: Option<String>,
    pub encoding: Option<String>,
    pub trust_from: Option<usize>,
    pub strict: bool,
    pub keep_going: bool,
    /// Ends a download, and the reading of the inputs.
    pub cancel: CancelToken,
}

impl Source {
    pub fn options(&self) -> ReadOptions {
        let mut options = ReadOptions::default();
        options.strict = self.strict;
        options.keep_going = self.keep_going;
        options
    }

    /// The inputs at its paths, or else `defaults`. A public archive is fetched first, and each has to be readable.
    pub fn inputs(&self, defaults: Vec<Input>, report: Reporter) -> Result<Vec<Input>, Error> {
        let named = if self.paths.is_empty() {
            defaults
        } else {
            self.paths.iter().map(Input::new).collect()
        };
        let mut inputs = Vec::new();
        for input in named {
            for path in locate(&input.path, &self.cancel, report)? {
                let mut input = input.clone();
                input.path = path;
                input.format = self.format.clone().or(input.format);
                input.encoding = self.encoding.clone().or(input.encoding);
                input.trust_from = self.trust_from.or(input.trust_from);
                input.cancel = self.cancel.clone();
                inputs.push(input);
            }
        }
        Files::default().reads(&inputs).check()?;
        Ok(inputs)
    }
}
