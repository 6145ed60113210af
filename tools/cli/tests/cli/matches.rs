//! The flags and output of `match`, `tune` and `merge`. What they measure is tested in the arena.

use crate::sandbox::*;
use serde_json::json;
use std::process::Command;

const HAND: &str = "--engine model=reversi-hand,depth=1 --engine model=reversi-hand,depth=2";

#[test]
fn openings_none_plays_from_the_start_and_its_repeats_are_told_everywhere() {
    let sandbox = Sandbox::new();
    let command = format!("match reversi {HAND} --games 8 --openings none");
    let (result, warnings) = sandbox.run(&format!("{command} --out games.txt --report page.html"));
    assert_eq!(
        (&result["distinct_games"], &result["faults_by_engine"]),
        (&json!(2), &json!([0, 0]))
    );
    assert!(result["slowest_milliseconds"][0].is_number());
    assert!(result["peak_megabytes"] == json!([null, null]));
    assert!(
        sandbox
            .games("games.txt")
            .iter()
            .all(|game| !game.contains("trust"))
    );
    for index in 0..2 {
        sandbox.json(&format!(
            "{command} --shard {index}/2 --out part-{index}.txt"
        ));
    }
    let merged = sandbox.json("merge part-0.txt part-1.txt --out merged.txt");
    assert!(
        ["games", "distinct_games", "elo_low"]
            .iter()
            .all(|key| merged[key] == result[key]),
        "{merged}"
    );
    for told in [
        warnings,
        result["warnings"].to_string(),
        merged["warnings"].to_string(),
        text(&sandbox.read("page.html")),
    ] {
        assert!(
            told.contains("only 2 of the 8 games are distinct"),
            "{told}"
        );
    }
    sandbox.write("empty.txt", "# none yet\n");
    sandbox.fails(
        &format!("match reversi {HAND} --games 2 --openings empty.txt"),
        &["empty.txt"],
    );
}

#[test]
fn nodes_and_dir_reach_the_players() {
    let sandbox = Sandbox::new();
    sandbox.write("bots/mine.esm", include_bytes!("../fixtures/1/tables.esm"));
    let outside = format!(
        "protocol=gtp,dir=bots,cmd=\"{PROGRAM}\" engine reversi --protocol gtp --model mine.esm --nodes 99"
    );
    let result = sandbox.json(&format!(
        "match reversi --engine model=bots/mine.esm --engine '{outside}' --nodes 99 --games 2"
    ));
    assert_eq!(
        result["engines"],
        json!(["mine.esm (99 nodes)", "evalsmith"])
    );
    assert!(result["faults"] == 0);
    assert!(
        result["warnings"][0]
            .as_str()
            .unwrap()
            .contains("\"99 nodes\" is not applied")
    );
    let elsewhere = outside.replace("dir=bots", "dir=absent");
    sandbox.fails(
        &format!("match reversi --engine depth=1 --engine '{elsewhere}' --games 2"),
        &["no such folder"],
    );
}

#[test]
fn an_unfinished_match_with_no_out_outlasts_a_resume_with_fewer_games() {
    let sandbox = Sandbox::new();
    sandbox.json(&format!("match reversi {HAND} --games 8 --out games.txt"));
    sandbox.write("reversi-match.partial", sandbox.read("games.txt"));
    assert_eq!(
        sandbox.json(&format!("match reversi {HAND} --games 2 --resume"))["games"],
        8
    );
    assert_eq!(
        sandbox.games("reversi-match.partial"),
        sandbox.games("games.txt")
    );
}

#[test]
#[cfg(target_os = "linux")]
fn our_own_lack_of_memory_threads_or_files_is_an_error_and_no_forfeit() {
    let sandbox = Sandbox::new();
    let sleeper = "--engine 'protocol=gtp,cmd=sleep 100'";
    for (limit, arguments, cause) in [
        (
            "ulimit -v 1000000",
            "--engine depth=1,hash=4000 --engine depth=1".to_string(),
            "memory",
        ),
        (
            "ulimit -v 2000000; export RUST_MIN_STACK=900000000",
            format!("{HAND} --threads 8"),
            "cannot start 8 threads",
        ),
        (
            "ulimit -n 24",
            format!("--engine model=reversi-hand,hash=1 {sleeper} --threads 16"),
            "cannot start \"sleep\"",
        ),
    ] {
        let script = format!("{limit}; exec \"$0\" match reversi {arguments} --games 64 --json");
        let output = Command::new("sh")
            .args(["-c", &script, PROGRAM])
            .current_dir(sandbox.path(""))
            .output()
            .unwrap();
        let message = text(&output.stderr);
        assert!(output.status.code() == Some(1), "{limit}: {message}");
        assert!(output.stdout.is_empty(), "{limit}: {message}");
        assert!(message.contains(cause), "{limit}: {message}");
        assert!(!message.contains("game 1:"), "{limit}: {message}");
    }
}
