//! `--judge`, with judges and bots that are shell scripts.

use crate::sandbox::*;
use serde_json::{Value, json};
use std::os::unix::fs::PermissionsExt;

/// Asks both players at once for a number, and the higher one wins. It sends them the pair's seed, reads to the end
/// of its input, and fails unless it gets back its own `initdata`.
const HIGHER_WINS: &str = r#"#!/bin/sh
input=$(cat)
case $input in *'"log":[]'*)
    seed=$(echo "$input" | tr -cd 0-9)
    echo '{"command":"request","initdata":"mine","content":{"0":{"x":'${seed:-0}'},"1":{"x":'${seed:-0}'}}}'
    exit
esac
case $input in *'"initdata":"mine"'*) ;; *) exit 1 ;; esac
number() { echo "$input" | sed -n 's/.*"'$1'":{[^{}]*"response":{"x":\([0-9]*\).*/\1/p'; }
a=$(number 0) b=$(number 1) reason=
[ "$a" = 0 -o "$b" = 0 ] && reason=INVALID_MOVE
echo '{"command":"finish","display":{"err":"'$reason'"},'
echo '"content":{"0":'${a:-0}',"1":'${b:-0}'}}'
"#;

/// Asks player 0 and then player 1, and knows that only by being kept running.
const KEPT_RUNNING: &str = r#"#!/bin/sh
for player in 0 1; do
    read -r line || exit
    echo '{"command":"request","content":{"'$player'":{"x":1}}}'
    echo '>>>BOTZONE_REQUEST_KEEP_RUNNING<<<'
done
read -r line
case $line in '{"1":'*) echo '{"command":"finish","content":{"0":0,"1":2}}' ;; esac
"#;

fn write_program(sandbox: &Sandbox, name: &str, text: &str) {
    sandbox.write(name, text);
    std::fs::set_permissions(sandbox.path(name), PermissionsExt::from_mode(0o755)).unwrap();
}

fn with_judge(judge: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    write_program(&sandbox, "judge", judge);
    sandbox.write(
        "bot.sh",
        r#"read -r line; echo '{"response":{"x":'$1'},"debug":"said '$1'"}'"#,
    );
    sandbox
}

fn bot(number: &str) -> String {
    format!("--engine 'name=says-{number},protocol=botzone,cmd=sh bot.sh {number}'")
}

fn logs(sandbox: &Sandbox, name: &str) -> Vec<Value> {
    let lines = text(&sandbox.read(name));
    lines
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[test]
fn a_match_has_the_judges_results_and_is_saved_as_botzone_logs() {
    let sandbox = with_judge(HIGHER_WINS);
    let line = format!(
        "match --judge judge {} {} --games 100 --sprt 0,200",
        bot("5"),
        bot("3")
    );
    let result = sandbox.json(&format!("{line} --out games.jsonl --report page.html"));
    assert_eq!(result["verdict"], "h1");
    assert_eq!(result["wins"], result["games"]);
    assert_eq!(result["distinct_games"], result["games"]);
    let games = logs(&sandbox, "games.jsonl");
    assert_eq!(
        games[1]["players"],
        json!([{ "name": "says-3" }, { "name": "says-5" }])
    );
    assert_eq!(games[1]["scores"], json!([3, 5]));
    assert_eq!(
        games[1]["log"][1]["1"],
        json!({ "verdict": "OK", "response": { "x": 5 }, "debug": "said 5" })
    );
    assert_eq!(
        games[0]["log"][0], games[1]["log"][0],
        "a pair shares its start"
    );
    assert!(
        text(&sandbox.read("page.html")).contains("<code>evalsmith match --judge judge --engine")
    );
}

#[test]
fn resuming_and_shards_give_the_file_of_one_run() {
    let sandbox = with_judge(HIGHER_WINS);
    let two = format!("{} {}", bot("5"), bot("3"));
    for line in [
        format!("match --judge judge {two}"),
        format!("tournament --judge judge {two} {}", bot("4")),
    ] {
        let whole = sandbox.json(&format!("{line} --games 6 --out whole.jsonl"));
        let saved = sandbox.read("whole.jsonl");
        // A kill in the middle of the fourth game's line.
        let ends = Vec::from_iter((0..saved.len()).filter(|&index| saved[index] == b'\n'));
        sandbox.write("killed.jsonl.partial", &saved[..ends[2] + 20]);
        sandbox.json(&format!("{line} --games 6 --out killed.jsonl --resume"));
        assert_eq!(text(&sandbox.read("killed.jsonl")), text(&saved));

        for index in 0..2 {
            sandbox.json(&format!(
                "{line} --games 6 --shard {index}/2 --out part-{index}.gz"
            ));
        }
        let merged = sandbox.json("merge part-1.gz part-0.gz --out merged.jsonl");
        assert_eq!(text(&sandbox.read("merged.jsonl")), text(&saved));
        assert_eq!(merged["elo"], whole["elo"]);
        assert_eq!(merged["players"][0]["elo"], whole["players"][0]["elo"]);
        sandbox.fails(
            "merge part-1.gz --out merged.jsonl",
            &["shard 0/2 is missing"],
        );
    }
}

#[test]
fn fractions_in_a_log_do_not_pass_for_damage() {
    let sandbox = with_judge(HIGHER_WINS);
    let fractions = Vec::from_iter((1..200).map(|number| f64::from(number).sqrt() / 7e9));
    let output = json!({ "response": { "x": 1 }, "debug": fractions });
    sandbox.write("bot.sh", format!("read -r line; echo '{output}'"));
    for index in 0..2 {
        sandbox.json(&format!(
            "match --judge judge {} {} --games 4 --shard {index}/2 --out {index}.jsonl",
            bot("1"),
            bot("2")
        ));
    }
    assert_eq!(
        sandbox.json("merge 0.jsonl 1.jsonl --out all.jsonl")["draws"],
        4
    );
}

#[test]
fn another_judge_or_a_changed_shard_is_refused() {
    let sandbox = with_judge(HIGHER_WINS);
    let line = format!("match --judge judge {} {} --games 4", bot("5"), bot("3"));
    for index in 0..2 {
        sandbox.json(&format!("{line} --shard {index}/2 --out {index}.jsonl"));
    }
    let shard = text(&sandbox.read("1.jsonl"));
    sandbox.write("cut.jsonl", shard.lines().next().unwrap());
    sandbox.fails(
        "merge 0.jsonl cut.jsonl --out all.jsonl",
        &["cut.jsonl", "cut off"],
    );
    sandbox.write("edited.jsonl", shard.replace("said 5", "said 6"));
    sandbox.fails(
        "merge 0.jsonl edited.jsonl --out all.jsonl",
        &["edited.jsonl", "damaged"],
    );
    write_program(&sandbox, "judge", &format!("{HIGHER_WINS}# edited"));
    sandbox.fails(
        &format!("{line} --shard 1/2 --out 1.jsonl --resume"),
        &["cannot resume", "judge="],
    );
    assert_eq!(text(&sandbox.read("1.jsonl")), shard);
}

#[test]
fn the_first_version_of_a_file_of_logs_still_merges() {
    let sandbox = with_judge(HIGHER_WINS);
    sandbox.write("0.jsonl", include_str!("../fixtures/logs-1/shard-0.jsonl"));
    sandbox.write("1.jsonl", include_str!("../fixtures/logs-1/shard-1.jsonl"));
    assert_eq!(
        sandbox.json("merge 0.jsonl 1.jsonl --out all.jsonl")["wins"],
        4
    );
    let later = text(&sandbox.read("all.jsonl")).replace("\"version\":1", "\"version\":2");
    sandbox.write("later.jsonl", later);
    sandbox.fails(
        "merge later.jsonl --out all.jsonl",
        &["later.jsonl:1", "format version 2"],
    );
}

#[test]
fn a_bot_that_crashes_forfeits_and_one_that_breaks_the_rules_is_told_of() {
    let sandbox = with_judge(HIGHER_WINS);
    let broken = "--engine name=broken,protocol=botzone,cmd=false";
    let result = sandbox.json(&format!(
        "match --judge judge {} {broken} --games 2 --out games.jsonl",
        bot("5")
    ));
    assert_eq!(result["faults_by_engine"], json!([0, 2]));
    assert_eq!(
        logs(&sandbox, "games.jsonl")[0]["log"][1]["1"],
        json!({ "verdict": "RE" })
    );
    sandbox.fails(
        &format!("match --judge judge {broken} {broken} --games 2"),
        &["neither engine can play"],
    );

    for command in ["match", "tournament"] {
        let (result, warnings) = sandbox.run(&format!(
            "{command} --judge judge {} {} --games 2",
            bot("0"),
            bot("1")
        ));
        assert_eq!(result["faults"], 0);
        assert!(
            warnings.contains(
                "says-0 lost 2 of its games by a response that the judge called \"INVALID_MOVE\""
            ),
            "{warnings}"
        );
    }
}

#[test]
fn botzones_limits_hold_under_a_judge() {
    let sandbox = with_judge(HIGHER_WINS);
    sandbox.write("spin.sh", "read -r line; while :; do :; done");
    let slow = "--engine 'protocol=botzone,cmd=sh spin.sh'";
    let result = sandbox.json(&format!(
        "match --judge judge {slow} {} --games 2 --limits botzone",
        bot("1")
    ));
    assert_eq!(result["faults_by_engine"], json!([2, 0]));
}

#[test]
fn a_judge_that_fails_is_an_error_and_never_a_forfeit() {
    for (action, cause) in [
        ("echo no memory >&2; exit 3", "after saying \"no memory\""),
        ("echo hello", "which is not JSON"),
        (
            r#"echo '{"command":"finish","content":{"0":1,"1":1,"2":1}}'"#,
            "names a player \"2\"",
        ),
        ("sleep 60", "gave no answer within 10 s"),
    ] {
        let sandbox =
            with_judge(&HIGHER_WINS.replace("number() {", &format!("{action}; exit\nnumber() {{")));
        let line = format!(
            "match --judge judge {} {} --games 2 --out games.jsonl",
            bot("5"),
            bot("3")
        );
        sandbox.fails(&line, &["error: the judge judge: after {\"0\":", cause]);
        assert!(!sandbox.path("games.jsonl").exists());
    }
}

#[test]
fn a_judge_may_be_kept_running_and_a_bot_may_use_the_simple_interaction() {
    let sandbox = with_judge(KEPT_RUNNING);
    sandbox.write("simple.sh", "read -r turn; read -r x; echo $((x + 6))");
    let simple = "--engine 'protocol=botzone-simple,cmd=sh simple.sh'";
    let result = sandbox.json(&format!(
        "match --judge judge {simple} {} --games 4 --out games.jsonl",
        bot("3")
    ));
    assert_eq!(result["pairs"], json!([0, 0, 2, 0, 0]));
    assert_eq!(result["distinct_games"], 2);
    assert_eq!(
        logs(&sandbox, "games.jsonl")[0]["log"][1]["0"]["response"],
        json!({ "x": 7 })
    );
}

#[test]
fn a_bots_number_is_tuned_under_a_judge() {
    let sandbox = with_judge(HIGHER_WINS);
    let result = sandbox.json(&format!(
        "tune --judge judge {} --param n=20:1:99 --games 40",
        bot("{n}")
    ));
    assert!(number(&result["values"]["n"]) > 20.0, "{result}");
    assert_eq!(result["match"]["wins"], 10);
}

#[test]
fn a_judge_takes_no_game_no_ladder_no_openings_and_none_of_our_engines() {
    let sandbox = with_judge(HIGHER_WINS);
    sandbox.write("openings.txt", "f5");
    let bots = format!("{} {} --games 2", bot("5"), bot("3"));
    for (line, cause) in [
        (
            format!("match reversi --judge judge {bots}"),
            "cannot be used with",
        ),
        (format!("match {bots}"), "<GAME>"),
        (
            format!("tournament --judge judge {bots} --ladder"),
            "cannot be used with",
        ),
        (
            format!("match --judge judge {bots} --openings openings.txt"),
            "can only be none",
        ),
        (
            format!(
                "match --judge judge {} --engine level=1 --games 2",
                bot("5")
            ),
            "is a Botzone bot",
        ),
    ] {
        sandbox.exits(2, &line, &[cause]);
    }
    sandbox.fails(
        &format!("match --judge missing.cpp {bots}"),
        &["missing.cpp"],
    );
    sandbox.fails(
        &format!("match --judge judge {bots} --out judge"),
        &["judge"],
    );
    assert_eq!(text(&sandbox.read("judge")), HIGHER_WINS);
}

#[test]
#[ignore = "needs python3"]
fn the_example_turns_logs_into_rows_that_fit_learns_from() {
    let without_features = r#"$(sed 's/"debug":{[^}]*},//g')"#;
    let sandbox = with_judge(&HIGHER_WINS.replace("$(cat)", without_features));
    let script = r#"read -r line; seed=$(echo "$line" | tr -cd 0-9); x=$((seed / $1 % 9 + 1))
        echo '{"response":{"x":'$x'},"debug":{"bias":1,"number":'$x'}}'"#;
    sandbox.write("bot.sh", script);
    sandbox.json(&format!(
        "match --judge judge {} {} --games 100 --out games.jsonl",
        bot("1"),
        bot("9")
    ));
    let script = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../../examples/logs_to_rows.py"
    );
    let rows = std::process::Command::new("python3")
        .arg(script)
        .arg(sandbox.path("games.jsonl"))
        .output()
        .unwrap();
    assert_eq!(
        text(&rows.stdout).lines().count(),
        201,
        "{}",
        text(&rows.stderr)
    );
    sandbox.write("rows.csv", rows.stdout);
    sandbox.json("fit rows.csv --out weights.csv");
    let weights = text(&sandbox.read("weights.csv"));
    let weight = weights.trim().rsplit(',').next();
    assert!(weight.unwrap().parse::<f64>().unwrap() > 0.3, "{weights}");
}
