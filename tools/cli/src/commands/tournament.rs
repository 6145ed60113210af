use crate::console::Console;
use crate::flags::{RefereeArgs, RunArgs};
use anyhow::{Result, bail};
use evalsmith_arena::{
    Contest, Entrant, Playable, Spec, Tournament, TournamentResult, play_tournament,
};
use evalsmith_toolkit::games::AnyGame;
use evalsmith_toolkit::report::tournament::{
    Cells, anchor_text, cross_table, next_steps, standings, tournament,
};
use evalsmith_toolkit::report::{Need, Rerun, verdicts};
use evalsmith_toolkit::text::{count, table};
use evalsmith_trainer::{Context, Shard};
use std::path::PathBuf;

/// Rank several players by their games against each other
#[derive(clap::Args)]
#[command(
    after_help = "A SPEC is as for `match`. With --out and --resume, a player can be added later.\n\nExamples:\n  \
    evalsmith tournament amazons --engine cmd=v1.cpp --engine cmd=v2.cpp --engine cmd=v3.cpp --games 20 --out games.txt\n  \
    evalsmith tournament reversi --engine cmd=bot.cpp --ladder --games 10"
)]
pub struct Args {
    #[command(flatten)]
    pub game: RefereeArgs,
    /// A player; give as many as there are
    #[arg(long = "engine", value_name = "SPEC", num_args = 1.., required_unless_present = "ladder")]
    engines: Vec<Spec>,
    /// Games for each pairing, rounded up to whole pairs
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    games: u32,
    /// Play only the first player against each of the others
    #[arg(long)]
    gauntlet: bool,
    /// Add the ladder: fixed opponents from beginner to our best
    #[arg(long, conflicts_with = "judge")]
    ladder: bool,
    #[command(flatten)]
    contest: Contest,
    /// Write a page with the result
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    #[command(flatten)]
    running: RunArgs,
}

pub fn run(game: &AnyGame, args: &Args, console: &Console, context: &Context) -> Result<()> {
    let contest = &args.contest;
    let context = &args.running.context(context)?;
    let _claim = context.claim_for(
        game,
        contest
            .files(&args.engines)
            .uses(args.game.judge())
            .writes(&args.report),
    )?;
    let report = context.report;
    let mut plan = Tournament::new(args.games.div_ceil(2).into());
    (plan.judge, plan.openings) = contest
        .openings
        .with_judge(game, args.game.judge(), context)?;
    plan.ladder = if args.ladder {
        game.facts().ladder.len()
    } else {
        0
    };
    let rung = |level: u32| {
        let mut spec = Spec::default();
        spec.level = Some(level);
        spec
    };
    let rungs = (1..=plan.ladder as u32).map(rung);
    let specs = args.engines.iter().cloned().chain(rungs);
    let specs: Vec<Spec> = specs.map(|spec| contest.limits.applied_to(&spec)).collect();
    let entrants = match &plan.judge {
        Some(judge) => specs.iter().map(|spec| judge.enter(game, spec)).collect(),
        None => Entrant::many(game, &specs, context.cancel.flag()),
    }?;
    plan.gauntlet = args.gauntlet;
    plan.out = contest.out.clone();
    plan.resume = context.resume;
    plan.shard = context.shard;
    plan.threads = context.threads / entrants.iter().map(Entrant::threads).max().unwrap_or(1);
    plan.seed = contest.seed;
    let result = play_tournament(game, &entrants, &plan, report)?;
    let rerun = Rerun::of_tournament(args.game.referee(game), &args.engines, contest, args.games)
        .with_switch("--gauntlet", args.gauntlet)
        .with_switch("--ladder", args.ladder)
        .in_shard(context.shard);
    let mut text = summary(&result);
    if context.shard != Shard::WHOLE {
        text += "\nThis is one shard. `evalsmith merge` joins it with the others, and gives the whole result.";
    } else if let (Need::MoreGames | Need::MoreOpenings, steps) = next_steps(&result, &rerun) {
        text.extend(
            steps
                .iter()
                .map(|step| format!("\n{}\n  {}", step.text, step.command)),
        );
    }

    // Neither the report nor the result is lost because the other cannot be written.
    let save = |path| tournament(&result, &rerun).save(path);
    let saved = args.report.as_deref().map(save).transpose();
    console.result(serde_json::to_value(&result)?, text)?;
    saved?;
    if result.interrupted {
        bail!("interrupted; the same command with --resume goes on from here");
    }
    Ok(())
}

pub fn summary(result: &TournamentResult) -> String {
    let text =
        |(header, rows): Cells| table(&header.iter().map(String::as_str).collect::<Vec<_>>(), rows);
    let seed = result
        .seed
        .map(|seed| format!(", seed {seed}"))
        .unwrap_or_default();
    let facts = format!(
        "{} games{seed}; {}",
        count(result.games),
        anchor_text(result)
    );
    [
        text(standings(result)),
        text(cross_table(result)),
        format!("{facts}\n{}", verdicts::of_tournament(&result.players).text),
    ]
    .join("\n\n")
}
