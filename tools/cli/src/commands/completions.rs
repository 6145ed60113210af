use crate::console::Console;
use anyhow::Result;
use clap_complete::Shell;
use serde_json::json;

/// Print a script that lets a shell complete the commands and flags
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  evalsmith completions bash > ~/.local/share/bash-completion/completions/evalsmith\n  \
    evalsmith completions powershell >> $PROFILE"
)]
pub struct Args {
    /// The shell
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub fn run(mut command: clap::Command, args: &Args, console: &Console) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "evalsmith", &mut script);
    let script = String::from_utf8(script)?.replace('\t', " ");
    console.result(json!({ "script": script }), script.trim_end())
}
