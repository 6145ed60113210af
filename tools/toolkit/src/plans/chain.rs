//! Submits the stages that a plan's folder lacks as a chain of Slurm jobs, each of which runs our command for one stage.

use super::slurm::{Capacity, command, is_over_submit_limit, queued, ranges, run};
use crate::text::posix_word;
use evalsmith_arena::Stage;
use evalsmith_engine::{Error, mix};
use evalsmith_models::{Lock, Output};
use evalsmith_trainer::{Progress, Reporter};
use serde::Serialize;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The job that submits the rest of a chain that was too long for the queue.
const SUBMIT: &str = "submit";
/// How often a full queue is looked at again.
const POLL: Duration = Duration::from_secs(10);

/// How to run a plan on a cluster.
#[derive(Clone, Debug)]
pub struct Submission {
    /// The program and the arguments that submit this run. With `--task` they do one shard of one stage.
    pub command: Vec<OsString>,
    /// The folder to run that in.
    pub working_folder: PathBuf,
    /// The cores of each task.
    pub threads: usize,
    /// The most tasks of a stage that run at once.
    pub at_once: Option<u64>,
    /// More arguments for every `sbatch`.
    pub sbatch: Vec<String>,
}

/// A job or a job array that was submitted.
#[derive(Clone, Debug, Serialize)]
pub struct Job {
    pub id: String,
    pub round: Option<u32>,
    pub step: String,
    pub tasks: usize,
}

/// Some shards of one stage, as one job or array.
#[derive(Clone, Debug)]
struct Link<'a> {
    stage: &'a Stage,
    /// What is added to a task's index to give its shard, since indices have to stay below `MaxArraySize`.
    offset: u64,
    indices: Vec<u64>,
}

/// The links of the first `most` missing shards, and whether any are left over.
fn links(stages: &[Stage], most: u64, array_size: u64) -> (Vec<Link<'_>>, bool) {
    let mut missing = stages
        .iter()
        .flat_map(|stage| stage.missing.iter().map(move |&shard| (stage, shard)));
    let mut links: Vec<Link> = Vec::new();
    for (stage, shard) in missing.by_ref().take(most as usize) {
        let index = shard % array_size.max(1);
        let offset = shard - index;
        match links.last_mut() {
            Some(link) if link.stage.number == stage.number && link.offset == offset => {
                link.indices.push(index)
            }
            _ => links.push(Link {
                stage,
                offset,
                indices: vec![index],
            }),
        }
    }
    (links, missing.next().is_some())
}

/// Where the job scripts and their logs are kept.
pub fn log_folder(folder: &Path) -> PathBuf {
    folder.join("slurm")
}

/// The jobs of one attempt, in order.
struct Chain<'a> {
    submission: &'a Submission,
    report: Reporter<'a>,
    logs: &'a Path,
    /// The same as `sbatch` takes it.
    output: &'a str,
    /// Ends the name of every job of this folder.
    tag: &'a str,
    jobs: Vec<Job>,
    /// The tasks that were offered to the cluster, those of a job that it refused included.
    offered: u64,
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
        Output::supersede(&path)?.finish_with(&script.concat())?;
        let mut call = command("sbatch");
        call.args([
            "--parsable",
            "--kill-on-invalid-dep=yes",
            "--open-mode=append",
        ])
        .args(arguments)
        .args(sbatch);
        self.offered += job.tasks as u64;
        let answer = run(
            call.arg(format!("--job-name={name}{}", self.tag)).arg(path),
            self.report,
        )?;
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

    fn add_link(
        &mut self,
        link: &Link,
        has_arrays: bool,
        dependency: Option<String>,
    ) -> Result<String, Error> {
        let Link {
            stage,
            offset,
            indices,
        } = link;
        let round = stage
            .round
            .map(|round| format!("{round}-"))
            .unwrap_or_default();
        let suffix = if *offset > 0 {
            format!("-from-{offset}")
        } else {
            String::new()
        };
        let name = format!("{round}{}{suffix}", stage.name);
        let mut arguments = vec![format!("--cpus-per-task={}", self.submission.threads)];
        arguments.extend(dependency);
        let shard = if stage.is_shared_out && has_arrays {
            let throttle = self
                .submission
                .at_once
                .map(|most| format!("%{most}"))
                .unwrap_or_default();
            arguments.push(format!("--array={}{throttle}", ranges(indices)));
            arguments.push(format!("{}/{name}-%a.log", self.output));
            format!("$(({offset} + SLURM_ARRAY_TASK_ID))")
        } else {
            arguments.push(format!("{}/{name}.log", self.output));
            offset.to_string()
        };
        let job = Job {
            id: String::new(),
            round: stage.round,
            step: stage.name.clone(),
            tasks: indices.len(),
        };
        self.add(
            job,
            &name,
            &format!(" --task \"{}:{shard}\"", stage.number),
            arguments,
        )
    }

    /// Submits at most so many tasks, behind the jobs that still run, and if any are left a job that submits those.
    fn submit(
        &mut self,
        stages: &[Stage],
        most: u64,
        array_size: u64,
        running: &[String],
    ) -> Result<(), Error> {
        let (links, has_more) = links(stages, most, array_size);
        let mut dependency =
            (!running.is_empty()).then(|| format!("--dependency=afterany:{}", running.join(":")));
        // The arrays of one stage run side by side, unless that would overrun the limit on tasks at once.
        let is_throttled = self.submission.at_once.is_some();
        for together in
            links.chunk_by(|one, next| one.stage.number == next.stage.number && !is_throttled)
        {
            let ids = together
                .iter()
                .map(|link| self.add_link(link, array_size > 0, dependency.clone()));
            dependency = Some(format!(
                "--dependency=afterok:{}",
                ids.collect::<Result<Vec<_>, _>>()?.join(":")
            ));
        }
        if let (Some(last), true) = (links.last(), has_more) {
            let job = Job {
                id: String::new(),
                round: last.stage.round,
                step: SUBMIT.to_string(),
                tasks: 1,
            };
            let arguments = dependency
                .into_iter()
                .chain([format!("{}/{SUBMIT}.log", self.output)]);
            self.add(job, SUBMIT, "", arguments.collect())?;
            (self.report)(Progress::Note(
                "the queue has no room for the whole run, so the last job submits the rest",
            ));
        }
        Ok(())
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

/// Cancels this folder's jobs that still wait, and returns those that run.
fn cancel_waiting(tag: &str, report: Reporter) -> Result<Vec<String>, Error> {
    let earlier = queued(tag, report)?;
    if earlier.is_empty() {
        return Ok(earlier);
    }
    // It fails on a job that has started or ended meanwhile. Whatever is left is waited for.
    drop(run(
        command("scancel")
            .args(["--quiet", "--state=PENDING"])
            .args(&earlier),
        report,
    ));
    queued(tag, report)
}

/// Submits the missing shards of these stages. Jobs of an earlier call that still wait are replaced, and those that
/// run are waited for, so no shard is ever worked on twice at once.
pub fn submit(
    folder: &Path,
    stages: &[Stage],
    submission: &Submission,
    report: Reporter,
) -> Result<Vec<Job>, Error> {
    let logs = &log_folder(
        &folder
            .canonicalize()
            .map_err(|error| Error::io(folder.display(), error))?,
    );
    let hash = logs
        .as_os_str()
        .as_encoded_bytes()
        .iter()
        .fold(0, |sum, &byte| mix(sum, byte.into()));
    let tag = &format!("-{:08x}", hash >> 32);
    // In the path of a log, Slurm expands `%` and drops `\`.
    let Some(output) = logs.to_str().filter(|path| !path.contains('\\')) else {
        let cause = "Slurm cannot write logs under a path that has a backslash or is not Unicode";
        return Err(Error::at(logs.display(), cause));
    };
    let output = &format!("--output={}", output.replace('%', "%%"));
    std::fs::create_dir_all(logs).map_err(|error| Output::failure(logs, &error))?;
    let _lock = Lock::take(&logs.join(SUBMIT))?;
    let mut running = cancel_waiting(tag, report)?;
    let capacity = capacity_with_room(report)?;
    // Half of the queue's room leaves some for other users, and for the job that submits the rest.
    let mut most = (capacity.free_jobs / 2).max(1);
    loop {
        let mut chain = Chain {
            submission,
            report,
            logs,
            output,
            tag,
            jobs: Vec::new(),
            offered: 0,
        };
        let Err(error) = chain.submit(stages, most, capacity.array_size, &running) else {
            return Ok(chain.jobs);
        };
        if most == 1 || !is_over_submit_limit(&error) {
            return Err(match chain.jobs.len() {
                0 => error.context("nothing was submitted"),
                count => error.context(format!(
                    "only {count} jobs were submitted, and the same command later submits the rest"
                )),
            });
        }
        // A user's limit may be that of an account, a partition or a QOS, so it is found by trying.
        most = (chain.offered / 2).clamp(1, most - 1);
        running = cancel_waiting(tag, report)?;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stages(count: usize, shards: u64) -> Vec<Stage> {
        let stage = |number| Stage {
            number,
            round: None,
            name: "games".into(),
            is_shared_out: true,
            missing: (0..shards).collect(),
        };
        (0..count).map(stage).collect()
    }

    #[test]
    fn a_run_that_overfills_the_queue_is_submitted_in_part() {
        let stages = stages(15, 1000);
        let (links, has_more) = links(&stages, 5000, 1001);
        assert!(has_more);
        assert_eq!(
            links.iter().map(|link| link.indices.len()).sum::<usize>(),
            5000
        );
    }

    #[test]
    fn no_index_reaches_the_size_of_an_array() {
        let stages = stages(1, 1002);
        let (links, has_more) = links(&stages, 5000, 1001);
        assert!(!has_more);
        assert!(
            links
                .iter()
                .flat_map(|link| &link.indices)
                .all(|&index| index < 1001)
        );
        let shards = links
            .iter()
            .flat_map(|link| link.indices.iter().map(|index| link.offset + index));
        assert!(shards.eq(0..1002));
    }
}
