//! Readers and containers.

use crate::sandbox::*;
use evalsmith_engine::reversi::{Move, Reversi};
use evalsmith_engine::{Color, Game, Line};
use serde_json::json;
use std::io::{Cursor, Write};

const BOARD: &str = "---------------------------OX------XO---------------------------";

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        writer
            .start_file(*name, zip::write::SimpleFileOptions::default())
            .unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

fn logistello(line: &Line<Reversi>) -> String {
    let sign = |position| {
        if Reversi.to_move(position) == Color::Black {
            '+'
        } else {
            '-'
        }
    };
    let placed = line
        .positions()
        .iter()
        .zip(line.moves())
        .filter(|(_, played)| **played != Move::Pass);
    let moves: String = placed
        .map(|(position, &played)| format!("{}{}", sign(position), Reversi.move_text(played)))
        .collect();
    let [black, white] =
        [Color::Black, Color::White].map(|color| line.end().discs(color).count_ones() as i32);
    format!("{moves}: {:+03} 10\n", black - white)
}

#[test]
fn bad_records_are_skipped_counted_and_placed() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.txt",
        format!(
            "d3d4d5\n\nf5d6a1\n{WIPEOUT}\nc4c3e6b4a4a5b2a3f4\n{}\n",
            "f5".repeat(3_000_000)
        ),
    );
    let (counts, warnings) = sandbox.run("inspect a.txt");
    assert_eq!(
        [
            "games",
            "rejected",
            "unfinished",
            "moves",
            "black_wins",
            "games_with_pass"
        ]
        .map(|key| number(&counts[key])),
        [2., 3., 1., 18., 1., 1.]
    );
    assert_eq!(counts["mean_score"], 64.0);
    for warning in [
        "a.txt:1: move 2 (d4) is on an occupied",
        "a.txt:3: move 3 (a1) flips no disc",
        "a.txt:6: the line is longer",
    ] {
        assert!(warnings.contains(warning), "{warnings}");
    }
    sandbox.fails(
        "inspect a.txt --strict --keep-going",
        &["a.txt:1: move 2 (d4)"],
    );
}

#[test]
fn every_container_and_spelling_gives_the_same_games() {
    let (sandbox, games) = (Sandbox::new(), random_games(2, 300));
    let plain = transcripts(&games);
    let (first, second) = plain.as_bytes().split_at(transcripts(&games[..100]).len());
    sandbox.write("plain", &plain);
    let mut expected = sandbox.json("inspect plain");
    assert_eq!(expected["distinct"], 300);
    sandbox.write("folder/a/1.txt", first);
    sandbox.write("folder/2.gz", gzip(second));
    sandbox.write(
        "folder/README.md",
        "Games, such as\nf5d6\nmade at random.\n",
    );
    let forms = [
        [gzip(first), gzip(second)].concat(),
        zip(&[
            ("b/2.gz", &gzip(second)),
            ("1.zip", &zip(&[("1", first)])),
            ("__MACOSX/._1", b"\0\x05"),
            ("players", b"Ann\nBo\n"),
        ]),
        format!(
            "\u{feff}# games\r\n{}",
            plain.to_uppercase().replace('\n', "\r\n")
        )
        .into_bytes(),
        plain.trim().replace('\n', "\r").into_bytes(),
        format!("\u{feff}{plain}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect(),
    ];
    for (index, form) in forms.iter().enumerate() {
        sandbox.write("form", form);
        // The zip has a list of players, and the folder a README.
        expected["other_files"] = json!(u8::from(index == 1));
        assert_eq!(sandbox.json("inspect form"), expected, "form {index}");
        assert_eq!(
            text(&feed(&mut sandbox.command("inspect - --json"), form).stdout).trim(),
            expected.to_string(),
            "form {index}"
        );
    }
    assert_eq!(sandbox.json("inspect pla*"), expected);
    let mut with_readme = expected.clone();
    with_readme["other_files"] = json!(1);
    assert_eq!(sandbox.json("inspect folder"), with_readme);
    sandbox.write("book", games.iter().map(logistello).collect::<String>());
    expected["formats"] = json!(["logistello"]);
    assert_eq!(sandbox.json("inspect book"), expected);
}

#[test]
fn a_bad_file_fails_the_command_and_leaves_the_old_model() {
    let sandbox = Sandbox::for_training(2000);
    let (packed, zipped) = (
        gzip(&sandbox.read("games.txt")),
        zip(&[("games", &sandbox.read("games.txt"))]),
    );
    sandbox.write("reversi.esm", "old");
    for (name, bytes, cause) in [
        ("half.gz", &packed[..packed.len() / 2], "cut off"),
        ("short.gz", &packed[..packed.len() - 1], "cut off"),
        ("half.zip", &zipped[..zipped.len() / 2], "cut off"),
        ("empty.txt", b"", "empty"),
        ("page.html", b"<html>Not found</html>", "no known format"),
        ("illegal.txt", b"f5d6a1\n", "none of its records is usable"),
        (
            "later.txt",
            b"# evalsmith games 2 reversi\nf5\n",
            "version 2",
        ),
    ] {
        sandbox.write(name, bytes);
        sandbox.fails(
            &format!("train reversi games.txt {name} --recipe small.toml"),
            &[name, cause],
        );
        sandbox.fails(
            &format!("import reversi {name} --out reversi.esm"),
            &[name, cause],
        );
    }
    assert_eq!(sandbox.read("reversi.esm"), b"old");
    let salvaged = sandbox.json("inspect half.gz --keep-going");
    assert!(
        (500.0..1500.0).contains(&number(&salvaged["games"]))
            && salvaged["unfinished"] == 0
            && salvaged["rejected"] == 0,
        "{salvaged}"
    );
}

#[test]
fn lines_that_contradict_themselves_are_rejected() {
    let sandbox = Sandbox::new();
    let game = "+d3-c3+b3-d2+e1-d6+d7-e3+f4";
    for (good, bad, cause) in [
        (
            format!("{game}: +13 10"),
            format!("{game}: +11 10"),
            "score is +11",
        ),
        (
            format!("{game}: +13 10"),
            "+d3+c3: +00 10".to_string(),
            "White's turn",
        ),
        (
            format!("{BOARD} -2"),
            format!("{BOARD} 65"),
            "from -64 to 64",
        ),
        (
            format!("{BOARD} -2"),
            format!("{} 2", &BOARD[1..]),
            "63 squares",
        ),
        (
            format!("{BOARD} X; F5:+0; --:-127;"),
            format!("{BOARD} O; F5:+0;"),
            "f5 flips no disc",
        ),
        (
            format!("{BOARD} X; F5:+0;"),
            format!("{BOARD} X; F5:NaN;"),
            "from -64 to 64",
        ),
        (
            "f5 | scores 1 =2".to_string(),
            "f5 | scores 1 2 3".to_string(),
            "3 scores for 2 positions",
        ),
    ] {
        sandbox.write("lines", format!("{good}\n{bad}\n"));
        let (counts, warnings) = sandbox.run("inspect lines");
        assert!(
            counts["games"] == 1
                && counts["rejected"] == 1
                && warnings.contains("lines:2: ")
                && warnings.contains(cause),
            "{warnings}"
        );
    }
}

#[test]
fn images_of_a_game_count_once() {
    let sandbox = Sandbox::new();
    let moves = Reversi.parse_moves(WIPEOUT).unwrap();
    let image = |symmetry| {
        Reversi.moves_text(
            &moves
                .iter()
                .map(|&played| Reversi.transform_move(played, symmetry))
                .collect::<Vec<_>>(),
        ) + "\n"
    };
    sandbox.write("images", [0, 3, 4, 7].map(image).concat());
    assert_eq!(sandbox.json("inspect images")["distinct_as_written"], 4);
    let counts = sandbox.json("import reversi images --out images.esd");
    assert_eq!(
        ["games", "distinct", "positions"].map(|key| number(&counts[key])),
        [4., 1., 9.]
    );
}

#[test]
fn known_archives_are_trusted_after_their_random_openings() {
    let sandbox = Sandbox::new();
    for (path, flags, trusted) in [
        ("0000_egaroucid_6_3_0_lv11/0000000.txt", "", 19),
        ("0000_egaroucid_6_3_0_lv11/0000000.txt", "--trust-from 4", 4),
        ("Egaroucid_Train_Data_v0002_0/33/0000000.txt", "", 33),
        ("mine/33/0000000.txt", "", 0),
    ] {
        sandbox.write(path, transcripts(&random_games(3, 1)));
        assert_eq!(
            sandbox.json(&format!("inspect {path} {flags}"))["trusted_from"],
            json!([trusted, trusted]),
            "{path}"
        );
    }
}
