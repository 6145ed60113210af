//! The one-file bot.

use crate::sandbox::*;
use evalsmith_engine::reversi::Reversi;
use evalsmith_engine::{Features, Game, Random, Shape, Tables, Values, Weights};
use evalsmith_models::Model;
use serde_json::Value;
use std::process::Command;

pub fn rustc(sandbox: &Sandbox, flags: &[&str]) {
    let output = Command::new("rustc")
        .arg("bot.rs")
        .args(flags)
        .current_dir(sandbox.path(""))
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{flags:?}: {}",
        text(&output.stderr)
    );
}

#[test]
fn the_bot_builds_under_every_edition_and_searches_as_the_engine_does() {
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox.json("bundle reversi --depth 8 --out bot.rs")["bytes"],
        sandbox.read("bot.rs").len()
    );
    for edition in ["2018", "2021", "2024"] {
        rustc(&sandbox, &["--edition", edition, "--emit", "metadata"]);
    }
    rustc(&sandbox, &["-O"]);
    for request in [
        r#"{"requests":[{"x":5,"y":4}],"responses":[]}"#,
        r#"{"requests":[{"x":-1,"y":-1},{"x":3,"y":5}],"responses":[{"x":5,"y":4}]}"#,
    ] {
        let answer = |command: &mut Command| {
            let output: Value = serde_json::from_str(
                text(&feed(command, request.as_bytes()).stdout)
                    .lines()
                    .next()
                    .unwrap(),
            )
            .unwrap();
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
            answer(
                &mut sandbox
                    .command("engine reversi --model reversi-small --protocol botzone --depth 8")
            )
        );
    }
}

#[test]
fn a_bot_carries_only_its_own_game() {
    let sandbox = Sandbox::new();
    for game in ["gomoku", "amazons"] {
        sandbox.json(&format!("bundle {game} --out bot.rs"));
        let source = text(&sandbox.read("bot.rs"));
        let carried = ["reversi", "gomoku", "amazons"]
            .into_iter()
            .filter(|name| source.contains(&format!("mod {name} {{")));
        assert_eq!(carried.collect::<Vec<_>>(), [game]);
        rustc(&sandbox, &["--edition", "2024", "--emit", "metadata"]);
    }
}

#[test]
fn a_bot_plays_from_its_book() {
    let sandbox = Sandbox::new();
    // Three entries, whose bytes need padding to become text.
    sandbox.write("games.txt", "h8 i9\nh8 h9\n");
    sandbox.json("book gomoku games.txt --depth 2 --out a.esb");
    sandbox.json("bundle gomoku --book a.esb --depth 2 --out bot.rs");
    rustc(&sandbox, &[]);
    let output = feed(
        &mut Command::new(sandbox.path("bot")),
        br#"{"requests":[{"x":7,"y":7}],"responses":[]}"#,
    );
    assert!(text(&output.stdout).contains("nodes 0 "), "{output:?}");
}

#[test]
fn a_bot_has_the_memory_that_it_is_given() {
    let sandbox = Sandbox::new();
    sandbox.json("bundle amazons --depth 11 --hash 1 --out bot.rs");
    rustc(&sandbox, &[]);
    let summary = |hash: u32| {
        let found = sandbox.json(&format!("eval amazons --depth 11 --hash {hash}"));
        format!(
            "score {:+.2} depth {} nodes {} ",
            number(&found["score"]),
            found["depth"],
            found["nodes"]
        )
    };
    assert_ne!(summary(1), summary(32), "the small tree has to be pruned");
    let request =
        br#"{"requests":[{"x0":-1,"y0":-1,"x1":-1,"y1":-1,"x2":-1,"y2":-1}],"responses":[]}"#;
    let output = feed(&mut Command::new(sandbox.path("bot")), request);
    assert!(text(&output.stdout).contains(&summary(1)), "{output:?}");
}

/// Writes `large.esm`, whose stages take about 130 kB each in a bot.
fn write_noise(sandbox: &Sandbox, stages: usize) {
    let mut random = Random::new(1, 0);
    let shape = Shape::new(&["a1 b1 c1 d1 e1 a2 b2 c2 d2 e2"], &[], stages);
    let rows = Reversi.features(&shape).unwrap().rows();
    let stages = (0..stages)
        .map(|_| (0..rows).map(|_| random.below(2000) as i16).collect())
        .collect();
    let weights = Weights::new(shape, Values::Tables(Tables { steps: 128, stages }));
    sandbox.write(
        "large.esm",
        Model::encode(&Model::open("reversi-hand").unwrap().provenance, &weights).unwrap(),
    );
}

#[test]
fn the_shipped_book_gives_way_to_a_model_that_only_just_fits() {
    let sandbox = Sandbox::new();
    write_noise(&sandbox, 28);
    let bundle = "bundle reversi --model large.esm --out bot.rs";
    sandbox.fails(&format!("{bundle} --book reversi-book"), &["4,000,000"]);
    assert!(sandbox.json(bundle)["default_book"].is_null());
}

#[test]
fn a_model_that_is_too_large_is_refused_with_its_size() {
    let sandbox = Sandbox::new();
    write_noise(&sandbox, 50);
    sandbox.fails(
        "bundle reversi --model large.esm --out bot.rs",
        &[
            "large.esm: the bot would be",
            "4,000,000",
            "--route launcher",
        ],
    );
    assert!(!sandbox.path("bot.rs").exists());
}

#[test]
fn a_missing_build_tool_gets_advice() {
    let output = Sandbox::new()
        .command("bundle reversi --route launcher --out bot")
        .env("PATH", "")
        .output()
        .unwrap();
    assert!(output.status.code() == Some(1), "{output:?}");
    assert!(
        text(&output.stderr).contains("pip install cargo-zigbuild"),
        "{output:?}"
    );
}
