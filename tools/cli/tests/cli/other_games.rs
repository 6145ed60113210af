//! Gomoku and Amazons through the commands, with books and tuning.

use crate::sandbox::*;
use serde_json::{Value, json};
use std::process::Command;

#[test]
fn each_game_plays_itself_trains_and_beats_a_model_that_knows_nothing() {
    for (game, model, depth) in [
        ("gomoku --size 13 --rule standard", "gomoku", 3),
        ("amazons", "amazons", 1),
    ] {
        let sandbox = Sandbox::new();
        sandbox.json(&format!(
            "selfplay {game} --model {model} --games 300 --depth 1 --out games.txt"
        ));
        sandbox.json(&format!("import {game} games.txt --out games.esd"));
        for kind in ["tables", "net"] {
            let trained = sandbox.json(&format!(
                "train {game} games.esd --kind {kind} --epochs 20 --set fit.patience=20 --set fit.built_in=false --out {kind}.esm --report {kind}.html"
            ));
            assert!(
                number(&trained["validation_error"]) < 0.66
                    && number(&trained["rounding_cost"]).abs() < 0.01,
                "{game}: {trained}"
            );
            // An Amazons move agrees only if both its slide and its arrow do.
            let least = if game == "amazons" { 0.08 } else { 0.15 };
            assert!(
                number(&trained["move_agreement"]) > least,
                "{game}: {trained}"
            );
            // Both count whole moves, so they can be compared.
            let gap = trained["policy_agreement"]
                .as_f64()
                .map(|head| head - number(&trained["move_agreement"]));
            assert!(gap.is_none_or(|gap| gap.abs() < 0.12), "{game}: {trained}");
            let figures = sandbox.json(&format!(
                "accuracy {game} games.txt --model {kind}.esm --positions 300"
            ));
            assert!(
                number(&figures["log_loss"]) < 0.66 && number(&figures["move_agreement"]) > 0.05,
                "{game}: {figures}"
            );
        }
        let rounds = sandbox.json(&format!(
            "improve {game} --dir work --rounds 2 --games 300 --depth {depth} --match-games 60"
        ));
        // A Gomoku search with no weights still sees threats, so one round is too few to pass it.
        assert!(rounds["rounds"][1]["kept"] == true, "{game}: {rounds}");
    }
}

#[test]
fn the_starter_archives_and_accuracy_sets_are_built_in() {
    for game in ["gomoku", "amazons", "amazons --size 10"] {
        let sandbox = Sandbox::new();
        assert!(
            number(
                &sandbox.json(&format!("train {game} --epochs 1 --out own.esm"))["validation_error"]
            ) < 0.62,
            "{game}"
        );
        let hand = format!("{}-hand", game.split(' ').next().unwrap());
        let figures = sandbox.json(&format!("accuracy {game} --model own.esm --model {hand}"));
        assert!(
            number(&figures["models"][0]["log_loss"]) < number(&figures["models"][1]["log_loss"]),
            "{game}: {figures}"
        );
    }
}

#[test]
fn rules_sizes_and_models_that_do_not_fit_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.exits(2, "eval gomoku h8 --rule caro", &["caro"]);
    sandbox.exits(2, "eval gomoku h8 --size 21", &["5 to 20"]);
    sandbox.exits(2, "perft amazons 1 --size 9", &["8 or 10"]);
    sandbox.fails(
        "eval amazons d1-d7/g7 --size 10 --model amazons",
        &["is for the game \"amazons\", not amazons-10"],
    );
    sandbox.fails(
        "eval gomoku h8 --model reversi-hand",
        &["is for the game \"reversi\""],
    );
    sandbox.fails("train gomoku --size 20", &["no starter archive"]);
    assert_eq!(
        sandbox.json("eval gomoku t20 --size 20 --rule standard")["to_move"],
        "white"
    );
}

#[test]
fn solve_spells_out_a_forced_win_or_says_that_it_found_none() {
    let sandbox = Sandbox::new();
    let start = "h8 a1 i8 o1 j9 a15 j10 o15";
    let won = &sandbox.json(&format!("solve gomoku {start}"))["results"][0];
    let line: Vec<&str> = won["line"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(Value::as_str)
        .collect();
    let end = sandbox.json(&format!("eval gomoku {start} {}", line.join(" ")));
    assert_eq!(
        [
            &won["score"],
            &end["score"],
            &end["to_move"],
            &end["legal_moves"]
        ],
        [&json!(100), &json!(-100.0), &json!("white"), &json!([])]
    );
    assert!(
        text(
            &sandbox
                .command("solve gomoku h8 i9")
                .output()
                .unwrap()
                .stdout
        )
        .contains("no forced win found")
    );
}

fn answers(command: &mut Command, input: &str) -> Vec<String> {
    text(&feed(command, input.replace('|', "\r\n").as_bytes()).stdout)
        .lines()
        .filter(|line| !line.starts_with("MESSAGE"))
        .map(String::from)
        .collect()
}

#[test]
fn the_gomocup_protocol_is_spoken_under_a_brains_name() {
    let sandbox = Sandbox::new();
    let brain = sandbox.path(&format!("pbrain-mine{}", std::env::consts::EXE_SUFFIX));
    std::fs::hard_link(PROGRAM, &brain)
        .or_else(|_| std::fs::copy(PROGRAM, &brain).map(drop))
        .unwrap();
    let six = "BOARD|3,7,1|4,7,1|5,7,1|7,7,1|8,7,1|0,0,2|1,0,2|2,0,2|3,0,2|19,19,2|DONE";
    let dialogue = [
        ("INFO timeout_turn 20|INFO colour blue|START 20", "OK"),
        (six, "6,7"),
        (&format!("INFO rule 1|{six}"), "4,0"),
        ("TURN 4,0", "ERROR e1 is on an occupied point"),
        ("TURN 20,0", "ERROR u1 is off the 20x20 board"),
        ("TAKEBACK 4,0", "OK"),
        ("restart", "OK"),
        ("INFO rule 4|BEGIN", "10,10"),
        ("RESTART", "OK"),
        (
            "INFO rule 0|INFO max_memory 1000000|BEGIN",
            "ERROR the engine needs 20 MiB of memory",
        ),
        ("INFO max_memory 30000000|BEGIN", "10,10"),
        (
            "BOARD|1,1,3|DONE",
            "ERROR expected x,y,1 or x,y,2, found \"1,1,3\"",
        ),
        (
            "START 21",
            "ERROR gomoku is played on sizes 5 to 20, not 21",
        ),
        ("HELLO", "UNKNOWN command \"HELLO\""),
    ];
    let input: String = dialogue.iter().map(|turn| format!("{}|", turn.0)).collect();
    assert_eq!(
        answers(&mut Command::new(brain), &format!("{input}END|ABOUT|")),
        dialogue.map(|turn| turn.1)
    );
}

#[test]
fn both_games_play_matches_through_their_protocols() {
    for (game, protocol, engine) in [
        ("gomoku --rule standard", "gomocup", "gomocup"),
        ("gomoku", "botzone", "botzone"),
        ("amazons", "botzone-simple", "botzone"),
    ] {
        let outside = format!(
            "'protocol={protocol},cmd=\"{PROGRAM}\" engine {game} --protocol {engine} --depth 2'"
        );
        let result = Sandbox::new().json(&format!(
            "match {game} --engine depth=2 --engine {outside} --time 2000 --games 4"
        ));
        assert!(result["games"] == 4 && result["faults"] == 0, "{result}");
    }
}

#[test]
fn a_book_merges_images_backs_scores_up_and_is_played_from() {
    let sandbox = Sandbox::new();
    // The first two games are images of each other. White is wiped out in the last two, though they are as common.
    sandbox.write(
        "games.txt",
        "f5d6c3d3\nc4e3f6e6f5\ne6f6f5d6\nd3c3b3d2e1d6d7e3f4\nd3c3b3d2e1d6d7e3\n",
    );
    let book = sandbox.json("book reversi games.txt --depth 6 --out a.esb");
    assert!(
        book["positions"] == 12 && sandbox.json("inspect a.esb")["plies"] == 9,
        "{book}"
    );
    assert!(
        number(&book["score"]).abs() < 6.0 && book["line"].as_str().unwrap().len() < 16,
        "{book}"
    );
    let reply = |seed: u32, request: &str| {
        let command = &mut sandbox.command(&format!(
            "engine reversi --protocol botzone --book a.esb --depth 2 --seed {seed}"
        ));
        serde_json::from_str::<Value>(&answers(command, request)[0]).unwrap()
    };
    let openings: Vec<Value> = (0..8)
        .map(|seed| reply(seed, r#"{"requests":[{"x":-1,"y":-1}],"responses":[]}"#))
        .collect();
    assert!(
        openings
            .iter()
            .all(|reply| reply["debug"].as_str().unwrap().contains("nodes 0 "))
    );
    assert!(
        openings
            .iter()
            .any(|reply| reply["response"] != openings[0]["response"])
    );
    let unknown = reply(
        1,
        r#"{"requests":[{"x":5,"y":4},{"x":4,"y":2}],"responses":[{"x":5,"y":3}]}"#,
    );
    assert!(
        !unknown["debug"].as_str().unwrap().contains("nodes 0 "),
        "{unknown}"
    );
    sandbox.fails(
        "engine gomoku --protocol gomocup --book a.esb",
        &["the book is for the game \"reversi\""],
    );

    sandbox.write("games.txt", "c3 d4\nm13 l12 k12\nc13 d12 a1\n");
    assert_eq!(
        sandbox.json("book gomoku games.txt --depth 2 --out b.esb")["positions"],
        3
    );
}

#[test]
fn tune_warns_of_an_opponent_that_wins_or_loses_every_game() {
    let sandbox = Sandbox::new();
    let warnings = |engine: &str, opponent: &str| {
        let command = format!(
            "tune reversi --engine {engine} --opponent {opponent} --param probcut=1:0:2 --games 20"
        );
        sandbox.json(&command)["warnings"].to_string()
    };
    let (weak, strong) = ("model=reversi-hand,depth=1", "model=reversi-tables,depth=5");
    assert!(warnings(weak, strong).contains("choose a weaker opponent"));
    assert!(warnings(strong, weak).contains("choose a stronger opponent"));
    assert!(!warnings(strong, strong).contains("told them apart"));
}

#[test]
fn tune_brings_a_bad_value_back_and_goes_on_after_a_kill() {
    let sandbox = Sandbox::new();
    let command =
        "tune gomoku --engine depth=4 --param breadth=0.1:0.1:3 --games 100 --match-games 40";
    let tuned = sandbox.json(&format!("{command} --out a.esm --report a.html"));
    assert!(
        number(&tuned["values"]["breadth"]) > 0.3 && number(&tuned["match"]["score"]) > 0.6,
        "{tuned}"
    );
    assert_eq!(
        sandbox.json("inspect a.esm")["parameters"]["breadth"],
        tuned["values"]["breadth"]
    );

    let command = "tune reversi --engine model=reversi-tables,depth=4 --param probcut=1:0:3 --games 100 --match-games 2";
    sandbox.kill_midway(
        &format!("{command} --out b.esm --threads 1"),
        "b.esm.games.partial",
        2000,
    );
    sandbox.json(&format!("{command} --out b.esm --resume"));
    sandbox.json(&format!("{command} --out c.esm"));
    assert!(sandbox.read("b.esm") == sandbox.read("c.esm"));
    sandbox.fails(
        "tune gomoku --param colour=1:0:2 --games 2",
        &["unknown search parameter \"colour\""],
    );
    sandbox.fails(
        &format!(
            "tune gomoku --engine 'protocol=botzone,cmd=\"{PROGRAM}\"' --param c=1:0:2 --games 2"
        ),
        &["no {c}"],
    );
}
