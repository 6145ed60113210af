//! What the commands make of each format. The formats themselves are tested in the data crate.

use crate::sandbox::*;
use serde_json::json;
use std::path::Path;

/// With the small files of the data crate and of the trainer, in `cases/` and `tables/`.
fn with_cases() -> Sandbox {
    let sandbox = Sandbox::new();
    for (name, folder) in [
        ("cases", "../../data/tests/cases"),
        ("tables", "../../trainer/tests/tables"),
    ] {
        for entry in std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder))
            .unwrap()
            .map(Result::unwrap)
        {
            sandbox.write(
                &format!("{name}/{}", entry.file_name().display()),
                std::fs::read(entry.path()).unwrap(),
            );
        }
    }
    sandbox
}

#[test]
fn files_of_another_game_size_or_rule_are_named() {
    let sandbox = Sandbox::new();
    sandbox.write("mixed/Standard1/1.psq", "8,8\n9,9\n");
    sandbox.write("mixed/20.psq", "Piskvorky 20x20, 11:11, 0\n18,8,0\n");
    sandbox.write("mixed/games.txt", WIPEOUT);
    sandbox.write("renju/1.psq", "8,8\n9,9\n");
    assert_eq!(
        sandbox.json("inspect mixed")["variants"],
        json!(["gomoku-20", "gomoku-standard", "reversi"])
    );
    assert_eq!(
        sandbox.json("import reversi mixed --out a.esd")["inputs"][0]["other_files"],
        2
    );
    sandbox.fails(
        "import gomoku mixed/Standard1 --out b.esd",
        &["--rule standard"],
    );
    sandbox.fails("import gomoku mixed/20.psq --out b.esd", &["--size 20"]);
    sandbox.fails("import gomoku renju --out b.esd", &["--rule renju"]);
    assert_eq!(
        sandbox.json("inspect renju")["variants"],
        json!(["gomoku-renju"])
    );
    sandbox.fails(
        "train gomoku a.esd",
        &["the dataset is for the game \"reversi\""],
    );
}

#[test]
fn a_mixed_folder_counts_each_file_once() {
    let sandbox = with_cases();
    let (counts, warnings) = sandbox.run("inspect cases");
    assert_eq!(
        counts["variants"],
        json!(["amazons-10", "gomoku", "gomoku-standard", "reversi"])
    );
    assert_eq!(
        ["games", "rejected", "other_files"].map(|key| number(&counts[key])),
        [51., 1., 0.],
        "{warnings}"
    );
    let named = sandbox.json("inspect cases/playok-gomoku.pgn --game gomoku");
    assert_eq!(&named["variants"], &json!(["gomoku-standard"]));
    assert_eq!(&named["moves"], &json!(19));
    assert_eq!(
        sandbox.json("inspect cases/littlegolem-amazons.sgf --game amazons --size 10")["moves"],
        74
    );
    sandbox.fails(
        "inspect cases/rule-standard.sgf --rule freestyle",
        &["--rule standard"],
    );
}

#[test]
fn positions_reach_the_commands_that_take_them() {
    let sandbox = with_cases();
    let solved = sandbox
        .json("solve gomoku cases/gomoku-boards.txt")
        .to_string();
    assert!(
        solved.contains("\"g8\"") || solved.contains("\"k8\""),
        "{solved}"
    );
    let engines = "--engine model=reversi-hand --engine model=reversi-hand --depth 1";
    assert_eq!(
        sandbox.json(&format!(
            "match reversi {engines} --games 6 --openings cases/named-openings.txt"
        ))["games"],
        6
    );
    assert_eq!(
        sandbox.json("import gomoku cases/samples-pos-move-result.csv --out a.esd")["positions"],
        7
    );
    sandbox.fails(
        "import reversi cases/named-openings.txt --out b.esd",
        &["none of the 3 records gives a position"],
    );
    assert!(!sandbox.path("b.esd").exists());
}

#[test]
fn an_exported_table_is_read_back_whole() {
    let sandbox = Sandbox::for_training(60);
    sandbox.json("selfplay amazons --model amazons-hand --depth 1 --games 2 --out amazons.txt");
    for (game, games) in [("reversi", "games.txt"), ("amazons", "amazons.txt")] {
        sandbox.json(&format!(
            "import {game} {games} --validation 0.5 --out a.esd"
        ));
        sandbox.json("export a.esd --format csv --out a.csv");
        sandbox.json(&format!("import {game} a.csv --strict --out b.esd"));
        sandbox.json("export b.esd --format csv --out b.csv");
        let [first, second] = ["a.csv", "b.csv"].map(|name| text(&sandbox.read(name)));
        assert!(
            second
                .lines()
                .all(|row| first.lines().any(|own| own == row)),
            "{game}"
        );
        assert!(
            10 * second.lines().count() > 9 * first.lines().count(),
            "{game}"
        );
        assert!(first.lines().all(|row| !row.starts_with('-')), "{game}");
    }
    sandbox.json("import reversi games.txt --out a.esd");
    sandbox.json("export a.esd --format csv --out a.csv");
    assert!(
        number(
            &sandbox.json("train reversi a.csv --recipe small.toml --epochs 1 --out a.esm")["positions"]
        ) > 2000.0
    );
}

#[test]
fn fit_keeps_names_as_text_and_takes_an_encoding() {
    let sandbox = with_cases();
    sandbox.json("fit tables/formula.csv --out w.csv");
    assert!(
        text(&sandbox.read("w.csv")).starts_with("stage,'=1+1,'@SUM(A1),a*/b\\,\"x\ny\",'+/-\n0,")
    );
    sandbox.write("gbk.csv", b"label,\xbd\xc7\n2,1\n4,2\n6,3\n");
    sandbox.fails("fit gbk.csv", &["--encoding"]);
    assert!(
        (number(&sandbox.json("fit gbk.csv --encoding gbk")["weights"][0]["角"]) - 2.0).abs()
            < 0.01
    );
    sandbox.exits(2, "inspect cases --encoding klingon", &["unknown encoding"]);
}
