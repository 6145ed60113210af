//! Slurm's commands.

use evalsmith_engine::{Error, ErrorKind};
use evalsmith_trainer::{Progress, Reporter};
use std::env;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

/// Variables that would filter a listing, change what a job is, or pass on the identity of the job that we run in.
/// Others, such as `SBATCH_ACCOUNT`, are the user's wish.
const UNSET: [&str; 6] = [
    "SQUEUE_",
    "SCANCEL_",
    "SCONTROL_",
    "SLURM_ARRAY_",
    "SBATCH_ARRAY_INX",
    "SBATCH_WAIT",
];

/// One of Slurm's commands, which the environment cannot mislead.
pub(super) fn command(name: &str) -> Command {
    let mut command = Command::new(name);
    for (variable, _) in env::vars_os() {
        if UNSET
            .iter()
            .any(|prefix| variable.as_encoded_bytes().starts_with(prefix.as_bytes()))
        {
            command.env_remove(variable);
        }
    }
    command
}

/// The output of a command. What it says while it waits for the controller is passed on at once.
pub(super) fn run(command: &mut Command, report: Reporter) -> Result<String, Error> {
    let name = command.get_program().to_string_lossy().into_owned();
    let failed = |cause: String| Error::new(cause).with_kind(ErrorKind::Program);
    let unstarted = |error| {
        failed(format!(
            "cannot start {name}; is this a node of a Slurm cluster? ({error})"
        ))
    };
    let mut child = command
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .map_err(unstarted)?;
    let stderr = BufReader::new(child.stderr.take().expect("stderr is piped"));
    let (output, said) = std::thread::scope(|scope| {
        let output = scope.spawn(|| child.wait_with_output());
        let pass_on = |line: &String| {
            if line.contains("retrying") {
                report(Progress::Warning(line));
            }
        };
        let said: Vec<String> = stderr
            .lines()
            .map_while(Result::ok)
            .inspect(pass_on)
            .collect();
        (output.join().expect("waiting does not panic"), said)
    });
    match output.map_err(unstarted)? {
        output if output.status.success() => {
            Ok(String::from_utf8_lossy(&output.stdout).into_owned())
        }
        _ => Err(failed(format!("{name} failed: {}", said.join("\n")))),
    }
}

/// Whether `sbatch` has refused a job because of `MaxSubmitJobs` or one of its kin. It has no exit status for that,
/// but names the limit, as in `AssocMaxSubmitJobLimit` or `QOSMaxSubmitJobPerUserLimit`, or else the policy.
pub(super) fn is_over_submit_limit(error: &Error) -> bool {
    let said = error.to_string();
    said.contains("SubmitJob") || said.contains("job submit limit")
}

/// The user's jobs in the queue whose names end in `tag`.
pub(super) fn queued(tag: &str, report: Reporter) -> Result<Vec<String>, Error> {
    let listing = run(
        command("squeue").args(["--me", "--all", "--noheader", "--format=%F %j"]),
        report,
    )?;
    let ours = listing.lines().filter(|line| line.ends_with(tag));
    let mut ids: Vec<String> = ours
        .filter_map(|line| line.split(' ').next())
        .map(str::to_string)
        .collect();
    ids.sort();
    ids.dedup();
    Ok(ids)
}

/// How much the cluster takes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Capacity {
    /// `MaxArraySize`: the indices of an array stay below it. At 0 there are no arrays.
    pub(super) array_size: u64,
    /// What is left of `MaxJobCount`, which counts each task of an array, and a job for some minutes after its end.
    pub(super) free_jobs: u64,
}

impl Capacity {
    pub(super) fn ask(report: Reporter) -> Result<Capacity, Error> {
        let config = run(command("scontrol").args(["show", "config"]), report)?;
        let setting = |name: &str, default: u64| {
            let value = |line: &str| {
                line.strip_prefix(name)?
                    .trim_start()
                    .strip_prefix('=')?
                    .trim()
                    .parse()
                    .ok()
            };
            config.lines().find_map(value).unwrap_or(default)
        };
        let every_job = [
            "--all",
            "--array",
            "--states=all",
            "--noheader",
            "--format=%i",
        ];
        let jobs = run(command("squeue").args(every_job), report)?
            .lines()
            .count() as u64;
        Ok(Capacity {
            array_size: setting("MaxArraySize", 1001),
            free_jobs: setting("MaxJobCount", 10_000).saturating_sub(jobs),
        })
    }
}

/// Sorted numbers as `--array` takes them, such as `0-3,7`.
pub(super) fn ranges(numbers: &[u64]) -> String {
    let range = |run: &[u64]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    numbers
        .chunk_by(|one, next| one + 1 == *next)
        .map(range)
        .collect::<Vec<_>>()
        .join(",")
}

#[cfg(test)]
mod tests {
    #[test]
    fn runs_of_tasks_are_written_as_ranges() {
        assert_eq!(super::ranges(&[0, 1, 2, 5, 7, 8]), "0-2,5,7-8");
    }
}
