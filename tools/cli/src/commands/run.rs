use super::cluster::{PlaceArgs, jobs_text};
use super::improve::rounds_table;
use crate::console::Console;
use anyhow::Result;
use evalsmith_arena::{Amount, Plan, Request, shipped_plans};
use evalsmith_engine::Game;
use evalsmith_toolkit::games::AnyGame;
use evalsmith_toolkit::plans::compare_with_shipped;
use evalsmith_toolkit::text::{decimal, quoted};
use evalsmith_trainer::Context;
use serde_json::{Value, json};
use std::ffi::OsString;
use std::path::PathBuf;

/// Run a plan: the whole method that makes a shipped model, or your own
#[derive(clap::Args)]
#[command(
    after_help = "With no plan it lists the shipped ones. Run it again to go on where it was.\n\n\
    Examples:\n  evalsmith run nogo --hours 1\n  evalsmith run reversi-tiny --print > mine.toml\n  \
    evalsmith run mine.toml --scale 10 --slurm --shards 64"
)]
pub struct Args {
    /// A plan file, or a shipped plan's name
    #[arg(value_name = "PLAN")]
    plan: Option<PathBuf>,
    /// Print the plan, to edit
    #[arg(long, requires = "plan", conflicts_with_all = ["dir", "scale", "hours", "slurm"])]
    print: bool,
    /// The folder for the games and models [default: PLAN-run]
    #[arg(long, value_name = "DIR", requires = "plan")]
    dir: Option<PathBuf>,
    /// Multiply the plan's amounts of data by this [default: 1, or as the folder was begun]
    #[arg(long, value_name = "F", requires = "plan")]
    scale: Option<f64>,
    /// Or choose the scale at which the plan takes so many hours on this machine
    #[arg(long, value_name = "H", requires = "plan", conflicts_with_all = ["scale", "slurm"])]
    hours: Option<f64>,
    #[command(flatten)]
    place: PlaceArgs,
}

fn list(console: &Console) -> Result<()> {
    let plans = shipped_plans();
    let row = |name: &str, cost: &str, summary: &str| format!("{name:<16}{cost:>10}  {summary}");
    let rows = plans
        .iter()
        .map(|plan| row(&plan.name, &decimal(plan.core_hours, 2), plan.summary()));
    let entry = |plan: &Plan| json!({ "name": plan.name, "game": plan.game, "core_hours": plan.core_hours, "about": plan.summary() });
    let text = [row("plan", "core-hours", "makes")]
        .into_iter()
        .chain(rows)
        .collect::<Vec<_>>()
        .join("\n");
    console.result(
        json!({ "plans": Value::from_iter(plans.iter().map(entry)) }),
        text,
    )
}

/// `command` is the command line that a job script runs again.
pub fn run(
    args: &Args,
    command: Vec<OsString>,
    console: &Console,
    context: &Context,
) -> Result<()> {
    let Some(name) = &args.plan else {
        return list(console);
    };
    let plan = Plan::open(name)?;
    if args.print {
        return console.result(json!({ "text": plan.text }), plan.text.trim_end());
    }
    let game = &AnyGame::named(&plan.game).map_err(|error| error.context(name.display()))?;
    let request = Request::new(plan, args.dir.clone(), Amount::of(args.scale, args.hours)?);
    let context = &args.place.context(context)?;
    let Some((result, jobs)) = args.place.run(game, &request, command, context)? else {
        return Ok(());
    };

    let model = result.model.as_deref();
    let comparison = compare_with_shipped(game, &request.plan, &result, context)?;
    let mut parts = Vec::from_iter(rounds_table(&result.rounds));
    parts.extend(comparison.as_ref().map(|comparison| comparison.text(game)));
    parts.push(match model {
        _ if !jobs.is_empty() => jobs_text(&request.folder, &jobs),
        Some(model) => format!(
            "the model is {}, for {}, made at {}",
            quoted(model),
            game.variant(),
            result.scale_text()
        ),
        None => match &result.book {
            Some(book) => format!("the book is {}", quoted(book)),
            None => format!("all is done, in {}", quoted(&request.folder)),
        },
    });
    let json = json!({
        "model": model.map(|model| model.to_string_lossy()),
        "book": result.book.as_ref().map(|book| book.to_string_lossy()),
        "steps": result.steps,
        "rounds": result.rounds,
        "scale": result.scale,
        "core_hours": result.core_hours,
        "comparison": comparison,
        "jobs": jobs,
    });
    console.result(json, parts.join("\n\n"))
}
