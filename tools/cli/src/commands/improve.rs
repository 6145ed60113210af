use super::train::RecipeArgs;
use crate::console::Console;
use crate::flags::{GameArgs, Threads, by_game, start_pool};
use crate::interrupt::cancel_token;
use anyhow::{Context, Result};
use clap::value_parser;
use evalsmith_arena::{Improvement, Round, Step};
use evalsmith_toolkit::games::AnyGame;
use evalsmith_toolkit::improve::{Job, Submission, log_folder, submit};
use evalsmith_toolkit::text::{percent, quoted, table};
use evalsmith_trainer::{Progress, Shard};
use serde_json::json;
use std::env;
use std::ffi::OsString;
use std::path::PathBuf;

/// Play, label, fit and match, round after round, and keep each model that wins
#[derive(clap::Args)]
#[command(
    after_help = "Without --from it starts from nothing. Run it again to go on where it was.\n\n\
    Examples:\n  evalsmith improve reversi --dir work --rounds 5\n  \
    evalsmith improve reversi --dir work --rounds 5 --games 1000000 --slurm --shards 64 --partition cpu"
)]
pub struct Args {
    #[command(flatten)]
    pub game: GameArgs,
    /// The folder for the games and models
    #[arg(long, value_name = "DIR")]
    dir: PathBuf,
    /// The rounds to reach, counting those already in the folder
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=100_000))]
    rounds: u32,
    #[command(flatten)]
    recipe: RecipeArgs,
    #[arg(long, value_name = "N", help = by_game("Self-play games a round", |about| about.rounds.games), value_parser = value_parser!(u64).range(1..))]
    games: Option<u64>,
    #[arg(long, value_name = "N", help = by_game("The depth of self-play and matches", |about| about.depths.improve), value_parser = value_parser!(u32).range(1..=60))]
    depth: Option<u32>,
    #[arg(long, value_name = "N", help = by_game("Positions to label off each game's path", |about| about.rounds.off_path), value_parser = value_parser!(u32).range(..=10_000))]
    off_path: Option<u32>,
    /// Games in each round's match
    #[arg(long, value_name = "N", default_value_t = 400, value_parser = value_parser!(u32).range(1..))]
    match_games: u32,
    /// Changes nothing, since a run always goes on from what the folder holds
    #[arg(long, hide = true)]
    resume: bool,
    /// Decides the games and the fits
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    cluster: SlurmArgs,
    /// The round, step and shard to do; only the job scripts give it
    #[arg(long, hide = true, requires = "slurm", value_parser = parse_task)]
    task: Option<(u32, Step, usize)>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "On a cluster")]
struct SlurmArgs {
    /// Submit what is missing to Slurm, and return at once
    #[arg(long)]
    slurm: bool,
    /// The tasks of each step that searches; each gets --threads cores [default: 1 core]
    #[arg(long, value_name = "N", default_value_t = 16, requires = "slurm", value_parser = clap::value_parser!(u64).range(1..=100_000))]
    shards: u64,
    /// The most tasks of a step that run at once
    #[arg(long, value_name = "N", requires = "slurm", value_parser = clap::value_parser!(u64).range(1..))]
    at_once: Option<u64>,
    /// The partition of every job
    #[arg(long, value_name = "NAME", requires = "slurm")]
    partition: Option<String>,
    /// The time limit of every task, as sbatch takes it, such as 2:00:00
    #[arg(long, value_name = "TIME", requires = "slurm")]
    time_limit: Option<String>,
    /// One more argument for every sbatch, as in --sbatch=--mem=4G
    #[arg(
        long,
        value_name = "ARGUMENT",
        requires = "slurm",
        allow_hyphen_values = true
    )]
    sbatch: Vec<String>,
}

impl SlurmArgs {
    fn submission(&self, command: Vec<OsString>) -> Result<Submission> {
        let partition = self
            .partition
            .iter()
            .map(|partition| format!("--partition={partition}"));
        let time_limit = self
            .time_limit
            .iter()
            .map(|limit| format!("--time={limit}"));
        Ok(Submission {
            command,
            working_folder: env::current_dir()?,
            shards: self.shards,
            at_once: self.at_once,
            sbatch: partition
                .chain(time_limit)
                .chain(self.sbatch.iter().cloned())
                .collect(),
        })
    }
}

fn parse_task(text: &str) -> Result<(u32, Step, usize)> {
    let task = || {
        let [round, name, index] = text.split(':').collect::<Vec<_>>().try_into().ok()?;
        let step = Step::ALL.into_iter().find(|step| step.name() == name)?;
        Some((
            round.parse().ok().filter(|&round| round > 0)?,
            step,
            index.parse().ok()?,
        ))
    };
    task().context("expected ROUND:STEP:SHARD")
}

/// `command` is the command line that a job script runs again.
pub fn run(game: &AnyGame, args: &Args, command: Vec<OsString>, console: &Console) -> Result<()> {
    let threads = if args.cluster.slurm {
        args.threads.or(1)
    } else {
        args.threads.count()
    };
    start_pool(threads)?;
    let (recipe, from) = args.recipe.choice().open(game)?;
    let mut plan = Improvement::new(args.dir.clone(), args.rounds, recipe);
    plan.from = from;
    plan.games = args.games.unwrap_or(game.about().rounds.games);
    plan.depth = args.depth.unwrap_or(game.about().depths.improve);
    plan.deeper = game.about().rounds.deeper;
    plan.window = game.about().rounds.window;
    plan.off_path = args.off_path.unwrap_or(game.about().rounds.off_path);
    plan.pairs = args.match_games.div_ceil(2).into();
    plan.threads = threads;
    plan.seed = args.seed;
    let report = &|progress: Progress| console.progress(progress);
    if let Some((round, step, index)) = args.task {
        let shard = Shard::all(args.cluster.shards)
            .nth(index)
            .context("there is no such shard")?;
        plan.cancel = cancel_token();
        return Ok(game.improve_step(&plan, (round, step, shard), report)?);
    }
    let (rounds, jobs) = if args.cluster.slurm {
        plan.begin(game, report)?;
        let jobs = submit(&plan, &args.cluster.submission(command)?, report)?;
        (plan.finished_rounds()?, jobs)
    } else {
        plan.cancel = cancel_token();
        (game.improve(&plan, report)?, Vec::new())
    };
    show(args, &rounds, &jobs, console)
}

fn show(args: &Args, rounds: &[Round], jobs: &[Job], console: &Console) -> Result<()> {
    let row = |Round {
                   number,
                   result,
                   kept,
                   ..
               }: &Round| {
        let elo = format!(
            "{:+.0} ({:+.0} to {:+.0})",
            result.elo, result.elo_low, result.elo_high
        );
        [
            number.to_string(),
            result.games.to_string(),
            percent(Some(result.score)),
            elo,
            if *kept { "yes" } else { "no" }.to_string(),
        ]
    };
    let best = args.dir.join("best.esm");
    let job = |job: &Job| {
        [
            job.id.clone(),
            job.round.to_string(),
            job.step.to_string(),
            job.tasks.to_string(),
        ]
    };
    let mut parts = Vec::new();
    parts.extend((!rounds.is_empty()).then(|| {
        table(
            &["round", "games", "score", "Elo (95%)", "kept"],
            rounds.iter().map(row),
        )
    }));
    if jobs.is_empty() {
        parts.push(format!("the best model is {}", quoted(&best)));
    } else {
        parts.push(table(
            &["job", "round", "step", "tasks"],
            jobs.iter().map(job),
        ));
        parts.push(format!(
            "The logs go to {}, and the best model so far to {}.\nIf a job fails, the same command submits what is missing.",
            quoted(&log_folder(&args.dir)),
            quoted(&best)
        ));
    }
    console.result(
        json!({ "rounds": rounds, "best": best.to_string_lossy(), "jobs": jobs }),
        parts.join("\n\n"),
    )
}
