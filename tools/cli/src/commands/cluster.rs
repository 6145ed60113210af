//! Where a plan runs: on this machine, or on a Slurm cluster.

use crate::flags::Threads;
use anyhow::{Context as _, Result};
use clap::value_parser;
use evalsmith_arena::{Request, Run, RunResult, run_stage};
use evalsmith_engine::{Error, ErrorKind};
use evalsmith_toolkit::games::AnyGame;
use evalsmith_toolkit::plans::{Job, Submission, log_folder, submit};
use evalsmith_toolkit::text::{quoted, table};
use evalsmith_trainer::{Context, Shard};
use std::env;
use std::ffi::OsString;
use std::path::Path;

#[derive(clap::Args)]
pub struct PlaceArgs {
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    cluster: SlurmArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "On a cluster")]
struct SlurmArgs {
    /// Submit what is missing to Slurm, and return at once
    #[arg(long)]
    slurm: bool,
    /// The tasks of each step that searches; each gets --threads cores [default: 1 core]
    #[arg(long, value_name = "N", default_value_t = 16, requires = "slurm", value_parser = value_parser!(u64).range(1..=100_000))]
    shards: u64,
    /// The most tasks of a step that run at once
    #[arg(long, value_name = "N", requires = "slurm", value_parser = value_parser!(u64).range(1..))]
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
    /// The stage and the shard to do; only the job scripts give it
    #[arg(long, hide = true, requires = "slurm", value_parser = parse_task)]
    task: Option<(usize, usize)>,
}

fn parse_task(text: &str) -> Result<(usize, usize)> {
    let (stage, shard) = text.split_once(':').context("expected STAGE:SHARD")?;
    Ok((stage.parse()?, shard.parse()?))
}

impl PlaceArgs {
    /// On a cluster a task has one core unless it is given more.
    pub fn context<'a>(&self, base: &Context<'a>) -> Result<Context<'a>> {
        let context = self.threads.context(base)?;
        Ok(Context {
            threads: if self.cluster.slurm {
                self.threads.or(1)
            } else {
                context.threads
            },
            ..context
        })
    }

    /// Does the run, or submits it. `command` is the command line that a job script runs again.
    /// `None` in one task of a cluster, which has no result to show.
    pub fn run(
        &self,
        game: &AnyGame,
        request: &Request,
        command: Vec<OsString>,
        context: &Context,
    ) -> Result<Option<(RunResult, Vec<Job>)>> {
        let cluster = &self.cluster;
        if let Some((stage, index)) = cluster.task {
            let shard = Shard::all(cluster.shards)
                .nth(index)
                .context("there is no such shard")?;
            run_stage(
                game,
                request,
                stage,
                &Context {
                    shard,
                    ..context.clone()
                },
            )?;
            return Ok(None);
        }
        let run = Run::open(game, request, context)?;
        if !cluster.slurm {
            return Ok(Some((run.finish().map_err(goes_on)?, Vec::new())));
        }
        let partition = cluster
            .partition
            .iter()
            .map(|partition| format!("--partition={partition}"));
        let time_limit = cluster
            .time_limit
            .iter()
            .map(|limit| format!("--time={limit}"));
        let submission = Submission {
            command,
            working_folder: env::current_dir()?,
            threads: context.threads,
            at_once: cluster.at_once,
            sbatch: partition
                .chain(time_limit)
                .chain(cluster.sbatch.iter().cloned())
                .collect(),
        };
        let stages = run.stages_left(cluster.shards)?;
        let result = run.result()?;
        // The job that submits the rest may start at once, and needs the folder.
        drop(run);
        Ok(Some((
            result,
            submit(&request.folder, &stages, &submission, context.report)?,
        )))
    }
}

fn goes_on(error: Error) -> Error {
    if error.kind() != ErrorKind::Cancelled {
        return error;
    }
    Error::new("interrupted; the same command goes on from here").with_kind(ErrorKind::Cancelled)
}

/// What was submitted for a folder.
pub fn jobs_text(folder: &Path, jobs: &[Job]) -> String {
    let row = |job: &Job| {
        let round = job.round.map(|round| round.to_string()).unwrap_or_default();
        [
            job.id.clone(),
            round,
            job.step.clone(),
            job.tasks.to_string(),
        ]
    };
    format!(
        "{}\n\nThe logs go to {}. If a job fails, the same command submits what is missing; once all is done, it shows the result.",
        table(&["job", "round", "step", "tasks"], jobs.iter().map(row)),
        quoted(&log_folder(folder))
    )
}
