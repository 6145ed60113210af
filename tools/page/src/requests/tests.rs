use super::*;
use serde_json::json;
use std::cell::Cell;

#[derive(Default)]
struct Counting {
    loads: Cell<u32>,
    reports: Cell<u32>,
}

impl Host for Counting {
    fn weights(&self, _: &str) -> Result<Cow<'_, Weights>, Error> {
        self.loads.set(self.loads.get() + 1);
        Ok(Cow::Owned(evalsmith_engine::reversi::hand_weights()))
    }

    fn book(&self, _: &str) -> Result<evalsmith_engine::Book, Error> {
        Ok(Default::default())
    }

    fn limits(&self) -> Limits {
        Limits::default()
    }

    fn progress(&self, _: &Value) {
        self.reports.set(self.reports.get() + 1);
    }
}

fn ask(request: Value, file: &str) -> Result<Value, String> {
    let message = format!("{request}\n{file}");
    answer(
        message.as_bytes(),
        &Evaluators::default(),
        &Counting::default(),
    )
    .map_err(|error| error.to_string())
}

fn view(game: &str, moves: &str) -> Value {
    ask(json!({ "ask": "view", "game": game, "moves": moves }), "").unwrap()
}

#[test]
fn text_is_read_as_eval_and_review_read_it() {
    let board = format!("{}OX------XXX{} O", "-".repeat(27), "-".repeat(26));
    let read = |text: &str| ask(json!({ "ask": "read", "game": "reversi" }), text);
    for (text, start, moves) in [
        ("1. F5 d6", "", "f5d6"),
        (&board, &board, ""),
        (&format!("{board} d6c3"), &board, "d6c3"),
        (r#"{"requests":[{"x":5,"y":4}],"responses":[]}"#, "", "f5"),
        ("[Black \"A\"]\n\n1. f5 d6\n2. c3 *", "", "f5d6c3"),
    ] {
        let game = &read(text).unwrap()["games"][0];
        assert_eq!([&game["start"], &game["moves"]], [start, moves], "{text}");
    }
    assert!(
        read("f5 a1")
            .unwrap_err()
            .starts_with("move 2 (a1) flips no disc")
    );
    assert!(
        read("f5 c9")
            .unwrap_err()
            .starts_with("move 2: expected a square")
    );
    assert!(
        read(&"x".repeat(MOST_FILE + 1))
            .unwrap_err()
            .contains("up to 4 MiB")
    );
}

fn paste(game: &str, text: &str) -> Result<Value, String> {
    ask(json!({ "ask": "read", "game": game }), text)
}

#[test]
fn a_game_on_several_lines_is_read_whole() {
    let board = format!("{}OX------XXX{} O", "-".repeat(27), "-".repeat(26));
    let rows = Vec::from_iter((0..8).map(|row| &board[8 * row..][..8])).join("\n");
    for (game, text, start, moves) in [
        ("reversi", "f5 d6 c3\r\nd3 c4 f4\r\n", "", "f5d6c3d3c4f4"),
        ("reversi", "1. f5\n2. d6\n3. c3", "", "f5d6c3"),
        ("reversi", "1. f5 d6\n2. c3 d3", "", "f5d6c3d3"),
        ("reversi", &format!("{rows}\nO"), &board, ""),
        ("reversi", &format!("{rows}\nwhite\nd6\nc3"), &board, "d6c3"),
        ("reversi", "2\n-1 -1\n5 4\n3 5", "", "f5d6"),
        ("gomoku", "h8 i9\nj8 i8", "", "h8 i9 j8 i8"),
        ("nogo", "e5\n\nc3", "", "e5 c3"),
    ] {
        let expected =
            json!([{ "game": game, "start": start, "moves": moves, "players": ["", ""] }]);
        assert_eq!(paste(game, text).unwrap()["games"], expected, "{text}");
    }
}

#[test]
fn a_fault_on_any_line_is_named_by_its_move_and_changes_no_game() {
    for (game, text, cause) in [
        ("reversi", "f5 d6 c3 d3 a1 f4\nc5 b3 c2 e6", "move 5 (a1)"),
        ("reversi", "f5 d6 c3 d3\nc4 a1", "move 6 (a1)"),
        ("reversi", "f5 d6 c3 d3\nc4 z9", "move 6: expected"),
        (
            "reversi",
            "[Black \"A\"]\n\n1. f5 d6\n2. a1 f4 *",
            "move 3 (a1)",
        ),
        ("reversi", "h8 a1 h9 a2 h10 a3 h11 a4 h12", "move 3"),
        ("gomoku", "h8 i9\nj8 h8", "move 4 (h8)"),
        ("amazons", "f5 d6\nc3 d3", "move 1"),
    ] {
        let error = paste(game, text).unwrap_err();
        assert!(error.contains(cause), "{text}: {error}");
    }
    let file = json!({ "ask": "read", "game": "reversi", "file": "a.txt" });
    let error = ask(file, "f5 d6 c3 d3 a1 f4\nc5 b3 c2 e6").unwrap_err();
    assert!(error.contains("move 5 (a1)"), "{error}");
}

#[test]
fn a_game_to_a_line_is_a_list_of_games() {
    for (game, text) in [
        ("reversi", "f5d6c3\nc4e3f6"),
        ("reversi", "f5d6c3\nf5f6\nf5a1"),
        ("gomoku", "h8 i9 j8\nh8 h9"),
    ] {
        assert_eq!(paste(game, text).unwrap()["count"], 2, "{text}");
    }
}

#[test]
fn a_record_that_names_its_game_opens_as_that() {
    for (text, game) in [
        ("(;GM[4]SZ[15]\n;B[hh];W[ii])", "gomoku"),
        ("# evalsmith games 1 nogo by=play\ne5 c3", "nogo"),
    ] {
        assert_eq!(paste("reversi", text).unwrap()["games"][0]["game"], game);
    }
}

#[test]
fn a_saved_game_opens_as_its_own_game() {
    for (game, moves) in [
        ("gomoku-renju", "h8 i9"),
        ("amazons-10", "d1-d7/g7"),
        ("reversi", "f5"),
    ] {
        let file = view(game, moves)["file"].clone();
        let read = ask(
            json!({ "ask": "read", "game": "gomoku", "file": "a.txt" }),
            file.as_str().unwrap(),
        )
        .unwrap();
        assert_eq!(
            [&read["games"][0]["game"], &read["games"][0]["moves"]],
            [game, moves]
        );
    }
}

#[test]
fn a_position_is_counted_by_moves_and_never_waits_for_a_pass() {
    let at = |at: usize| {
        ask(
            json!({ "ask": "view", "game": "reversi", "moves": "f5f6d3g5h5h4f7h6c5", "at": at }),
            "",
        )
        .unwrap()
    };
    assert_eq!(
        [7, 8, 9, 99].map(|own| at(own)["index"].as_u64().unwrap()),
        [7, 9, 10, 10]
    );
    assert_eq!(
        (&at(8)["toMove"], &at(0)["turns"][8]["move"]["squares"]),
        (&json!("white"), &json!([]))
    );
}

#[test]
fn fives_and_forbidden_points_are_marked() {
    assert_eq!(
        view("gomoku", "a1 a2 b1 b2 c1 c2 e1 e2 f1 g3 d1")["winningLine"],
        json!([0, 1, 2, 3, 4, 5])
    );
    assert_eq!(
        view("gomoku-standard", "a1 a2 b1 b2 c1 c2 e1 e2 f1 g3 d1 d2")["winningLine"],
        json!([15, 16, 17, 18, 19])
    );
    let threes = "g8 a1 i8 a3 h7 a5 h9 a7";
    assert_eq!(
        [
            &view("gomoku-renju", threes)["forbidden"],
            &view("gomoku", threes)["forbidden"]
        ],
        [&json!([112]), &json!([])]
    );
    let fouled = view("gomoku-renju", &format!("{threes} h8"));
    assert_eq!(
        [&fouled["result"], &fouled["winningLine"]],
        [&json!(-100), &json!([])]
    );
}

#[test]
fn a_search_reports_as_it_deepens_and_a_move_into_a_wipeout_is_a_blunder() {
    let evaluators = Evaluators::default();
    let host = Counting::default();
    let ask = |request: Value| answer(request.to_string().as_bytes(), &evaluators, &host).unwrap();
    let searched =
        ask(json!({ "ask": "search", "game": "reversi", "moves": "f5", "depth": 5, "lines": 2 }));
    assert_eq!(
        (
            searched["lines"].as_array().unwrap().len(),
            &searched["depth"]
        ),
        (2, &json!(5))
    );
    assert!(host.reports.get() > 1);
    let judge = |at: usize| {
        ask(
            json!({ "ask": "judge", "game": "reversi", "moves": "d3c3b3d2e1d6d7e3f4", "at": at, "depth": 3 }),
        )
    };
    assert_eq!(
        [
            &judge(7)["isBlunder"],
            &judge(7)["after"],
            &judge(8)["isBlunder"]
        ],
        [&json!(true), &json!(64.0), &json!(false)]
    );
    assert_eq!(host.loads.get(), 1);
}
