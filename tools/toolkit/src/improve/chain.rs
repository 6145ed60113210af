//! Submits what an improvement folder lacks as a chain of Slurm jobs, each of which runs our command for one step.

use super::slurm::{Capacity, command, queued, ranges, run};
use crate::text::posix_word;
use evalsmith_arena::{Improvement, Step};
use evalsmith_engine::{Error, mix};
use evalsmith_models::{Lock, Output};
use evalsmith_trainer::{Progress, Reporter, Shard};
use serde::Serialize;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The job that submits the rest of a chain that was too long for the queue.
const SUBMIT: &str = "submit";
/// How often a full queue is looked at again.
const POLL: Duration = Duration::from_secs(10);

/// How to run an improvement on a cluster.
#[derive(Clone, Debug)]
pub struct Submission {
    /// The program and the arguments that submit this run. With `--task` they do one shard of one step.
    pub command: Vec<OsString>,
    /// The folder to run that in.
    pub working_folder: PathBuf,
    /// The tasks of each step that is shared out.
    pub shards: u64,
    /// The most tasks of a step that run at once.
    pub at_once: Option<u64>,
    /// More arguments for every `sbatch`.
    pub sbatch: Vec<String>,
}

/// A job or a job array that was submitted.
#[derive(Clone, Debug, Serialize)]
pub struct Job {
    pub id: String,
    pub round: u32,
    pub step: &'static str,
    pub tasks: usize,
}

/// Some shards of one step, as one job or array.
#[derive(Clone, Debug, PartialEq)]
struct Link {
    round: u32,
    step: Step,
    /// What is added to a task's index to give its shard, since indices have to stay below `MaxArraySize`.
    offset: u64,
    indices: Vec<u64>,
}

/// The links that may be submitted now, and whether any are left over.
///
/// They take at most half of the queue's room, which leaves some for other users and for the job that submits the rest.
fn links(missing: impl Iterator<Item = (u32, Step, u64)>, capacity: Capacity) -> (Vec<Link>, bool) {
    let mut missing = missing.peekable();
    let mut links: Vec<Link> = Vec::new();
    for (round, step, shard) in missing
        .by_ref()
        .take((capacity.free_jobs / 2).max(1) as usize)
    {
        let index = shard % capacity.array_size.max(1);
        match links.last_mut() {
            Some(link) if (link.round, link.step, link.offset) == (round, step, shard - index) => {
                link.indices.push(index)
            }
            _ => links.push(Link {
                round,
                step,
                offset: shard - index,
                indices: vec![index],
            }),
        }
    }
    (links, missing.peek().is_some())
}

/// Where the job scripts and their logs are kept.
pub fn log_folder(folder: &Path) -> PathBuf {
    folder.join("slurm")
}

/// The jobs of one call, in order.
struct Chain<'a> {
    submission: &'a Submission,
    report: Reporter<'a>,
    logs: PathBuf,
    /// Ends the name of every job of this folder.
    tag: String,
    jobs: Vec<Job>,
}

impl Chain<'_> {
    /// Submits a script that runs our command again, followed by `more`, which is shell.
    fn add(
        &mut self,
        job: Job,
        name: &str,
        more: &str,
        arguments: Vec<String>,
    ) -> Result<String, Error> {
        let Submission {
            command: words,
            working_folder,
            sbatch,
            ..
        } = self.submission;
        let words = words.iter().map(posix_word).collect::<Vec<_>>().join(&b' ');
        let script = [
            b"#!/bin/sh\ncd ",
            &posix_word(working_folder)[..],
            b" || exit\nexec ",
            &words,
            more.as_bytes(),
            b"\n",
        ];
        let path = self.logs.join(name).with_extension("sh");
        Output::save(&path, &script.concat())?;
        let mut call = command("sbatch");
        call.args([
            "--parsable",
            "--kill-on-invalid-dep=yes",
            "--open-mode=append",
        ])
        .args(arguments)
        .args(sbatch);
        let answer = run(
            call.arg(format!("--job-name={name}{}", self.tag)).arg(path),
            self.report,
        );
        let answer = answer.map_err(|error| match self.jobs.len() {
            0 => error.context("nothing was submitted"),
            count => error.context(format!(
                "only {count} jobs were submitted, and the same command later submits the rest"
            )),
        })?;
        let id = answer
            .trim()
            .split(';')
            .next()
            .unwrap_or_default()
            .to_string();
        self.jobs.push(Job {
            id: id.clone(),
            ..job
        });
        Ok(id)
    }
}

fn capacity_with_room(report: Reporter) -> Result<Capacity, Error> {
    loop {
        let capacity = Capacity::ask(report)?;
        if capacity.free_jobs >= 2 {
            return Ok(capacity);
        }
        report(Progress::Warning(
            "the cluster holds its MaxJobCount of jobs; waiting for room",
        ));
        std::thread::sleep(POLL);
    }
}

/// Submits the steps that are not done. Jobs of an earlier call that still wait are replaced, and those that
/// run are waited for, so no shard is ever worked on twice at once.
pub fn submit(
    plan: &Improvement,
    submission: &Submission,
    report: Reporter,
) -> Result<Vec<Job>, Error> {
    let logs = log_folder(
        &plan
            .folder
            .canonicalize()
            .map_err(|error| Error::io(plan.folder.display(), error))?,
    );
    let tag = format!(
        "-{:08x}",
        logs.as_os_str()
            .as_encoded_bytes()
            .iter()
            .fold(0, |sum, &b| mix(sum, b.into()))
            >> 32
    );
    // In the path of a log, Slurm expands `%` and drops `\`.
    let Some(output) = logs.to_str().filter(|path| !path.contains('\\')) else {
        return Err(Error::at(
            logs.display(),
            "Slurm cannot write logs under a path that has a backslash or is not Unicode",
        ));
    };
    let output = format!("--output={}", output.replace('%', "%%"));
    std::fs::create_dir_all(&logs).map_err(|error| Output::failure(&logs, &error))?;
    let _lock = Lock::take(&logs.join(SUBMIT))?;
    let mut earlier = queued(&tag, report)?;
    if !earlier.is_empty() {
        // It fails on a job that has started or ended meanwhile. Whatever is left is waited for.
        drop(run(
            command("scancel")
                .args(["--quiet", "--state=PENDING"])
                .args(&earlier),
            report,
        ));
        earlier = queued(&tag, report)?;
    }
    let steps = (1..=plan.rounds).flat_map(|round| Step::ALL.map(|step| (round, step)));
    let missing = steps.flat_map(|(round, step)| {
        let shards =
            Shard::all(submission.shards).take(if step.is_shared_out() { usize::MAX } else { 1 });
        shards
            .filter(move |&shard| !plan.is_done(round, step, shard))
            .map(move |shard| (round, step, shard.index()))
    });
    let capacity = capacity_with_room(report)?;
    let (links, has_more) = links(missing, capacity);

    let mut chain = Chain {
        submission,
        report,
        logs,
        tag,
        jobs: Vec::new(),
    };
    let mut dependency =
        (!earlier.is_empty()).then(|| format!("--dependency=afterany:{}", earlier.join(":")));
    // The arrays of one step run side by side, unless that would overrun the limit on tasks at once.
    let together = |one: &Link, next: &Link| {
        (one.round, one.step) == (next.round, next.step) && submission.at_once.is_none()
    };
    for links in links.chunk_by(together) {
        let mut ids = Vec::new();
        for Link {
            round,
            step,
            offset,
            indices,
        } in links
        {
            let suffix = if *offset > 0 {
                format!("-from-{offset}")
            } else {
                String::new()
            };
            let name = format!("{round}-{}{suffix}", step.name());
            let mut arguments = vec![format!("--cpus-per-task={}", plan.threads)];
            arguments.extend(dependency.clone());
            let shard = if step.is_shared_out() && capacity.array_size > 0 {
                let throttle = submission
                    .at_once
                    .map(|most| format!("%{most}"))
                    .unwrap_or_default();
                arguments.extend([
                    format!("--array={}{throttle}", ranges(indices)),
                    format!("{output}/{name}-%a.log"),
                ]);
                format!("$(({offset} + SLURM_ARRAY_TASK_ID))")
            } else {
                arguments.push(format!("{output}/{name}.log"));
                offset.to_string()
            };
            let job = Job {
                id: String::new(),
                round: *round,
                step: step.name(),
                tasks: indices.len(),
            };
            ids.push(chain.add(
                job,
                &name,
                &format!(" --task \"{round}:{}:{shard}\"", step.name()),
                arguments,
            )?);
        }
        dependency = Some(format!("--dependency=afterok:{}", ids.join(":")));
    }
    if let (Some(last), true) = (links.last(), has_more) {
        report(Progress::Note(
            "the cluster's MaxJobCount has no room for the whole run, so the last job submits the rest",
        ));
        let job = Job {
            id: String::new(),
            round: last.round,
            step: SUBMIT,
            tasks: 1,
        };
        chain.add(
            job,
            SUBMIT,
            "",
            dependency
                .into_iter()
                .chain([format!("{output}/{SUBMIT}.log")])
                .collect(),
        )?;
    }
    Ok(chain.jobs)
}

#[cfg(test)]
mod tests {
    use super::*;

    const DEFAULTS: Capacity = Capacity {
        array_size: 1001,
        free_jobs: 10_000,
    };

    fn run_of(rounds: u32, shards: u64) -> impl Iterator<Item = (u32, Step, u64)> {
        let steps = (1..=rounds).flat_map(|round| Step::ALL.map(|step| (round, step)));
        steps.flat_map(move |(round, step)| {
            (0..if step.is_shared_out() { shards } else { 1 })
                .map(move |shard| (round, step, shard))
        })
    }

    #[test]
    fn a_run_that_overfills_the_queue_is_submitted_in_part() {
        let (links, has_more) = links(run_of(5, 1000), DEFAULTS);
        assert!(has_more);
        assert_eq!(
            links.iter().map(|link| link.indices.len()).sum::<usize>(),
            5000
        );
    }

    #[test]
    fn no_index_reaches_the_size_of_an_array() {
        let (links, has_more) = links(run_of(1, 1002), DEFAULTS);
        assert!(
            !has_more
                && links
                    .iter()
                    .flat_map(|link| &link.indices)
                    .all(|&index| index < 1001)
        );
        let shards = links.iter().flat_map(|link| {
            link.indices
                .iter()
                .map(|index| (link.round, link.step, link.offset + index))
        });
        assert!(shards.eq(run_of(1, 1002)));
    }
}
