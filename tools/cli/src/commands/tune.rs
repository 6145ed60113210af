use super::matches::summary;
use crate::console::Console;

use crate::flags::{RefereeArgs, ResumeArg};

use anyhow::Result;
use evalsmith_arena::{Entrant, Knob, ModelTuning, OpeningChoice, SharedLimits, Spec, tune_model};
use evalsmith_engine::Game;
use evalsmith_toolkit::games::AnyGame;
use evalsmith_toolkit::report::{TuneSettings, tuning, verdicts};
use evalsmith_toolkit::text::{quoted, table};
use evalsmith_trainer::Context;
use evalsmith_trainer::Files;
use std::path::{Path, PathBuf};

/// Tune search parameters, or the constants of your own bot, by playing
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  evalsmith tune amazons --engine time=20 --param exploration=0.3:0.01:1 --games 2000\n  \
    evalsmith tune reversi --engine 'protocol=botzone,cmd=./bot {c}' --param c=0.3:0.01:1 --games 1000\n  \
    evalsmith tune amazons --engine cmd=bot.cpp --param MOBILITY=0.3:0.01:1 --opponent level=3 --games 1000"
)]
pub struct Args {
    #[command(flatten)]
    pub game: RefereeArgs,
    /// The player, as for `match`. A bot gets a parameter through {NAME} in its cmd, or a #define or const NAME in its source
    #[arg(long, value_name = "SPEC", default_value = "")]
    engine: Spec,
    /// A number to tune, with its first value and its range
    #[arg(long = "param", value_name = "NAME=START:LOW:HIGH", required = true, num_args = 1..)]
    knobs: Vec<Knob>,
    /// Play each setting against this player, such as level=4 [default: settings play each other]
    #[arg(long, value_name = "SPEC")]
    opponent: Option<Spec>,
    /// Games to tune by, rounded up to whole pairs
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    games: u32,
    /// Games of the last match, against the first values [default: a quarter of --games]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    match_games: Option<u32>,
    #[command(flatten)]
    limits: SharedLimits,
    /// Where to write the model with the values in it; the games go beside it [default: GAME-tuned.esm]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    openings: OpeningChoice,
    /// Write a page with the parameters' paths and the last match
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// Decides the openings and the perturbations
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    running: ResumeArg,
}

pub fn run(game: &AnyGame, args: &Args, console: &Console, context: &Context) -> Result<()> {
    let judge = args.game.judge();
    let name = judge
        .and_then(Path::file_stem)
        .map_or(game.variant(), |stem| stem.display().to_string());
    let out = args
        .out
        .clone()
        .unwrap_or_else(|| format!("{name}-tuned.esm").into());
    let mut plan = ModelTuning::new(args.knobs.clone(), args.games.div_ceil(2).into(), out);
    let context = &args.running.context(context)?;
    let _claim = context.claim_for(
        game,
        plan.files()
            .reads_paths(args.openings.path())
            .uses(judge)
            .writes(&args.report),
    )?;
    // The tuned model may replace the player's own, and the report may not.
    let players = args.opponent.iter().chain([&args.engine]);
    Files::default()
        .uses(players.flat_map(Spec::paths))
        .writes(&args.report)
        .check()?;

    let report = context.report;
    (plan.tuning.judge, plan.tuning.openings) = args.openings.with_judge(game, judge, context)?;
    let spec = args.limits.applied_to(&args.engine);
    let entrant = match &plan.tuning.judge {
        Some(judge) => judge.enter(game, &spec)?,
        None => Entrant::new(game, &spec, context.cancel.flag())?,
    };

    plan.match_pairs = args
        .match_games
        .unwrap_or(args.games / 4)
        .div_ceil(2)
        .max(1)
        .into();

    plan.tuning.opponent = args
        .opponent
        .as_ref()
        .map(|spec| args.limits.applied_to(spec));
    plan.tuning.resume = context.resume;
    plan.tuning.seed = args.seed;
    let games_at_once = Context {
        threads: (context.threads / entrant.threads()).max(1),
        ..context.clone()
    };
    let result = games_at_once.install(|| tune_model(game, &entrant, &plan, report))?;

    let row = |knob: &Knob| {
        [
            knob.name.clone(),
            knob.start.to_string(),
            result.values[&knob.name].to_string(),
        ]
    };
    let values = table(&["parameter", "start", "tuned"], args.knobs.iter().map(row));
    let mut text = format!("{values}\n\n{}", summary(&result.last_match));
    text.extend(
        result
            .out
            .as_ref()
            .map(|_| format!("\n\nwrote {}", quoted(&plan.out))),
    );
    let settings = TuneSettings {
        referee: args.game.referee(game),
        engine: &args.engine,
        knobs: &args.knobs,
        opponent: args.opponent.as_ref(),
        games: args.games,
        match_games: args.match_games,
        limits: &args.limits,
        openings: &args.openings,
        out: args.out.as_deref(),
        seed: args.seed,
    };
    let step = settings.next_step(&result);
    let verdict = verdicts::of_tuning(&result.last_match);
    text += &format!("\n\n{verdict}\n{}\n  {}", step.text, step.command);
    // Neither the report nor the result is lost because the other cannot be written.
    let save = |path| tuning(&result, &settings).save(path);
    let saved = args.report.as_deref().map(save).transpose();
    console.result(serde_json::to_value(&result)?, text)?;
    saved?;
    Ok(())
}
