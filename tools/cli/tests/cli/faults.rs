//! Outside programs that misbehave, played by shell scripts, and Ctrl-C.

use crate::sandbox::*;
use std::process::Command;

/// Gets through every protocol's greeting, leaves a grandchild about, and does `$1` when asked for a move.
const SCRIPT: &str = r#"sleep 300 >/dev/null 2>&1 &
echo $$ $! >> pids
while read -r word rest; do
    case $word in
        genmove | go | hint | '{'*) eval "$1" ;;
        ping) echo "pong $rest" ;;
        *) printf '= \n\n' ;;
    esac
done
"#;

fn nothing_is_left(sandbox: &Sandbox) {
    let alive = |pid: &str| {
        let state = text(
            &Command::new("ps")
                .args(["-o", "stat=", "-p", pid])
                .output()
                .unwrap()
                .stdout,
        );
        !state.trim().is_empty() && !state.trim().starts_with('Z')
    };
    wait_until(|| !text(&sandbox.read("pids")).split_whitespace().any(alive));
}

fn scripted(sandbox: &Sandbox, keys: &str, action: &str) -> String {
    sandbox.write("engine.sh", SCRIPT);
    format!("'{keys},cmd=sh engine.sh \"{action}\"'")
}

#[test]
fn every_fault_is_a_loss_with_its_reason() {
    let sandbox = Sandbox::new();
    sandbox.write("d4.json", "{\"response\":{\"x\":3,\"y\":3}}\n");
    for (protocol, illegal) in [
        ("gtp", "echo = d4"),
        ("nboard", "echo === D4"),
        ("egaroucid", r"echo \|1\|1@100%\|d4\|+0\|"),
        ("botzone", "cat d4.json"),
    ] {
        for (limit, action, reason) in [
            (
                "name=bad",
                "echo broken >&2; exit 3",
                "exit status: 3) after saying \"broken\"",
            ),
            ("timeout=500", "sleep 300", "no answer within 0.5 s"),
            ("clock=1000", "sleep 300", "lost on time"),
            ("name=bad", "cat /dev/zero", "flooded"),
            (
                "name=bad",
                illegal,
                "illegal move: d4 is on an occupied square",
            ),
        ] {
            // A bot cannot be told a clock.
            if protocol == "botzone" && limit.starts_with("clock") {
                continue;
            }
            let engine = scripted(&sandbox, &format!("protocol={protocol},{limit}"), action);
            let result = sandbox.json(&format!(
                "match reversi --engine model=reversi-hand,depth=1 --engine {engine} --games 2"
            ));
            assert!(result["wins"] == 2, "{engine}: {result}");
            assert!(result["faults"] == 2, "{engine}: {result}");
            assert!(
                result["fault_reasons"][0]
                    .as_str()
                    .unwrap()
                    .contains(reason),
                "{engine}: {result}"
            );
        }
    }
    nothing_is_left(&sandbox);
}

#[test]
#[cfg(target_os = "linux")]
fn neither_a_hung_bot_nor_a_paused_one_outlives_a_killed_match() {
    let sandbox = Sandbox::new();
    let daemon =
        "(setsid sleep 300 >/dev/null 2>&1 & echo $! >> pids); echo $$ >> pids; read -r line";
    let answer = "echo '{\"x\":7,\"y\":7}'; echo '>>>BOTZONE_REQUEST_KEEP_RUNNING<<<'";
    sandbox.write(
        "paused.sh",
        format!("trap '' HUP; {daemon}; {answer}; sleep 300"),
    );
    sandbox.write(
        "hung.sh",
        format!("trap '' HUP TERM; {daemon}; echo > hanging; sleep 300"),
    );
    let engines =
        "--engine 'protocol=botzone,cmd=sh paused.sh' --engine 'protocol=botzone,cmd=sh hung.sh'";
    sandbox.kill_midway(
        &format!("match gomoku {engines} --games 2 --openings none"),
        "hanging",
        1,
    );
    nothing_is_left(&sandbox);
}

#[test]
fn a_missing_or_broken_engine_ends_the_match() {
    let sandbox = Sandbox::new();
    sandbox.fails(
        "match reversi --engine depth=1 --engine protocol=gtp,cmd=./absent --games 2",
        &["cannot start \"./absent\""],
    );
    let engine = scripted(&sandbox, "protocol=gtp,timeout=60000", "yes");
    sandbox.fails(
        &format!("match reversi --engine depth=1 --engine {engine} --games 1000"),
        &["6 games in a row", "flooded"],
    );
    let oracle = scripted(&sandbox, "protocol=nboard,depth=1,timeout=500", "sleep 300");
    sandbox.fails(
        &format!("accuracy reversi --oracle {oracle}"),
        &["no answer"],
    );
    nothing_is_left(&sandbox);
}

#[test]
fn egaroucids_table_gives_the_score() {
    let sandbox = Sandbox::new();
    sandbox.write("table", "|          Level|          Depth|           Move|          Score|\n|             21|         21@74%|             d6|             -7|  000:00:00.001|\n");
    sandbox.write("game.txt", "f5");
    let oracle = scripted(&sandbox, "protocol=egaroucid,depth=21", "cat table");
    sandbox.json(&format!(
        "label reversi game.txt --empties 59 --oracle {oracle} --out labelled.txt"
    ));
    assert_eq!(
        sandbox.games("labelled.txt"),
        ["f5 | trust 60 | scores ? -7"]
    );
}

#[test]
fn a_bot_that_reads_to_the_end_of_its_input_can_play() {
    let sandbox = Sandbox::new();
    sandbox.write("bot.sh", format!("input=$(cat)\necho \"$input\" | '{PROGRAM}' engine reversi --protocol botzone --model reversi-hand --depth 1 --hash 1 --restart"));
    let result = sandbox.json(
        "match reversi --engine depth=1 --engine 'protocol=botzone-simple,cmd=sh bot.sh' --games 2",
    );
    assert_eq!(result["faults"], 0, "{result}");
}

#[test]
fn ctrl_c_prints_the_result_so_far_and_resume_completes_it() {
    let sandbox = Sandbox::new();
    let command = "match reversi --engine depth=4 --engine model=reversi-hand,depth=4 --games 300";
    let whole = sandbox.json(&format!("{command} --out whole.txt"));
    let child = sandbox.spawn(&format!("{command} --out part.txt --json"));
    wait_until(|| {
        sandbox
            .path("part.txt.partial")
            .metadata()
            .is_ok_and(|found| found.len() > 1000)
    });
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill -INT {}", child.id())])
            .status()
            .unwrap()
            .success()
    );
    let partial: serde_json::Value =
        serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap();
    assert!(partial["interrupted"] == true, "{partial}");
    assert!(
        (2.0..300.0).contains(&number(&partial["games"])),
        "{partial}"
    );
    let resumed = sandbox.json(&format!("{command} --out part.txt --resume"));
    assert_eq!(
        (sandbox.games("part.txt"), &resumed["elo_low"]),
        (sandbox.games("whole.txt"), &whole["elo_low"])
    );
}

#[test]
fn a_score_that_an_nboard_move_leaves_out_is_that_of_its_search() {
    let sandbox = Sandbox::new();
    sandbox.write("opening.txt", "f5");
    let label = "label reversi opening.txt --empties 59 --oracle 'protocol=nboard,cmd=sh engine.sh' --out labels.txt";
    let engine = |searched: &str| {
        let go = format!("echo 'search {searched} +0.00 0 9'; echo '=== D6//0.2'");
        sandbox.write(
            "engine.sh",
            format!("while read a b; do case $a in ping) echo pong $b;; go) {go};; esac; done"),
        );
    };
    engine("D6C3");
    sandbox.json(label);
    assert!(sandbox.games("labels.txt")[0].ends_with("scores ? 0"));
    engine("F6");
    sandbox.fails(label, &["reported no score"]);
}
