//! The flags of commands that read archives.

use super::locate;
use crate::console::Console;
use anyhow::Result;
use evalsmith_data::{Input, ReadOptions, check_encoding};
use std::path::PathBuf;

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
    pub fn options(&self) -> ReadOptions {
        let mut options = ReadOptions::default();
        options.strict = self.strict;
        options.keep_going = self.keep_going;
        options
    }

    /// The inputs at `paths`, or else `defaults`, with the flags applied.
    pub fn inputs(
        &self,
        paths: &[PathBuf],
        defaults: impl IntoIterator<Item = Input>,
        console: &Console,
    ) -> Result<Vec<Input>> {
        let mut inputs = if paths.is_empty() {
            defaults.into_iter().collect()
        } else {
            paths.iter().map(Input::new).collect::<Vec<_>>()
        };
        for input in std::mem::take(&mut inputs) {
            for path in locate(&input.path, console)? {
                let mut input = input.clone();
                input.path = path;
                input.format = self.format.clone().or(input.format);
                input.encoding = self.text.encoding.clone().or(input.encoding);
                input.trust_from = self.trust_from.or(input.trust_from);
                inputs.push(input);
            }
        }
        Ok(inputs)
    }
}
