//! Files that could pass for something that they are not, and files that say more than their moves.

use crate::harness::*;
use evalsmith_data::{Input, LabelKind};
use evalsmith_engine::gomoku::{Gomoku, Rule};
use evalsmith_engine::nogo::NoGo;
use evalsmith_engine::reversi::Reversi;
use evalsmith_engine::{Game, Scale};
use std::path::Path;

fn case(name: &str) -> String {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/misreads");
    std::fs::read_to_string(folder.join(name)).unwrap()
}

fn in_format(format: &str, contents: &str) -> Input {
    let mut input = text(contents);
    input.format = Some(format.to_string());
    input
}

fn folder(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, contents) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, contents).unwrap();
    }
    folder
}

/// A board after 20 moves for each score, under a header.
fn table<G: Game>(game: &G, column: &str, scores: &[f32]) -> String {
    let lines = random_games(game, 1, 3 * scores.len() as u64);
    let boards = lines.iter().filter_map(|line| line.positions().get(20));
    let rows = boards
        .zip(scores)
        .map(|(board, score)| format!("{},{score}\n", game.board_text(board)));
    format!("board,{column}\n{}", rows.collect::<String>())
}

fn renju() -> Gomoku {
    Gomoku::new(15, Rule::Renju).unwrap()
}

#[test]
fn chances_are_refused_in_every_layout_and_game() {
    let results = [0.0, 1.0, 1.0, 0.0, 1.0, 0.0, 0.0, 1.0];
    for (contents, format) in [
        (case("chances-not-discs.txt"), "--format chances"),
        (
            table(&Reversi, "label", &[0.2, 0.9, 0.5]),
            "--format chances",
        ),
        (table(&Reversi, "score", &results), "--format chances"),
        (
            table(&Reversi, "value", &[-0.2, 0.9, 0.5]),
            "--format signed-chances",
        ),
    ] {
        let error = refusal(&Reversi, &text(&contents));
        assert!(error.contains(format), "{error}");
    }
    let error = refusal(&NoGo, &text(table(&NoGo, "value", &[0.2, 0.9, 0.5])));
    assert!(error.contains("from 0 to 1"), "{error}");
}

#[test]
fn small_scores_are_read_in_order_if_a_later_one_is_no_chance() {
    let scores = [0.2, 0.9, 0.5, 0.1, -6.0, 0.5];
    assert_eq!(
        reading(&Reversi, &text(table(&Reversi, "score", &scores))).scores(),
        scores
    );
    assert_eq!(
        reading(&Reversi, &text(table(&Reversi, "score", &[0.0; 9]))).scores(),
        [0.0; 9]
    );
    assert_eq!(
        reading(&Reversi, &text("f5d6c3 | scores 0.1 0.2 0.3")).scores(),
        [0.1, 0.2, 0.3]
    );
}

#[test]
fn a_format_says_how_to_read_chances() {
    let chances = [0.5, 0.731_058_6, 0.119_202_92];
    let rounded = |scores: Vec<f32>| Vec::from_iter(scores.iter().map(|score| score.round()));
    let discs = table(&Reversi, "score", &chances);
    assert_eq!(
        reading(&Reversi, &in_format("csv", &discs)).scores(),
        chances
    );
    assert_eq!(
        rounded(reading(&Reversi, &in_format("chances", &discs)).scores()),
        [0.0, 4.0, -8.0]
    );
    let logit = Scale::POINTS_PER_LOGIT;
    let signed = chances.map(|chance| 2.0 * chance - 1.0);
    for input in [
        in_format("chances", &table(&NoGo, "value", &chances)),
        in_format("chances", &table(&NoGo, "label", &chances)),
        in_format("signed-chances", &table(&NoGo, "value", &signed)),
    ] {
        assert_eq!(
            rounded(reading(&NoGo, &input).scores()),
            [0.0, logit, -2.0 * logit]
        );
    }
}

#[test]
fn a_league_counts_for_more_than_a_folder() {
    let game = case("league-in-last-line.psq");
    let folder = folder(&[("freestyle/a.psq", &game)]);
    for input in [text(&game), Input::new(folder.path())] {
        assert_eq!(variants(&input), ["gomoku-standard"]);
        let found = reading(&standard(), &input);
        assert_eq!(found.counts(), [1, 12, 0]);
        assert_eq!(found.wins(), [0, 1, 0]);
        assert!(refusal(&gomoku(), &input).contains("--rule standard"));
    }
    let joined = game.clone() + &game.replace("Standard1", "Renju");
    assert_eq!(reading(&standard(), &text(joined)).counts(), [1, 12, 1]);
}

#[test]
fn a_league_is_found_after_a_full_board() {
    let moves: String = (0..225)
        .map(|point| format!("{},{},1234\n", point % 15 + 1, point / 15 + 1))
        .collect();
    let game = format!("Piskvorky 15x15, 11:11, 0\n{moves}A.zip\nB.zip\n-1\n0,Standard2\n");
    assert_eq!(variants(&text(game)), ["gomoku-standard"]);
}

#[test]
fn renjunets_category_decides_the_rule() {
    let database = case("renjunet-rule-named-free.rif");
    let cities = "<city id=\"1\" name=\"Somewhere\"/>\n".repeat(500);
    let with_cities = database.replace(
        "<rules>",
        &format!("<countries></countries>\n{cities}<rules>"),
    );
    for input in [text(&database), text(with_cities)] {
        assert_eq!(variants(&input), ["gomoku-renju"]);
        let found = reading(&renju(), &input);
        assert_eq!(found.counts(), [3, 27, 0]);
        assert_eq!(found.wins(), [2, 1, 0]);
    }
    let gomoku = database.replace("category=\"1\"", "category=\"2\"");
    assert_eq!(variants(&text(gomoku)), ["gomoku-standard"]);
}

#[test]
fn a_list_of_results_holds_no_games() {
    let results = case("results-only.pgn");
    for results in [
        results.clone(),
        results.replace("d4 d5", "e4 e5"),
        results.replace("1. d4 d5 ", ""),
    ] {
        assert!(refusal(&gomoku(), &text(&results)).contains("rating program"));
        let game = case("league-in-last-line.psq");
        let folder = folder(&[("a.psq", &game), ("result.pgn", &results)]);
        let input = Input::new(folder.path());
        assert_eq!(variants(&input), ["gomoku-standard"]);
        assert_eq!(reading(&standard(), &input).counts(), [1, 12, 0]);
    }
}

#[test]
fn a_resigned_game_has_a_result_and_one_lost_on_time_has_none() {
    let games = case("nogo-resigned.sgf");
    let found = reading(&NoGo, &text(&games));
    assert_eq!(found.counts(), [4, 288, 0]);
    assert_eq!(found.results(), [-100, 100, -100, 100]);
    for cause in ["+T]", "+Time]", "+F]", "+1]"] {
        assert_eq!(
            reading(&NoGo, &text(games.replace("+R]", cause))).wins(),
            [0; 3],
            "{cause}"
        );
    }
    let renjunet = |info: &str| {
        case("renjunet-rule-named-free.rif")
            .replace(" k8 a1 l8</move>", &format!("</move><info>{info}</info>"))
    };
    assert_eq!(reading(&renju(), &text(renjunet(""))).wins(), [2, 1, 0]);
    assert_eq!(
        reading(&renju(), &text(renjunet("White lost on time"))).wins(),
        [1, 1, 0]
    );
    for game in [
        "(;GM[4]SZ[15];B[hh];W[ii];B[resign])",
        "(;GM[4]SZ[15]RE[W+Resign];B[hh];W[ii];B[jj])",
        "[Event \"a\"]\n[Termination \"Black resigned\"]\n1. h8 i9 2. j10 1-0",
        "[Event \"a\"]\n[Termination \"White won by resignation\"]\n1. h8 i9 2. j10 0-1",
    ] {
        assert_eq!(reading(&gomoku(), &text(game)).results(), [-100], "{game}");
    }
    let no_margin = reading(&Reversi, &text("(;GM[2]SZ[8]RE[B+R];B[fe];W[df])"));
    assert_eq!(no_margin.wins(), [0; 3]);
}

#[test]
fn ntests_boards_have_b_to_move() {
    let boards = case("bw-score.txt");
    let found = reading(&Reversi, &text(&boards));
    assert_eq!(found.scores(), [-18.0, 24.0, -2.0, 14.0]);
    let usual = boards.replace('b', "X").replace('w', "O").replace('.', "-");
    assert_eq!(found.lines(), reading(&Reversi, &text(usual)).lines());
    assert_eq!(variants(&text(boards)), ["reversi"]);
}

#[test]
fn offsets_beyond_the_usual_board_are_for_the_large_one() {
    let input = text(case("offsets-20.txt"));
    assert_eq!(variants(&input), ["gomoku-20"]);
    let large = Gomoku::new(20, Rule::Freestyle).unwrap();
    assert_eq!(reading(&large, &input).counts(), [2, 7, 0]);
    assert!(refusal(&gomoku(), &input).contains("--size 20"));
}

#[test]
fn egaroucids_saved_game_is_replayed() {
    let game = case("egaroucid-saved.json");
    let json: serde_json::Value = serde_json::from_str(&game).unwrap();
    for input in [text(&game), text(format!("{json:#}"))] {
        assert_eq!(variants(&input), ["reversi"]);
        let found = reading(&Reversi, &input);
        assert_eq!(found.counts(), [1, 60, 0]);
        assert_eq!(found.results(), [0]);
        assert_eq!(*found.records[0].line.start(), Reversi.start());
        assert_eq!(found.records[0].players, ["one", "two"]);
    }
    assert!(
        refusal(&Reversi, &text(game.replace("\"30\":", "\"x\":"))).contains("move 26 is missing")
    );
}

#[test]
fn an_edax_book_that_ends_in_its_header_is_refused() {
    let error = refusal(
        &Reversi,
        &text(b"XADEKOOB\x04\x04\xe8\x07\x01\x02\x03\x04\x05\x00"),
    );
    assert!(error.contains("the book's header"), "{error}");
}

#[test]
fn a_tables_reference_may_be_exact() {
    let contents =
        format!("position,reference,score:a,exact\n{START} X,2,5,true\n{START} O,0.5,5,false\n");
    let found = reading(&Reversi, &text(contents));
    assert_eq!(found.scores(), [2.0, 0.5]);
    let kinds = found
        .records
        .iter()
        .map(|record| record.label(0).unwrap().kind);
    assert_eq!(Vec::from_iter(kinds), [LabelKind::Exact, LabelKind::Search]);
}

#[test]
fn kept_copies_are_read_only_by_name_and_other_numbered_files_always() {
    let own = [
        "games.txt",
        "part.001",
        "part",
        "round.1",
        "round.2",
        "year",
        "year.2024",
    ];
    let copies = ["games.txt.1", "games.txt.12"];
    let files: Vec<_> = own
        .iter()
        .chain(&copies)
        .map(|name| (*name, WIPEOUT))
        .collect();
    let folder = folder(&files);
    let found = reading(&Reversi, &Input::new(folder.path()));
    assert_eq!(found.records.len(), own.len());
    assert!(
        found.warnings.contains("games.txt.1 and 1 more"),
        "{}",
        found.warnings
    );
    let named = Input::new(folder.path().join("games.txt.12"));
    assert_eq!(reading(&Reversi, &named).counts(), [1, 9, 0]);
}

#[test]
fn a_kept_copy_has_the_format_of_its_original() {
    // With a repeated point, only the extension tells what this is.
    let folder = folder(&[("a.psq.1", "8,8\n9,9\n9,9\n")]);
    let found = reading(&gomoku(), &Input::new(folder.path().join("a.psq.1")));
    assert_eq!(found.summary.formats, ["psq"]);
}
