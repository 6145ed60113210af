//! Submits what an improvement folder lacks as a chain of Slurm jobs, each of which runs this command for one step.

use anyhow::{Context, Result, bail};
use evalsmith_arena::{Improvement, Step};
use evalsmith_engine::mix;
use evalsmith_models::Output;
use evalsmith_trainer::Shard;
use serde::Serialize;
use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

#[derive(clap::Args)]
#[command(next_help_heading = "On a cluster")]
pub struct SlurmArgs {
    /// Submit what is missing to Slurm, and return at once
    #[arg(long)]
    pub slurm: bool,
    /// The tasks of each job array; each gets --threads cores [default: 1 core]
    #[arg(long, value_name = "N", default_value_t = 16, requires = "slurm", value_parser = clap::value_parser!(u64).range(1..=100_000))]
    pub shards: u64,
    /// The most tasks of an array that run at once
    #[arg(long, value_name = "N", requires = "slurm", value_parser = clap::value_parser!(u64).range(1..))]
    at_once: Option<u64>,
    /// The partition of every job
    #[arg(long, value_name = "NAME", requires = "slurm")]
    partition: Option<String>,
    /// The time limit of every task, as sbatch takes it, such as 2:00:00
    #[arg(long, value_name = "TIME", requires = "slurm")]
    time_limit: Option<String>,
    /// One more argument for every sbatch, as in --sbatch=--mem=4G
    #[arg(long, value_name = "ARGUMENT", requires = "slurm", allow_hyphen_values = true)]
    sbatch: Vec<String>,
}

#[derive(Serialize)]
pub struct Job {
    pub id: String,
    pub round: u32,
    pub step: &'static str,
    pub tasks: usize,
}

/// The output of one of Slurm's commands.
fn run(command: &mut Command) -> Result<String> {
    let name = command.get_program().to_string_lossy().into_owned();
    let output =
        command.output().with_context(|| format!("cannot start {name}; is this a node of a Slurm cluster?"))?;
    if !output.status.success() {
        bail!("{name} failed: {}", String::from_utf8_lossy(&output.stderr).trim());
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// A word that the shell takes as it is.
fn shell_word(word: impl AsRef<OsStr>) -> Vec<u8> {
    let pieces: Vec<&[u8]> = word.as_ref().as_encoded_bytes().split(|&byte| byte == b'\'').collect();
    [b"'", &pieces.join(&br"'\''"[..])[..], b"'"].concat()
}

/// A script that runs this very command again, for one task.
fn script(round: u32, step: Step) -> Result<Vec<u8>> {
    let mut words = vec![shell_word(env::current_exe()?)];
    words.extend(env::args_os().skip(1).map(shell_word));
    let task = format!(" --task \"{round}:{}:${{SLURM_ARRAY_TASK_ID:-0}}\"\n", step.name());
    let folder = shell_word(env::current_dir()?);
    Ok([b"#!/bin/sh\ncd ", &folder[..], b" || exit\nexec ", &words.join(&b' '), task.as_bytes()].concat())
}

/// Sorted numbers as `--array` takes them, such as `0-3,7`.
fn ranges(numbers: &[u64]) -> String {
    let range = |run: &[u64]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    numbers.chunk_by(|one, next| one + 1 == *next).map(range).collect::<Vec<_>>().join(",")
}

/// The user's jobs in the queue whose names end in `tag`.
fn queued(tag: &str) -> Result<Vec<String>> {
    let listing = run(Command::new("squeue").args(["--me", "--all", "--noheader", "--format=%F %j"]))?;
    let ours = listing.lines().filter(|line| line.ends_with(tag));
    let mut ids: Vec<String> = ours.filter_map(|line| line.split(' ').next()).map(str::to_string).collect();
    ids.sort();
    ids.dedup();
    Ok(ids)
}

/// Where the job scripts and their logs are kept.
pub fn log_folder(folder: &Path) -> PathBuf {
    folder.join("slurm")
}

/// Submits the steps that are not done. Jobs of an earlier call that still wait are replaced, and those that
/// run are waited for, so no shard is ever worked on twice at once.
pub fn submit(plan: &Improvement, args: &SlurmArgs) -> Result<Vec<Job>> {
    let logs = log_folder(&plan.folder.canonicalize()?);
    let tag =
        format!("-{:08x}", logs.as_os_str().as_encoded_bytes().iter().fold(0, |sum, &b| mix(sum, b.into())) >> 32);
    // In the path of a log, Slurm expands `%` and drops `\`.
    let Some(output) = logs.to_str().filter(|path| !path.contains('\\')) else {
        bail!("{}: Slurm cannot write logs under a path that has a backslash or is not Unicode", logs.display());
    };
    let output = format!("--output={}", output.replace('%', "%%"));
    let mut earlier = queued(&tag)?;
    if !earlier.is_empty() {
        // It fails on a job that has started or ended meanwhile. Whatever is left is waited for.
        drop(run(Command::new("scancel").args(["--quiet", "--state=PENDING"]).args(&earlier)));
        earlier = queued(&tag)?;
    }
    std::fs::create_dir_all(&logs).map_err(|error| Output::failure(&logs, &error))?;
    let mut dependency = (!earlier.is_empty()).then(|| format!("afterany:{}", earlier.join(":")));
    let mut jobs = Vec::new();
    for (round, step) in (1..=plan.rounds).flat_map(|round| Step::ALL.map(|step| (round, step))) {
        let shards = Shard::all(args.shards).take(if step.is_shared_out() { usize::MAX } else { 1 });
        let missing: Vec<u64> = shards.filter(|&shard| !plan.is_done(round, step, shard)).map(Shard::index).collect();
        if missing.is_empty() {
            continue;
        }
        let name = format!("{round}-{}", step.name());
        let path = logs.join(&name).with_extension("sh");
        Output::save(&path, &script(round, step)?)?;
        let mut sbatch = Command::new("sbatch");
        sbatch.args(["--parsable", "--kill-on-invalid-dep=yes", "--open-mode=append"]);
        if step.is_shared_out() {
            let throttle = args.at_once.map(|most| format!("%{most}")).unwrap_or_default();
            sbatch.args([format!("--array={}{throttle}", ranges(&missing)), format!("{output}/{name}-%a.log")]);
        } else {
            sbatch.arg(format!("{output}/{name}.log"));
        }
        sbatch.arg(format!("--cpus-per-task={}", plan.threads));
        sbatch.args(args.partition.iter().map(|partition| format!("--partition={partition}")));
        sbatch.args(args.time_limit.iter().map(|limit| format!("--time={limit}")));
        sbatch.args(&args.sbatch).arg(format!("--job-name={name}{tag}"));
        sbatch.args(dependency.iter().map(|dependency| format!("--dependency={dependency}"))).arg(&path);
        let answer = run(&mut sbatch).with_context(|| match jobs.len() {
            0 => "nothing was submitted".to_string(),
            count => format!("only {count} jobs were submitted, and the same command later submits the rest"),
        })?;
        let id = answer.trim().split(';').next().unwrap_or_default().to_string();
        dependency = Some(format!("afterok:{id}"));
        jobs.push(Job { id, round, step: step.name(), tasks: missing.len() });
    }
    Ok(jobs)
}

#[cfg(test)]
mod tests {
    #[test]
    fn runs_of_tasks_are_written_as_ranges() {
        assert_eq!(super::ranges(&[0, 1, 2, 5, 7, 8]), "0-2,5,7-8");
    }
}
