//! NoGo through the commands.

use crate::bundles::rustc;
use crate::sandbox::*;
use serde_json::Value;
use std::process::Command;

#[test]
fn it_learns_from_nothing() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json("perft nogo 3")["nodes"], 511_912);
    let rounds =
        sandbox.json("improve nogo --dir work --rounds 1 --games 300 --depth 1 --match-games 60");
    assert!(
        number(&rounds["rounds"][0]["result"]["elo_low"]) > 0.0,
        "{rounds}"
    );
}

#[test]
fn the_built_in_games_train_a_model_that_beats_counting_moves() {
    let sandbox = Sandbox::new();
    sandbox.json("train nogo --epochs 1 --out own.esm --report own.html");
    let figures = sandbox.json("accuracy nogo --model own.esm --model nogo-hand");
    assert!(
        number(&figures["models"][0]["log_loss"]) < number(&figures["models"][1]["log_loss"]),
        "{figures}"
    );
}

#[test]
fn the_same_engine_scores_exactly_half_over_gtp_and_botzone() {
    for (protocol, served) in [
        ("gtp", "gtp"),
        ("botzone", "botzone"),
        ("botzone-simple", "botzone"),
    ] {
        let outside = format!(
            "'protocol={protocol},cmd=\"{PROGRAM}\" engine nogo --protocol {served} --depth 1'"
        );
        let result = Sandbox::new().json(&format!(
            "match nogo --engine depth=1 --engine {outside} --games 4"
        ));
        assert!(
            result["games"] == 4 && result["faults"] == 0 && result["score"] == 0.5,
            "{protocol}: {result}"
        );
    }
}

#[test]
fn its_bot_carries_no_other_game_and_searches_as_the_engine_does() {
    let sandbox = Sandbox::new();
    sandbox.json("bundle nogo --depth 2 --out bot.rs");
    let source = text(&sandbox.read("bot.rs"));
    assert!(
        ["Reversi", "Gomoku", "Amazons"]
            .iter()
            .all(|other| !source.contains(other))
    );
    for edition in ["2018", "2021", "2024"] {
        rustc(&sandbox, &["--edition", edition, "--emit", "metadata"]);
    }
    rustc(&sandbox, &[]);
    let answer = |command: &mut Command| {
        let output = feed(command, br#"{"requests":[{"x":4,"y":4}],"responses":[]}"#);
        let output: Value =
            serde_json::from_str(text(&output.stdout).lines().next().unwrap()).unwrap();
        (
            output["response"].clone(),
            output["debug"]
                .as_str()
                .unwrap()
                .split(" ms ")
                .next()
                .unwrap()
                .to_string(),
        )
    };
    assert_eq!(
        answer(&mut Command::new(sandbox.path("bot"))),
        answer(&mut sandbox.command("engine nogo --protocol botzone --depth 2"))
    );
}

#[test]
fn threads_that_its_search_does_not_use_are_warned_of() {
    let (_, said) = Sandbox::new()
        .run("match nogo --engine threads=8 --engine model=nogo-hand --depth 1 --games 2");
    assert!(said.contains("8 threads"), "{said}");
}
