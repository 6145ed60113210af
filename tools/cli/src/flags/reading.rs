//! The flags of commands that read archives or openings.

use crate::console::Console;
use anyhow::Result;
use evalsmith_data::{Input, ReadOptions, check_encoding};
use evalsmith_engine::Line;
use evalsmith_toolkit::games::AnyGame;
use evalsmith_toolkit::inputs::{Openings, Source};
use evalsmith_trainer::Reporter;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct EncodingArg {
    /// The encoding of the text, such as gbk, latin1 or utf-16le [default: what a byte-order mark says, or else utf-8]
    #[arg(long, value_name = "NAME", value_parser = |name: &str| check_encoding(name).map(|()| name.to_string()))]
    pub encoding: Option<String>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Reading")]
pub struct ReadArgs {
    /// Read the inputs in this format, such as transcript, wthor, ggf or psq [default: recognised from the content]
    #[arg(long, value_name = "NAME")]
    format: Option<String>,
    #[command(flatten)]
    text: EncodingArg,
    /// Trust results only once N moves are played [default: the archive's own random opening]
    #[arg(long, value_name = "N")]
    trust_from: Option<usize>,
    /// Fail at the first bad record, instead of skipping it
    #[arg(long)]
    strict: bool,
    /// Use what is whole of a bad file, instead of failing
    #[arg(long)]
    keep_going: bool,
}

impl ReadArgs {
    pub fn source(&self, paths: &[PathBuf]) -> Source {
        Source {
            paths: paths.to_vec(),
            format: self.format.clone(),
            encoding: self.text.encoding.clone(),
            trust_from: self.trust_from,
            strict: self.strict,
            keep_going: self.keep_going,
            ..Source::default()
        }
    }

    pub fn options(&self) -> ReadOptions {
        self.source(&[]).options()
    }

    /// The inputs at `paths`, with the flags applied.
    pub fn inputs(&self, paths: &[PathBuf], console: &Console) -> Result<Vec<Input>> {
        Ok(self
            .source(paths)
            .inputs(Vec::new(), &|progress| console.progress(progress))?)
    }
}

#[derive(clap::Args)]
pub struct OpeningsArg {
    /// Start from these lines, or with `none` from the usual start [default: balanced random ones]
    #[arg(long, value_name = "FILE|none")]
    openings: Option<PathBuf>,
    #[command(flatten)]
    text: EncodingArg,
}

impl OpeningsArg {
    /// The file, if one is meant.
    pub fn path(&self) -> Option<&Path> {
        Openings::named(self.openings.as_deref()).path()
    }

    pub fn read(&self, game: &AnyGame, report: Reporter) -> Result<Vec<Line<AnyGame>>> {
        Ok(Openings::named(self.openings.as_deref()).read(
            game,
            self.text.encoding.as_deref(),
            report,
        )?)
    }
}
