use super::matches::{LimitArgs, summary};
use crate::console::{Console, catch_interrupt, usage};
use crate::flags::GameArgs;
use crate::flags::{Threads, read_openings};
use anyhow::{Result, bail};
use evalsmith_arena::{Entrant, Knob, Match, Spec, Tuning, play_match, tune};
use evalsmith_models::{Model, Output};
use evalsmith_toolkit::games::Descriptor;
use evalsmith_toolkit::text::{quoted, table};
use evalsmith_trainer::Progress;
use serde_json::{Value, json};
use std::path::PathBuf;

/// Tune search parameters, or the constants of your own bot, by playing
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  evalsmith tune amazons --engine time=20 --param exploration=0.3:0.01:1 --games 2000\n  \
    evalsmith tune reversi --engine 'protocol=botzone,cmd=./bot {c}' --param c=0.3:0.01:1 --games 1000"
)]
pub struct Args {
    #[command(flatten)]
    pub game: GameArgs,
    /// The player, as for `match`. In an outside program's cmd, {NAME} stands for a parameter
    #[arg(long, value_name = "SPEC", default_value = "")]
    engine: Spec,
    /// A number to tune, with its first value and its range
    #[arg(long = "param", value_name = "NAME=START:LOW:HIGH", required = true, num_args = 1..)]
    knobs: Vec<Knob>,
    /// Games to tune by, rounded up to whole pairs
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    games: u32,
    /// Games of the last match, against the first values [default: a quarter of --games]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    match_games: Option<u32>,
    #[command(flatten)]
    limits: LimitArgs,
    /// Where to write the model with the values in it; the games go beside it [default: GAME-tuned.esm]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Start from these lines [default: balanced random ones]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Write a page with the parameters' paths and the last match
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// Go on from an interrupted run
    #[arg(long)]
    resume: bool,
    /// Decides the openings and the trials
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    threads: Threads,
}

pub fn run<G: Descriptor>(game: &G, args: &Args, console: &Console) -> Result<()> {
    if let Some((_, knob)) = args
        .knobs
        .iter()
        .enumerate()
        .find(|(index, knob)| args.knobs[..*index].iter().any(|other| other.name == knob.name))
    {
        return Err(usage(format!("the parameter {} is given twice", knob.name)));
    }
    let report = &|progress: Progress| console.progress(progress);
    args.threads.start_pool()?;
    let out = args.out.clone().unwrap_or_else(|| format!("{}-tuned.esm", game.variant()).into());
    [Some(&out), args.report.as_ref()].into_iter().flatten().try_for_each(|path| Output::check(path))?;
    let entrant = Entrant::new(game, &args.limits.applied_to(&args.engine), &catch_interrupt()?)?;
    let mut plan = Tuning::new(args.knobs.clone(), args.games.div_ceil(2).into(), Output::beside(&out, "games"));
    (plan.openings, plan.resume, plan.seed) =
        (read_openings(game, args.openings.as_deref(), report)?, args.resume, args.seed);
    let tuned = tune(game, &entrant, &plan, report)?;
    let values = plan.named(tuned.values.iter().copied());

    let mut written = None;
    if let Some(name) = entrant.model_name() {
        let Model { provenance, mut weights, .. } = Model::open(name)?;
        weights.parameters.extend(args.engine.options.parameters.iter().chain(&values).cloned());
        let latest: std::collections::BTreeMap<String, f64> = weights.parameters.drain(..).collect();
        weights.parameters.extend(latest);
        written = Some(Model::encode(&provenance, &weights)?);
    }
    let mut contest = Match::new(args.match_games.unwrap_or(args.games / 4).div_ceil(2).max(1).into());
    (contest.openings, contest.out) = (plan.openings.clone(), Some(Output::beside(&out, "match")));
    (contest.resume, contest.threads, contest.seed) = (args.resume, args.threads.count(), args.seed);
    let sides =
        [entrant.with_values(&values)?, entrant.with_values(&plan.named(args.knobs.iter().map(|knob| knob.start)))?];
    let result = play_match(game, sides.each_ref(), &contest, report)?;
    if result.interrupted {
        bail!("interrupted; the same command with --resume goes on from here");
    }
    // Last, since the model that is tuned may be the one to replace.
    written.as_ref().map(|bytes| Output::save(&out, bytes)).transpose()?;
    // The games were only kept for resuming, and one left behind does no harm.
    [Some(&plan.games), contest.out.as_ref()].into_iter().flatten().for_each(|path| drop(std::fs::remove_file(path)));

    let names = ["the tuned values", "the first values"].map(String::from);
    if let Some(path) = &args.report {
        evalsmith_toolkit::report::tuning(&entrant.description(), &args.knobs, &tuned, &names, &result).save(path)?;
    }
    let row = |(knob, value): (&Knob, &f64)| [knob.name.clone(), knob.start.to_string(), value.to_string()];
    let mut text = format!(
        "{}\n\n{}",
        table(&["parameter", "start", "tuned"], args.knobs.iter().zip(&tuned.values).map(row)),
        summary(&result, &names, None, args.seed)
    );
    text.extend(written.as_ref().map(|_| format!("\n\nwrote {}", quoted(&out))));
    let values = Value::from_iter(values.into_iter().map(|(name, value)| (name, json!(value))));
    console.result(
        json!({ "values": values, "match": result, "out": written.map(|_| out.to_string_lossy()), "seed": args.seed }),
        text,
    )
}
