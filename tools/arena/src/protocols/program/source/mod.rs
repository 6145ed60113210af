//! A bot that is given as its source: built as Botzone builds it, or run by its interpreter.

mod bot_source;
mod constants;
mod folding;
mod java;
mod libraries;
mod literals;
mod native;
mod tokens;

pub use bot_source::BotSource;
pub use folding::Folded;
pub(super) use java::build_java;
pub(super) use native::{Source, VALUES_VARIABLE};

use evalsmith_engine::{Error, ErrorKind};
use std::ffi::OsString;
use std::path::Path;
use std::process::Output;
use tempfile::TempDir;

/// The lines of the compiler's complaint that are shown.
const SHOWN_LINES: usize = 12;

/// What a source file is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SourceKind {
    /// C or C++.
    Native,
    Java,
    Python,
    JavaScript,
}

impl SourceKind {
    pub(super) fn of(word: &str) -> Option<SourceKind> {
        let extension = Path::new(word).extension()?.to_str()?;
        match extension.to_ascii_lowercase().as_str() {
            "c" | "cc" | "cpp" | "cxx" | "c++" => Some(SourceKind::Native),
            "java" => Some(SourceKind::Java),
            "py" => Some(SourceKind::Python),
            "js" | "mjs" | "cjs" => Some(SourceKind::JavaScript),
            _ => None,
        }
    }
}

/// Whether a command's first word is a source file.
pub(crate) fn is_source(word: &str) -> bool {
    SourceKind::of(word).is_some()
}

/// Whether a later word of a C or C++ bot's command is for the compiler, and not for the bot.
pub(super) fn is_compiler_flag(word: &str) -> bool {
    ["-D", "-U", "-I", "-O", "-std="]
        .iter()
        .any(|flag| word.len() > flag.len() && word.starts_with(flag))
}

/// What is run in a source's place. Anything that was built for it is removed when it is dropped.
pub(crate) struct Build {
    /// The program, and the arguments that come before the user's.
    pub(super) command: Vec<OsString>,
    /// The hashes of the user's own headers that went into it.
    pub(super) headers: Vec<String>,
    /// Where it was built. A script has none.
    pub(super) folder: Option<TempDir>,
}

fn scratch_error(error: std::io::Error) -> Error {
    Error::io("the folder for building the bot", error)
}

fn scratch_folder() -> Result<TempDir, Error> {
    TempDir::with_prefix("evalsmith-").map_err(scratch_error)
}

/// What a compiler that failed has said, from its first error on.
fn complaint(output: &Output) -> String {
    let text = String::from_utf8_lossy(&output.stderr);
    let first_error = text.lines().position(|line| line.contains("error:"));
    // The linker's own lines come before its "error:".
    let skipped = first_error.filter(|_| !text.contains("ld returned"));
    let shown = text.lines().skip(skipped.unwrap_or(0)).take(SHOWN_LINES);
    shown.collect::<Vec<_>>().join("\n")
}

fn does_not_compile(source: &Path, complaint: &str) -> Error {
    let name = source.file_name().unwrap_or_default();
    Error::at(name.display(), format!("it does not compile:\n{complaint}"))
        .with_kind(ErrorKind::Input)
}
