//! Small files as people and other programs write them. Their counts come from an independent replay.

use crate::harness::*;
use evalsmith_data::{Input, LabelKind, Wanted, survey};
use evalsmith_engine::reversi::Reversi;
use evalsmith_engine::{Color, Game};
use std::path::Path;

fn case(name: &str) -> Input {
    Input::new(
        Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("tests/cases")
            .join(name),
    )
}

#[test]
fn each_case_is_known_for_its_game() {
    let cases = [
        (
            "reversi",
            "headless-first-rows-lost.csv hash-in-a-name.csv space-in-tags.pgn two-dates.pgn quest.json",
        ),
        (
            "reversi",
            "board-then-moves.txt padded-92.wtb moves-then-score.txt named-openings.txt board-score.csv",
        ),
        (
            "gomoku",
            "samples-pos-move-result.csv gomoku-boards.txt botzone-bare-log.json gomoku-gm1.sgf",
        ),
        ("gomoku", "championship-c5.txt"),
        (
            "gomoku-standard",
            "rule-standard.sgf rule-standard-overline.sgf playok-gomoku.pgn renjunet.rif",
        ),
        ("amazons-10", "littlegolem-amazons.sgf"),
    ];
    for (variant, names) in cases {
        names
            .split(' ')
            .for_each(|name| assert_eq!(variants(&case(name)), [variant], "{name}"));
    }
}

#[test]
fn tables_lose_no_row() {
    let headless = case("headless-first-rows-lost.csv");
    assert_eq!(reading(&Reversi, &headless).counts(), [3, 123, 1]);
    assert!(
        try_reading(&Reversi, &headless, true)
            .unwrap_err()
            .contains("lost.csv:1: move 11")
    );
    assert_eq!(
        reading(&Reversi, &case("hash-in-a-name.csv")).counts(),
        [6, 360, 0]
    );
}

#[test]
fn samples_are_positions_with_their_results() {
    let found = reading(&gomoku(), &case("samples-pos-move-result.csv"));
    assert_eq!(
        found.scores(),
        [100.0, -100.0, 100.0, -100.0, 100.0, -100.0, 100.0]
    );
    for (record, ply) in found.records.iter().zip(2..) {
        assert_eq!(gomoku().ply(record.line.start()), ply);
        assert_eq!(record.label(0).unwrap().kind, LabelKind::Result);
    }
    assert!(
        found.records[1..]
            .iter()
            .all(|record| record.group == found.records[1].group)
    );
}

#[test]
fn a_files_own_rule_is_obeyed() {
    for (name, moves, wins) in [
        ("rule-standard.sgf", 9, [1, 0, 0]),
        ("rule-standard-overline.sgf", 14, [0, 1, 0]),
        ("playok-gomoku.pgn", 19, [1, 1, 0]),
        ("renjunet.rif", 19, [1, 1, 0]),
    ] {
        let found = reading(&standard(), &case(name));
        assert_eq!(found.counts(), [wins[0] + wins[1], moves, 0], "{name}");
        assert_eq!(found.wins(), wins, "{name}");
        assert!(
            refusal(&gomoku(), &case(name)).contains("--rule standard"),
            "{name}"
        );
        let wanted = Wanted {
            game: Some("gomoku".to_string()),
            ..Wanted::default()
        };
        assert_eq!(
            survey(&case(name), &wanted).unwrap(),
            ["gomoku-standard"],
            "{name}"
        );
    }
}

#[test]
fn typed_and_edax_pgn_are_reversi() {
    assert_eq!(
        reading(&Reversi, &case("space-in-tags.pgn")).counts(),
        [6, 360, 0]
    );
    assert!(refusal(&gomoku(), &case("space-in-tags.pgn")).contains("games of `reversi`"));
    let found = reading(&Reversi, &case("two-dates.pgn"));
    assert_eq!(found.counts(), [3, 180, 0]);
    assert_eq!(found.wins(), [1, 2, 0]);
}

#[test]
fn reversi_games_give_their_results() {
    for (name, moves, results) in [
        ("board-then-moves.txt", 39, &[-18][..]),
        ("padded-92.wtb", 69, &[-18, 64]),
        ("moves-then-score.txt", 180, &[-18, -8, 12]),
        ("quest.json", 60, &[-18]),
    ] {
        let found = reading(&Reversi, &case(name));
        assert_eq!(found.counts(), [results.len(), moves, 0], "{name}");
        assert_eq!(found.results(), results.to_vec(), "{name}");
        // Edax's theoretical score is only the result again.
        assert!(found.scores().is_empty(), "{name}");
    }
}

#[test]
fn openings_and_boards_are_positions() {
    assert_eq!(
        try_reading(&Reversi, &case("named-openings.txt"), true)
            .unwrap()
            .counts(),
        [3, 7, 0]
    );
    let found = reading(&Reversi, &case("board-score.csv"));
    assert_eq!(found.scores(), [8.0, 2.0, 2.0]);
    assert!(
        found
            .records
            .iter()
            .all(|record| Reversi.to_move(record.line.start()) == Color::White)
    );
    let board = *reading(&gomoku(), &case("gomoku-boards.txt")).records[0]
        .line
        .end();
    assert_eq!(gomoku().parse_position("h8 a1 i8 o1 j8 a15"), Ok(board));
}

#[test]
fn games_that_do_not_name_themselves_are_read_as_the_user_says() {
    for (name, games, moves) in [
        ("botzone-bare-log.json", 1, 9),
        ("gomoku-gm1.sgf", 2, 19),
        ("championship-c5.txt", 2, 19),
    ] {
        let found = reading(&gomoku(), &case(name));
        assert_eq!(found.counts(), [games, moves, 0], "{name}");
        assert_eq!(found.wins(), [1, games - 1, 0], "{name}");
    }
    let found = reading(&amazons(10), &case("littlegolem-amazons.sgf"));
    assert_eq!(found.counts(), [1, 74, 0]);
    assert_eq!(found.wins(), [1, 0, 0]);
    assert!(refusal(&amazons(8), &case("littlegolem-amazons.sgf")).contains("--size 10"));
}

#[test]
fn rows_that_count_from_the_bottom_are_turned_over() {
    let line = &reading(&gomoku(), &case("championship-c5.txt")).records[0].line;
    assert_eq!(
        gomoku().moves_text(line.moves()),
        "h8 h7 i8 i7 j8 j7 k8 a15 l8"
    );
    assert_eq!(
        &reading(&standard(), &case("renjunet.rif")).records[0]
            .line
            .moves(),
        &line.moves()
    );
}
