//! `eval`, `solve`, `accuracy`, `perft` and `bench`.

use crate::sandbox::*;
use evalsmith_engine::reversi::{Move, Reversi};
use evalsmith_engine::{Game, Line};
use serde_json::json;

#[test]
fn eval_answers_for_boards_passes_and_finished_games() {
    let sandbox = Sandbox::new();
    let roomy = "------X--OOOOXO---XX-XO--OOXO-----OXX----OOX-XO--OO-OXO-----X-X- X";
    for position in [roomy.to_string(), format!("'{roomy}'")] {
        assert_eq!(
            sandbox.json(&format!("eval reversi {position} --time 1"))["legal_moves"]
                .as_array()
                .unwrap()
                .len(),
            34
        );
    }
    let over = sandbox.json(&format!("eval othello {WIPEOUT} --depth 3"));
    assert_eq!(
        [
            &over["score"],
            &over["move"],
            &over["to_move"],
            &over["legal_moves"]
        ],
        [&json!(-64.0), &json!(null), &json!("white"), &json!([])]
    );
    let stuck = Line::replay(
        &Reversi,
        Reversi.start(),
        &Reversi.parse_moves("c4c3e6b4a4a5b2a3").unwrap(),
    )
    .unwrap();
    let pass = sandbox.json(&format!(
        "eval reversi {} --depth 4",
        Reversi.board_text(stuck.end())
    ));
    let reply = sandbox.json("eval reversi c4c3e6b4a4a5b2a3 --depth 4");
    assert_eq!(&pass["move"], &json!("pass"));
    assert_eq!(&reply["to_move"], &json!("white"));
    assert_eq!(number(&pass["score"]), -number(&reply["score"]));
    sandbox.fails("eval reversi f5d6a1", &["move 3 (a1) flips no disc"]);
    sandbox.fails(
        "eval reversi f5 --set probkut=1",
        &["unknown search parameter"],
    );
    sandbox.exits(2, "eval chess f5", &["reversi"]);
    sandbox.exits(2, "perft reversi 3 --size 10", &["size 8"]);
}

#[test]
fn perft_and_bench_repeat() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json("perft reversi 9")["nodes"], 3_005_288);
    assert_eq!(
        sandbox.json("bench --depth 6")["nodes"],
        sandbox.json("bench reversi --depth 6")["nodes"]
    );
}

#[test]
fn a_closed_pipe_is_no_error() {
    let sandbox = Sandbox::new();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = sandbox
        .command("recipe buro")
        .stdout(writer)
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(0));
    assert_eq!(text(&output.stderr), String::new());
}

#[test]
fn accuracy_is_what_its_csv_adds_up_to_and_nothing_at_full_depth() {
    let sandbox = Sandbox::new();
    let mut problems = String::new();
    for line in random_games(4, 12) {
        let position = line
            .positions()
            .iter()
            .find(|position| Reversi.ply(position) == 52)
            .unwrap();
        let score = |played: Move| {
            let next = Reversi.board_text(&Reversi.play(position, played).unwrap());
            format!(
                " {}:{};",
                Reversi.move_text(played),
                -number(&sandbox.json(&format!("solve reversi {next}"))["results"][0]["score"])
            )
        };
        problems += &format!(
            "{};{}\n",
            Reversi.board_text(position),
            Reversi
                .legal_moves(position)
                .into_iter()
                .map(score)
                .collect::<String>()
        );
    }
    sandbox.write("set.obf", problems);
    assert_eq!(sandbox.json("solve reversi set.obf")["disagreements"], 0);
    let figures = sandbox.json(
        "accuracy reversi set.obf --model reversi-hand --engine name=deep,depth=8 --csv rows.csv",
    );
    let errors: Vec<f64> = sandbox.games("rows.csv")[1..]
        .iter()
        .map(|row| row.split(',').nth(4).unwrap().parse().unwrap())
        .collect();
    let mae = errors.iter().map(|error| error.abs()).sum::<f64>() / 12.0;
    let margin = 1.96
        * (errors
            .iter()
            .map(|error| (error.abs() - mae).powi(2))
            .sum::<f64>()
            / 11.0
            / 12.0)
            .sqrt();
    let deep = &figures["models"][1];
    let paired = &deep["less_first"]["mae"];
    assert!(mae > 1.0, "{figures}");
    assert!((number(&figures["mae"]) - mae).abs() < 1e-4, "{figures}");
    assert!((number(&paired["mean"]) + mae).abs() < 1e-4, "{paired}");
    assert!(
        (number(&paired["margin"]) - margin).abs() < 1e-4,
        "{paired}"
    );
    assert_eq!(
        [
            "mae",
            "scaled_mae",
            "discs_lost",
            "best_move_rate",
            "sign_agreement",
            "scale"
        ]
        .map(|key| number(&deep[key])),
        [0., 0., 0., 1., 1., 1.]
    );
}

#[test]
fn the_built_in_reversi_set_covers_the_whole_game() {
    let figures = Sandbox::new().json("accuracy reversi --model reversi-hand");
    let stages = figures["by_stage"].as_array().unwrap().iter();
    let empties: Vec<f64> = stages
        .flat_map(|stage| [0, 1].map(|end| number(&stage["empties"][end])))
        .collect();
    assert!(empties.iter().any(|&own| own <= 3.0), "{empties:?}");
    assert!(empties.iter().any(|&own| own >= 58.0), "{empties:?}");
}

#[test]
fn accuracy_says_when_a_model_is_judged_by_its_own_search() {
    let sandbox = Sandbox::for_training(5);
    let flags =
        "games.txt --empties 30-50 --positions 20 --model reversi-tables --model reversi-hand";
    let own = sandbox.json(&format!(
        "accuracy reversi {flags} --oracle model=reversi-tables,depth=3,probcut=0"
    ));
    assert_eq!(&own["positions"], &json!(20));
    assert_eq!(
        [0, 1].map(|index| own["models"][index]["judged_by_own_search"] == true),
        [true, false]
    );
    // The same search, from outside, over NBoard's protocol.
    let engine = format!(
        "'protocol=nboard,depth=3,cmd=\"{PROGRAM}\" engine reversi --protocol nboard --model reversi-tables --set probcut=0'"
    );
    let outside = sandbox.json(&format!(
        "accuracy reversi {flags} --oracle {engine} --engine {engine}"
    ));
    assert!(
        (number(&outside["mae"]) - number(&own["mae"])).abs() < 0.25,
        "{outside}"
    );
    assert!(number(&outside["models"][2]["mae"]) < 0.01, "{outside}");
    sandbox.fails(
        &format!("accuracy reversi --oracle 'protocol=gtp,cmd=\"{PROGRAM}\"'"),
        &["reports no scores"],
    );
}

#[test]
fn accuracy_says_when_a_file_scores_only_some_of_the_stages() {
    let sandbox = Sandbox::new();
    sandbox.write("game.txt", "f5d6c3 | scores ? ? +2\n");
    let result =
        sandbox.json("accuracy reversi game.txt --file-scores --empties 1-60 --model reversi-hand");
    let warning = result["warnings"][0].as_str().unwrap();
    assert!(
        warning.contains("only positions with 58 empties"),
        "{warning}"
    );
    assert!(warning.contains("--oracle"), "{warning}");
    let searched = sandbox
        .json("accuracy reversi game.txt --model reversi-hand --oracle model=reversi-hand,depth=1");
    assert_eq!(searched["positions"], 4);
    assert_eq!(&searched["warnings"], &serde_json::json!([]));
}

#[test]
fn a_weak_players_own_scores_are_not_the_reference() {
    let sandbox = Sandbox::new();
    for (game, positions) in [("reversi", 100), ("nogo", 30)] {
        sandbox.json(&format!(
            "selfplay {game} --model {game}-hand --depth 1 --games 2 --out {game}.txt"
        ));
        let strong = if game == "reversi" {
            "reversi-net"
        } else {
            game
        };
        let command = format!(
            "accuracy {game} {game}.txt --model {game}-hand --model {strong} --positions {positions}"
        );
        let figures = sandbox.json(&command);
        let reference = figures["reference"].as_str().unwrap();
        assert!(reference.contains("in place of the file's"), "{reference}");
        let [hand, strong] = [0, 1].map(|index| number(&figures["models"][index]["mae"]));
        assert!(strong < hand, "{figures}");
        let kept = sandbox.json(&format!("{command} --file-scores"));
        assert!(
            kept["reference"]
                .as_str()
                .unwrap()
                .starts_with("the scores in the file")
        );
    }
}

#[test]
fn deeper_searches_in_a_file_are_the_reference() {
    let sandbox = Sandbox::for_training(3);
    sandbox.json("label reversi games.txt --depth 14 --empties 30-45 --out deep.txt");
    let figures = sandbox.json("accuracy reversi deep.txt");
    assert!(
        figures["reference"]
            .as_str()
            .unwrap()
            .starts_with("the scores in the file"),
        "{figures}"
    );
}

#[test]
fn accuracy_reads_its_own_csv_back_and_names_no_folder_in_it() {
    let sandbox = Sandbox::new();
    for game in ["reversi", "gomoku", "amazons", "nogo", "ataxx"] {
        let first = sandbox.json(&format!(
            "accuracy {game} --model {game}-hand --positions 60 --csv {game}.csv"
        ));
        let again = sandbox.json(&format!(
            "accuracy {game} {game}.csv --model {game}-hand --strict"
        ));
        assert_eq!(again["by_stage"], first["by_stage"], "{game}");
    }
    sandbox.write(
        "secret/a.esm",
        include_bytes!("../../../../models/weights/nogo-hand.esm"),
    );
    sandbox.json("accuracy nogo --model secret/a.esm --positions 5 --csv a.csv --report a.html");
    for name in ["a.csv", "a.html"] {
        let written = text(&sandbox.read(name));
        assert!(written.contains("a.esm"), "{name}");
        // A command or a link needs the way to the model.
        let rest = written
            .replace("--model secret", "")
            .replace("model=secret", "");
        assert!(!rest.contains("secret"), "{name}");
    }
}
