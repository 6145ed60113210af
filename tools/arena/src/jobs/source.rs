//! Archives, and how to read them.

use evalsmith_data::{Input, ReadOptions, check_encoding};
use evalsmith_engine::Error;
use evalsmith_trainer::{Context, Files};
use serde::Serialize;
use std::path::PathBuf;

/// How the bytes of a text file are read.
#[derive(Clone, Debug, Default, clap::Args, Serialize)]
pub struct Encoding {
    /// The encoding of the text, such as gbk, latin1 or utf-16le [default: what a byte-order mark says, or else utf-8]
    #[arg(long, value_name = "NAME", value_parser = |name: &str| check_encoding(name).map(|()| name.to_string()))]
    pub encoding: Option<String>,
}

/// How archives are read.
#[derive(Clone, Debug, Default, clap::Args, Serialize)]
pub struct Reading {
    /// Read the inputs in this format, such as transcript, wthor, ggf, psq, chances or signed-chances [default: recognised from the content]
    #[arg(long, value_name = "NAME", help_heading = "Reading")]
    pub format: Option<String>,
    /// How their bytes are read.
    #[command(flatten)]
    #[serde(flatten)]
    pub text: Encoding,
    /// Trust results only once N moves are played [default: the archive's own random opening]
    #[arg(long, value_name = "N", help_heading = "Reading")]
    pub trust_from: Option<usize>,
    /// Fail at the first bad record, instead of skipping it
    #[arg(long, help_heading = "Reading")]
    pub strict: bool,
    /// Use what is whole of a bad file, instead of failing
    #[arg(long, help_heading = "Reading")]
    pub keep_going: bool,
}

impl Reading {
    /// What to do about bad input.
    pub fn options(&self) -> ReadOptions {
        ReadOptions {
            strict: self.strict,
            keep_going: self.keep_going,
        }
    }

    /// The inputs at these paths.
    pub fn inputs(&self, paths: &[PathBuf], context: &Context) -> Result<Vec<Input>, Error> {
        self.locate(paths.iter().map(Input::new).collect(), context)
    }

    /// The files behind the inputs, with these settings. A public archive is fetched first, and each has to be readable.
    pub fn locate(&self, named: Vec<Input>, context: &Context) -> Result<Vec<Input>, Error> {
        let mut inputs = Vec::new();
        let names: Vec<PathBuf> = named.iter().map(|input| input.path.clone()).collect();
        for input in named {
            let paths = if input.is_built_in() {
                vec![input.path.clone()]
            } else {
                (context.locate)(&input.path, &names, context)?
            };
            for path in paths {
                let mut input = input.clone();
                input.path = path;
                input.format = self.format.clone().or(input.format);
                input.encoding = self.text.encoding.clone().or(input.encoding);
                input.trust_from = self.trust_from.or(input.trust_from);
                input.cancel = context.cancel.clone();
                inputs.push(input);
            }
        }
        Files::default().reads(&inputs).check()?;
        Ok(inputs)
    }
}

/// The games that a job reads.
#[derive(Clone, Debug, Default, clap::Args, Serialize)]
pub struct Source {
    /// Files, folders, datasets, the names of public archives, or -
    #[arg(value_name = "INPUT")]
    #[serde(serialize_with = "super::values::left_to_its_hash")]
    pub inputs: Vec<PathBuf>,
    /// Inputs that come before those, each with settings of its own, as a recipe lists them.
    #[arg(skip)]
    #[serde(skip)]
    pub listed: Vec<Input>,
    /// How all of them are read.
    #[command(flatten)]
    #[serde(flatten)]
    pub reading: Reading,
}

impl Source {
    /// These paths, read in the usual way.
    pub fn of<P: Into<PathBuf>>(paths: impl IntoIterator<Item = P>) -> Source {
        Source {
            inputs: paths.into_iter().map(Into::into).collect(),
            ..Source::default()
        }
    }

    /// Whether it names no input.
    pub fn is_empty(&self) -> bool {
        self.inputs.is_empty() && self.listed.is_empty()
    }

    /// The inputs as they are named.
    pub(crate) fn named(&self) -> Vec<Input> {
        self.listed
            .iter()
            .cloned()
            .chain(self.inputs.iter().map(Input::new))
            .collect()
    }

    /// The files behind the inputs, of which there has to be one.
    pub fn open(&self, context: &Context) -> Result<Vec<Input>, Error> {
        if self.is_empty() {
            return Err(Error::usage("give an INPUT: a file or folder of games"));
        }
        self.reading.locate(self.named(), context)
    }
}
