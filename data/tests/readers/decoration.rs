//! What stands around a record, and what must not pass for that.

use crate::harness::*;
use evalsmith_data::{Input, LabelKind};
use evalsmith_engine::reversi::Reversi;
use evalsmith_engine::{Color, Game};

#[test]
fn a_result_name_or_comment_may_follow_any_list() {
    let finished = [
        "+64",
        "64",
        "13-0",
        "64 - 0",
        "(64-0)",
        "B+64",
        "1-0",
        ", 64, Ann",
        "Bo",
        "| Ann",
        "; 1523",
        "// a1",
    ];
    for trailer in finished {
        assert_eq!(
            reading(&Reversi, &text(format!("{WIPEOUT} {trailer}"))).counts(),
            [1, 9, 0],
            "{trailer}"
        );
    }
    for trailer in [
        "Parallel",
        "X-square opening",
        "\tTiger f4",
        "(no e3)",
        "虎",
        "- Cow",
        "= Rose",
        "+2",
        "*",
        "{even}",
    ] {
        assert_eq!(
            reading(&Reversi, &text(format!("f5d6c3 {trailer}"))).counts(),
            [1, 3, 0],
            "{trailer}"
        );
    }
}

#[test]
fn damage_does_not_pass_for_a_remark() {
    let wrong_scores = ["-64", "+12", "40-24"].map(|score| format!("{WIPEOUT} {score}"));
    let damaged = [
        "f5 d6 zz",
        "f5 d6 c",
        "f5 d6 c9",
        "f5 d6 oops d3",
        "f5 d6 ?? d3 c4",
        "zzd6c3",
        "f5 | scroes 1 2",
    ];
    for line in wrong_scores.iter().map(String::as_str).chain(damaged) {
        assert_eq!(
            reading(&Reversi, &text(format!("{line}\n{WIPEOUT}\n"))).counts(),
            [1, 9, 1],
            "{line}"
        );
    }
    for line in ["h8 -- i9", "h8 pass i9", "h8 ... i9"] {
        assert_eq!(
            reading(&gomoku(), &text(format!("h8 i9\n{line}\n"))).counts(),
            [1, 2, 1],
            "{line}"
        );
    }
}

#[test]
fn lines_between_records_are_counted_unless_they_are_headings() {
    for (before, after) in [
        ("(;GM[2];B[f5])", "(;GM[2];B[d3])"),
        ("[Event \"a\"]\n1. f5 *", "[Event \"b\"]\n1. d3 *"),
        (
            "{\"position\":{\"moves\":[{\"m\":\"f5\"}]}}",
            "{\"position\":{\"moves\":[{\"m\":\"d3\"}]}}",
        ),
    ] {
        assert_eq!(
            reading(&Reversi, &text(format!("{before}\nRound 2\n{after}"))).counts(),
            [2, 2, 0],
            "{before}"
        );
        let found = reading(
            &Reversi,
            &text(format!("f5d6c3zz\n{before}\nf5d6c3zz\n{after}")),
        );
        assert_eq!(found.counts(), [2, 2, 2], "{before}");
    }
}

#[test]
fn a_column_is_chosen_by_its_name_and_then_by_its_cells() {
    for table in [
        format!("first_moves,moves\nf5d6c3,{WIPEOUT}\n"),
        format!("moves,transcript\n9,{WIPEOUT}\n"),
        format!("opening moves,game moves\nf5d6c3,{WIPEOUT}\n"),
        format!("#,event,moves\n1,#2,{WIPEOUT}\n"),
        format!("sep=;\nWho;棋谱\nAnn;{WIPEOUT}\n;\n"),
        format!("\"event\",\"moves\"\n\"1\",\"Open\",\"{WIPEOUT}\"\n"),
        format!("board,moves\n{START} X,{WIPEOUT}\n"),
        format!("p1,p2,moves,\na1,b2, \"{WIPEOUT}\",\n"),
    ] {
        let found = reading(&Reversi, &text(&table));
        assert_eq!(found.counts(), [1, 9, 0], "{table}");
        assert_eq!(found.results(), vec![64], "{table}");
    }
    let joined = format!("id,moves\n1,{WIPEOUT}\nmoves,note,id\nf5d6,x,2\n");
    assert_eq!(reading(&Reversi, &text(joined)).counts(), [2, 11, 0]);
    let stray = format!("note,moves\n\"Ann,{WIPEOUT}\nBo,f5d6\n\"Cy\",f5\n");
    assert_eq!(reading(&Reversi, &text(stray)).counts(), [2, 3, 1]);
}

#[test]
fn an_exported_table_gives_its_labels_and_its_split() {
    let game = amazons(8);
    let board = game.board_text(&game.start()).replacen('-', "#", 1);
    let table = format!(
        "position,to_move,stage,label,split\n{board},black,0,0.5,validation\n{board},white,0,0.5,training\n"
    );
    let found = reading(&game, &text(table));
    assert_eq!(found.scores(), vec![0.0]);
    assert_eq!(found.records[0].validation, Some(true));
    assert_eq!(found.summary.rejected, 1);
    assert_eq!(
        reading(&game, &text(format!("# a comment\n{board} 7\n"))).scores(),
        [7.0]
    );
}

#[test]
fn one_weak_sign_makes_no_format() {
    let notes = "Notes\nWe met at\nb2\nand talked\nof this\nand that\nall day\n";
    for other in [
        notes,
        "label,a,b\n1,2,3\n4,5,6\n2,2,1\n",
        "1,2,3,4\n2,1,4,3\n",
        "{\"name\": \"a\", \"moves\": 3}\n",
    ] {
        assert!(variants(&text(other)).is_empty(), "{other}");
        assert!(
            refusal(&gomoku(), &text(other)).contains("no known format"),
            "{other}"
        );
    }
    assert_eq!(
        reading(
            &Reversi,
            &text(format!("[Event \"Open\"]\n{WIPEOUT}\n{WIPEOUT}\n"))
        )
        .counts(),
        [2, 18, 0]
    );
    assert_eq!(
        reading(&gomoku(), &text("1. h8 h9\n2. i8 i9\n3. j8\n")).counts(),
        [1, 5, 0]
    );
    assert!(refusal(&gomoku(), &text(WIPEOUT)).contains("games of `reversi`"));
    assert_eq!(variants(&text("f5d6a1\nf5d6b1\n")), ["reversi"]);
}

#[test]
fn a_stated_game_size_or_rule_is_obeyed_record_by_record() {
    let games = "(;GM[4]RU[0];B[hh])(;GM[4]RU[1];B[hh])(;GM[4]RU[4];B[hh])(;GM[4]SZ[20];B[hh])(;GM[2];B[fe])(;GM[2]SZ[15];B[aa])";
    let found = reading(&gomoku(), &text(games));
    assert_eq!(found.summary.records, 2);
    assert_eq!(
        found.summary.skipped,
        [("other game or variant", 3), ("other board size", 1)].into()
    );
    assert!(refusal(&gomoku(), &text("(;GM[4]RU[4];B[hh])")).contains("--rule renju"));
    let tags = "[Event \"?\"]\n[GameType \"61,15\"]\n";
    let passes =
        format!("{tags}1. h8 h9 *\n{tags}1. a1 a2 2. a3 a4 3. a5 a6 4. a7 a8 5. -- b1 *\n");
    assert_eq!(reading(&standard(), &text(passes)).counts(), [1, 2, 1]);
    let opening = reading(
        &gomoku(),
        &text("(;GM[4];B[hh]C[opening move];W[hi]C[opening move];B[aa]C[9ms])"),
    );
    assert_eq!(opening.records[0].trusted_from, 2);
}

#[test]
fn set_up_starts_are_used_and_other_variants_are_counted_by_reason() {
    let game = |kind: &str, result: &str, board: &str, moves: &str| {
        format!("(;GM[Othello]TY[{kind}]RE[{result}]BO[{board}]{moves};)\n")
    };
    let usual = format!("8 {START} *");
    let white_first = format!("8 {START} O");
    let games = [
        game("s8r19", "?", &white_first, "W[f4]B[f3]"),
        game("8a", "?", &usual, "B[f5]"),
        game("4", "?", "4 ---- -O*- -*O- ---- *", "B[a2]"),
        game("8", "+64:r", &usual, "B[f5]"),
        game("8", "?", &usual, "B[f5]B[f6]"),
    ];
    let found = reading(&Reversi, &text(games.concat()));
    let causes = [
        "other game or variant",
        "other board size",
        "resigned, agreed or lost on time",
        "illegal move",
    ];
    assert_eq!(found.counts(), [1, 2, 4]);
    assert_eq!(found.summary.skipped, causes.map(|cause| (cause, 1)).into());
    for start in [
        "(;GM[2]AB[e4][d5]AW[d4][ee]PL[W];W[f4])",
        "[FEN \"8/8/8/3pP3/3Pp3/8/8/8 w - - 0 1\"]\n1. f4 *",
    ] {
        assert_eq!(
            Ok(*reading(&Reversi, &text(start)).lines()[0].start()),
            Reversi.parse_position(&white_first[2..]),
            "{start}"
        );
    }
    let line = &reading(&amazons(10), &text("(;GM[18];B[djddgd])")).lines()[0];
    assert_eq!(amazons(10).moves_text(line.moves()), "d1-d7/g7".to_string());
    assert_eq!(amazons(10).to_move(line.start()), Color::White);
}

#[test]
fn a_position_may_be_a_board_and_then_moves() {
    for rest in [
        " X f5d6",
        " X;F5-D6",
        "X 1. f5 d6",
        " black, f5 d6",
        " b f5 d6",
    ] {
        assert_eq!(
            Reversi.parse_position(&format!("{START}{rest}")),
            Reversi.parse_position("f5d6"),
            "{rest}"
        );
    }
    let empty = "-".repeat(225);
    assert_eq!(
        gomoku().parse_position(&format!("{empty} X o15 b2")),
        gomoku().parse_position("o15 b2")
    );
    assert!(
        Reversi
            .parse_position(&format!("{START} X a1"))
            .unwrap_err()
            .to_string()
            .contains("move 1 (a1)")
    );
    assert!(Reversi.parse_position(&format!("{START} f5")).is_err());
}

#[test]
fn egaroucids_later_boards_carry_results() {
    let board =
        |moves: &str| Reversi.board_text(&Reversi.parse_position(moves).unwrap())[..64].to_string();
    let boards = format!(
        "{} 2\n{} -4\n",
        board("f5d6c3d3c4f4f6b4f3e6e3"),
        board("f5d6c3d3c4f4f6b4f3e6e3f2")
    )
    .leak();
    let kinds = |name: &str| {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join(name), &*boards).unwrap();
        Vec::from_iter(
            reading(&Reversi, &Input::new(folder.path()))
                .records
                .iter()
                .map(|record| record.label(0).unwrap().kind),
        )
    };
    assert_eq!(
        kinds("0001_egaroucid_7_5_1_lv17.txt"),
        [LabelKind::Search, LabelKind::Result]
    );
    assert_eq!(kinds("mine.txt"), [LabelKind::Search; 2]);
}

#[test]
fn text_that_cannot_be_decoded_names_the_flag() {
    let utf16: Vec<u8> = WIPEOUT.encode_utf16().flat_map(u16::to_be_bytes).collect();
    assert!(refusal(&Reversi, &text(utf16)).contains("--encoding"));
    assert!(refusal(&gomoku(), &text(b"(;GM[4]PB[\x81\x5d];B[hh])")).contains("--encoding"));
    let mut input = text(WIPEOUT);
    input.encoding = Some("klingon".to_string());
    assert!(refusal(&Reversi, &input).contains("unknown encoding"));
}
