use super::cluster::{PlaceArgs, jobs_text};
use crate::console::Console;
use crate::flags::GameArgs;
use anyhow::Result;
use evalsmith_arena::Sweep;
use evalsmith_toolkit::games::AnyGame;
use evalsmith_toolkit::report;
use evalsmith_toolkit::sweep::{SweepResult, conclude, files};
use evalsmith_toolkit::text::table;
use evalsmith_trainer::Context;
use serde_json::json;
use std::ffi::OsString;
use std::path::PathBuf;

/// Fit variants of a model on the same games, and compare their error, size, speed and strength
#[derive(clap::Args)]
#[command(
    after_help = "Run it again to go on where it was, or with more --games to play on.\n\n\
    Examples:\n  evalsmith sweep reversi games.txt --vary recipe=buro,edax,reversi-tables\n  \
    evalsmith sweep reversi games.txt --vary data=0.5,1 --vary net.width=32,64 --report sweep.html",
    mut_arg("inputs", |arg| arg.help("Files, folders, datasets or the names of public archives [default: the first recipe's inputs, or else the starter archive]"))
)]
pub struct Args {
    #[command(flatten)]
    pub game: GameArgs,
    #[command(flatten)]
    settings: Sweep,
    /// Write a page with the learning curve, and error against speed
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    #[command(flatten)]
    place: PlaceArgs,
}

/// `command` is the command line that a job script runs again.
pub fn run(
    game: &AnyGame,
    args: &Args,
    command: Vec<OsString>,
    console: &Console,
    context: &Context,
) -> Result<()> {
    let sweep = &args.settings;
    let context = &args.place.context(context)?;
    let request = sweep.request(game)?;
    let _claim = context.claim_beside(game, files(game, sweep)?, args.report.as_deref())?;
    let Some((_, jobs)) = args.place.run(game, &request, command, context)? else {
        return Ok(());
    };
    if !jobs.is_empty() {
        return console.result(json!({ "jobs": jobs }), jobs_text(&request.folder, &jobs));
    }
    let result = conclude(game, sweep, context)?;
    if let Some(path) = &args.report {
        report::sweep(&result).save(path)?;
    }
    let text = format!(
        "{}\n\n{}\n\n{}\n\n{}",
        table(&SweepResult::HEADER, result.table_rows()),
        result.method,
        result.verdict,
        result.next
    );
    console.result(serde_json::to_value(&result)?, text)
}
