//! The commands that reports and the terminal suggest, run by a shell as they are written.

use crate::sandbox::*;
use serde_json::{Value, json};

const TABLES: &[u8] = include_bytes!("../../../../models/weights/reversi-tiny.esm");
const HAND: &str = "--engine model=reversi-hand,hash=1";
/// Added to a long match or tournament, this leaves one pair of its games.
const ONE_PAIR: &str = "--out part.txt --shard 0/1000 --overwrite";

/// Runs a command with a report, and returns the commands in that.
fn suggested(sandbox: &Sandbox, line: &str) -> Vec<String> {
    let mut command = sandbox.command(&format!("{line} --report page.html"));
    let output = command.env("HOME", sandbox.path("ann")).output().unwrap();
    assert!(output.status.success(), "{}", text(&output.stderr));
    let unescaped = |code: &str| {
        let code = code.split_once("</code>").unwrap().0;
        code.replace("&quot;", "\"").replace("&#39;", "'")
    };
    let page = text(&sandbox.read("page.html"));
    page.split("<code>").skip(1).map(unescaped).collect()
}

fn paste(sandbox: &Sandbox, command: &str, more: &str) -> Value {
    serde_json::from_slice(&sandbox.paste(&format!("{command} {more} --json"))).unwrap()
}

fn bot(model: &str, depth: u32) -> String {
    format!(
        "--engine 'name={model},protocol=botzone,cmd={PROGRAM} engine reversi --protocol botzone --model {model} --depth {depth} --hash 1'"
    )
}

#[test]
fn an_undecided_match_is_extended_with_its_own_players_and_settings() {
    let sandbox = Sandbox::new();
    sandbox.write("ann/my bots/wide, deep.esm", TABLES);
    sandbox.write("openings.txt", "f5d6\nf5f6\nf5f4\nf5d6c3\nf5d6c5\n");
    let model = sandbox.path("ann/my bots/wide, deep.esm");
    let player = format!("--engine 'model=\"{}\"'", model.display());
    let line = format!(
        "match reversi {player} {HAND} --depth 1 --games 2 --seed 7 --sprt -5,5 --openings openings.txt"
    );
    for saved in ["", "--out games.txt"] {
        let commands = suggested(&sandbox, &format!("{line} {saved}"));
        assert_eq!(commands.len(), 1);
        let result = paste(&sandbox, &commands[0], "");
        assert_eq!(result["engines"][0], "wide, deep.esm (depth 1)");
        assert_eq!(result["games"], 8);
        assert_eq!(result["seed"], 7);
        assert_eq!(result["verdict"], "undecided");
    }
    assert_eq!(sandbox.games("games.txt").len(), 8);
}

#[test]
fn a_match_that_its_sprt_has_decided_leads_to_a_review() {
    let sandbox = Sandbox::new();
    let line = format!("match reversi {HAND} {HAND} --depth 1 --games 100 --sprt 0,400");
    let commands = suggested(&sandbox, &line);
    assert!(text(&sandbox.read("page.html")).contains("fails the SPRT"));
    let games = paste(&sandbox, &commands[0], "")["games"].clone();
    let review = paste(
        &sandbox,
        &commands[1],
        "--oracle model=reversi-hand,depth=1,exact=0,hash=1",
    );
    assert_eq!(json!(review["games"].as_array().unwrap().len()), games);
}

#[test]
fn repeated_games_call_for_other_openings() {
    let sandbox = Sandbox::new();
    let line = format!("match reversi {HAND} {HAND} --depth 1 --games 8 --openings none");
    let result = paste(&sandbox, &suggested(&sandbox, &line)[0], "");
    assert_eq!(result["distinct_games"], 8);
}

#[test]
fn a_tied_tournament_is_extended_from_its_report_and_from_the_terminal() {
    let sandbox = Sandbox::new();
    let line = "tournament reversi --engine model=reversi-hand,nodes=1 level=1 --games 2 --gauntlet --out games.txt";
    let commands = suggested(&sandbox, line);
    assert!(text(&sandbox.read("page.html")).contains("not shown to differ from level 1"));
    let printed = text(&sandbox.command(line).output().unwrap().stdout);
    assert_eq!(printed.lines().last().unwrap().trim(), commands[0]);
    assert_eq!(paste(&sandbox, &commands[0], "")["games"], 8);
}

#[test]
fn accuracy_suggests_its_two_best_players() {
    let sandbox = Sandbox::new();
    sandbox.write("models/a, b.esm", TABLES);
    let models = "--model 'models/a, b.esm' --model reversi-hand --model reversi-tables";
    let commands = suggested(
        &sandbox,
        &format!("accuracy reversi {models} --positions 200"),
    );
    let page = text(&sandbox.read("page.html"));
    for label in [
        "a, b.esm (yours)",
        "reversi-hand (hand-set)",
        "reversi-tables (shipped)",
    ] {
        assert!(page.contains(label), "{label}");
    }
    assert_eq!(
        paste(&sandbox, &commands[0], ONE_PAIR)["engines"],
        json!(["reversi-tables (20 ms a move)", "a, b.esm (20 ms a move)"])
    );
    paste(&sandbox, &commands[1], "--out site");
    assert!(paste(&sandbox, &commands[2], "")["parts"].is_array());
}

#[test]
fn accuracy_of_two_bots_names_and_matches_both() {
    let sandbox = Sandbox::new();
    sandbox.write("games.txt", transcripts(&random_games(1, 6)));
    let bots = [bot("reversi-hand", 1), bot("reversi-tiny", 2)].join(" ");
    let oracle = "--oracle model=reversi-tiny,depth=2,exact=0,hash=1";
    let commands = suggested(
        &sandbox,
        &format!("accuracy reversi games.txt {bots} {oracle} --positions 12"),
    );
    let page = text(&sandbox.read("page.html"));
    let verdict = page
        .lines()
        .find(|line| line.contains("class=verdict"))
        .unwrap();
    assert_eq!(verdict.matches('±').count(), 2, "{verdict}");
    let engines = paste(&sandbox, &commands[0], ONE_PAIR)["engines"].clone();
    assert_eq!(engines, json!(["reversi-tiny", "reversi-hand"]));
}

#[test]
fn values_that_are_not_shown_to_be_better_are_not_recommended() {
    let sandbox = Sandbox::new();
    let line = format!(
        "tune reversi {HAND} --depth 1 --param probcut=1.0:0:2 --opponent level=1 --games 4"
    );
    let commands = suggested(&sandbox, &line);
    assert!(text(&sandbox.read("page.html")).contains("Keep the first values"));
    assert!(
        commands[0].contains("probcut=1.0:0.0:2.0 --opponent level=1"),
        "{commands:?}"
    );
    assert_eq!(paste(&sandbox, &commands[0], "")["match"]["games"], 4);
}
