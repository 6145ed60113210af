use crate::console::Console;
use crate::flags::CompilerArgs;
use anyhow::Result;
use evalsmith_arena::BotSource;
use evalsmith_models::Output;
use evalsmith_toolkit::text::{count, quoted};
use evalsmith_trainer::{Context, Files};
use serde_json::json;
use std::path::PathBuf;

/// Build a C or C++ bot as `match` does, with Botzone's flags and libraries
#[derive(clap::Args)]
#[command(after_help = "Example:\n  evalsmith build bot.cpp -DFITTED --out bot")]
pub struct Args {
    /// The bot's sources
    #[arg(value_name = "SOURCE", required = true)]
    sources: Vec<PathBuf>,
    #[command(flatten)]
    compiler: CompilerArgs,
    /// The program to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

pub fn run(args: &Args, console: &Console, context: &Context) -> Result<()> {
    let mut out = args.out.clone();
    if out.extension().is_none() {
        out.set_extension(std::env::consts::EXE_EXTENSION);
    }
    let source = BotSource::read(&args.sources, args.compiler.flags())?;
    let _claim = context.claim(Files::default().uses(source.paths()).writes([&out]))?;
    let program = source.executable()?;
    Output::save(&out, &program)?;
    #[cfg(unix)]
    if out.is_file() {
        use std::os::unix::fs::PermissionsExt;
        let failed = |error| Output::failure(&out, &error);
        let mut permissions = out.metadata().map_err(failed)?.permissions();
        // Whoever may read it may run it.
        permissions.set_mode(permissions.mode() | (permissions.mode() & 0o444) >> 2);
        std::fs::set_permissions(&out, permissions).map_err(failed)?;
    }
    console.result(
        json!({ "bytes": program.len() }),
        format!("wrote {} ({} bytes)", quoted(&out), count(program.len())),
    )
}
