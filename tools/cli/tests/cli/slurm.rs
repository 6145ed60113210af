//! `improve` and `run` on a real cluster.

use crate::sandbox::*;
use std::os::unix::fs::PermissionsExt;
use std::sync::Mutex;

/// The tests share one queue.
static QUEUE: Mutex<()> = Mutex::new(());

fn slurm(line: &str) -> String {
    let output = std::process::Command::new("sh")
        .args(["-c", line])
        .output()
        .unwrap();
    assert!(output.status.success(), "{line}: {}", text(&output.stderr));
    text(&output.stdout)
}

#[test]
#[ignore = "needs Slurm, with no other job of this user in its queue"]
fn only_a_cancelled_task_is_redone_and_gives_the_same_bytes() {
    let _alone = QUEUE.lock();
    let sandbox = Sandbox::for_training(0);
    let improve =
        "improve reversi --recipe small.toml --rounds 2 --games 3000 --depth 2 --match-games 60";
    let folder = "棋 'a' \"b\" $HOME `id`; 100%j";
    let submit = || {
        let mut command = sandbox.command(&format!(
            "{improve} --slurm --shards 3 --partition main --time-limit 9 --json"
        ));
        // Neither may hide the first chain from the second call, or reach a job that is no array.
        command
            .env("SQUEUE_PARTITION", "other")
            .env("SLURM_ARRAY_TASK_ID", "7");
        let output = command.args(["--dir", folder]).output().unwrap();
        assert!(output.status.success(), "{}", text(&output.stderr));
        serde_json::from_slice::<serde_json::Value>(&output.stdout).unwrap()["jobs"]
            .as_array()
            .unwrap()
            .clone()
    };
    let has = |name: &str| sandbox.path(&format!("{folder}/{name}")).exists();
    slurm("scontrol update PartitionName=main State=DOWN");
    let first = submit();
    let jobs = submit();
    slurm("scontrol update PartitionName=main State=UP");
    let waiting = slurm("squeue --noheader --format=%F");
    assert!(
        !waiting.lines().any(|id| id == first[11]["id"]),
        "the first chain is still there"
    );
    assert_eq!(first.len(), 12);
    assert_eq!((jobs.len(), &jobs[0]["tasks"]), (12, &3.into()));
    assert!(
        slurm("squeue --noheader --format='%P %l'")
            .lines()
            .all(|job| job == "main 9:00")
    );
    let partial = sandbox.path(&format!("{folder}/round-1/1-of-3.games.txt.gz.partial"));
    wait_until(|| partial.metadata().is_ok_and(|found| found.len() > 1000));
    slurm(&format!("scancel {}_1", jobs[0]["id"].as_str().unwrap()));
    wait_until(|| has("round-1/0-of-3.games.txt.gz") && has("round-1/2-of-3.games.txt.gz"));
    assert!(!has("round-1/1-of-3.games.txt.gz"));
    assert_eq!(submit()[0]["tasks"], 1);
    for done in [
        "round-1/model.esm",
        "round-1/match.txt",
        "round-2/games.txt.gz",
        "round-2/model.esm",
        "round-2/match.txt",
    ] {
        wait_until(|| has(done));
    }
    assert!(submit().is_empty() && has("slurm/1-games-1.log"));
    sandbox.json(&format!("{improve} --dir here"));
    for name in [
        "round-2/games.txt.gz",
        "round-2/labels.txt.gz",
        "round-2/model.esm",
        "round-2/match.txt",
        "best.esm",
    ] {
        assert!(
            sandbox.read(&format!("{folder}/{name}")) == sandbox.read(&format!("here/{name}")),
            "{name}"
        );
    }
}

#[test]
#[ignore = "needs Slurm, with its default limits"]
fn a_run_beyond_the_default_limits_is_submitted() {
    let _alone = QUEUE.lock();
    let sandbox = Sandbox::for_training(0);
    let result =
        sandbox.json("improve reversi --recipe small.toml --dir work --rounds 5 --slurm --shards 1002 --sbatch=--hold");
    let jobs = result["jobs"].as_array().unwrap();
    slurm(&format!(
        "scancel {}",
        jobs.iter()
            .map(|job| job["id"].as_str().unwrap())
            .collect::<Vec<_>>()
            .join(" ")
    ));
    assert_eq!([&jobs[0]["tasks"], &jobs[1]["tasks"]], [1001, 1]);
    assert_eq!(jobs.last().unwrap()["step"], "submit");
}

#[test]
#[ignore = "needs Slurm"]
fn a_chain_that_is_too_long_for_the_queue_submits_its_own_rest() {
    let _alone = QUEUE.lock();
    let sandbox = Sandbox::for_training(0);
    // A cluster with arrays of two, and always room for twelve more jobs.
    let jobs = "$(squeue --all --array --states=all --noheader | wc -l)";
    sandbox.write(
        "bin/scontrol",
        format!("#!/bin/sh\necho MaxArraySize = 2\necho MaxJobCount = $(({jobs} + 12))\n"),
    );
    std::fs::set_permissions(
        sandbox.path("bin/scontrol"),
        std::fs::Permissions::from_mode(0o755),
    )
    .unwrap();
    let improve =
        "improve reversi --recipe small.toml --rounds 1 --games 30 --depth 1 --match-games 6";
    let path = format!(
        "{}:{}",
        sandbox.path("bin").display(),
        std::env::var("PATH").unwrap()
    );
    let output = sandbox
        .command(&format!("{improve} --dir there --slurm --shards 3"))
        .env("PATH", path)
        .output()
        .unwrap();
    assert!(
        text(&output.stderr).contains("the last job submits the rest"),
        "{}",
        text(&output.stderr)
    );
    wait_until(|| slurm("squeue --noheader").is_empty());
    sandbox.json(&format!("{improve} --dir here"));
    for name in [
        "round-1/games.txt.gz",
        "round-1/model.esm",
        "round-1/match.txt",
        "best.esm",
    ] {
        assert!(
            sandbox.read(&format!("there/{name}")) == sandbox.read(&format!("here/{name}")),
            "{name}"
        );
    }
}

#[test]
#[ignore = "needs Slurm"]
fn a_plan_keeps_within_the_users_submit_limit_and_gives_the_bytes_of_one_machine() {
    let _alone = QUEUE.lock();
    let sandbox = crate::plans::with_plan();
    // Such a limit needs Slurm's accounting database, so this stands in front of the real `sbatch` and refuses as it does.
    let script = r#"#!/bin/bash
tasks=1
for argument; do [[ $argument =~ ^--array=([0-9]+)-([0-9]+) ]] && tasks=$((BASH_REMATCH[2] - BASH_REMATCH[1] + 1)); done
if (($(squeue --me --array --noheader | wc -l) + tasks > 12)); then
    echo 'sbatch: error: AssocMaxSubmitJobLimit' >&2
    exit 1
fi
exec REAL "$@"
"#;
    sandbox.write(
        "bin/sbatch",
        script.replace("REAL", slurm("command -v sbatch").trim()),
    );
    std::fs::set_permissions(
        sandbox.path("bin/sbatch"),
        std::fs::Permissions::from_mode(0o755),
    )
    .unwrap();
    let path = format!(
        "{}:{}",
        sandbox.path("bin").display(),
        std::env::var("PATH").unwrap()
    );
    let output = sandbox
        .command("run mine.toml --dir there --slurm --shards 3")
        .env("PATH", path)
        .output()
        .unwrap();
    assert!(
        text(&output.stderr).contains("the last job submits the rest"),
        "{}",
        text(&output.stderr)
    );
    sandbox.json("run mine.toml --dir here");
    for done in [
        "round-1/candidate.esm",
        "round-2/games.txt.gz",
        "round-2/candidate.esm",
        "mine.esm",
    ] {
        wait_until(|| sandbox.path(&format!("there/{done}")).exists());
    }
    wait_until(|| slurm("squeue --noheader").is_empty());
    for name in ["round-2/match.txt", "best.esm", "openings.esb", "mine.esm"] {
        assert!(
            sandbox.read(&format!("there/{name}")) == sandbox.read(&format!("here/{name}")),
            "{name}"
        );
    }
    assert!(sandbox.json("run mine.toml --dir there --slurm")["comparison"].is_object());
}
