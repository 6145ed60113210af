use super::*;
use crate::games::reversi::{Reversi, hand_weights};
use crate::{Game, Random, Shape, Tables, Values, Weights};

fn replies(input: &str) -> Vec<String> {
    let mut searcher = Reversi
        .searcher(
            &Reversi.evaluator(&hand_weights()).unwrap(),
            &SearchOptions::default(),
        )
        .unwrap();
    let mut input = Requests::new(io::Cursor::new(input.to_string()), |_| {});
    let mut out = Vec::new();
    Bot::new(Limits::depth(2), Instant::now())
        .serve(&Reversi, &mut searcher, &mut input, &mut out)
        .unwrap();
    String::from_utf8(out)
        .unwrap()
        .lines()
        .map(str::to_string)
        .collect()
}

/// c4 c3 e6 b4 a4 a5 b2 a3, after which Black has to pass.
const BLACK_MUST_PASS: &str = "5\n-1 -1\n2 3\n2 2\n4 5\n1 3\n0 3\n0 4\n1 1\n0 2\n";

#[test]
fn a_forced_pass_is_answered_and_stored_data_ignored() {
    assert_eq!(
        replies(&format!("{BLACK_MUST_PASS}some data\nmore\n"))[0],
        "-1 -1"
    );
}

#[test]
fn a_second_request_goes_on_from_the_first() {
    let lines = replies(&format!("{BLACK_MUST_PASS}\n\n5 3\n"));
    assert_eq!(
        (lines[0].as_str(), lines[1].as_str(), lines[3].as_str()),
        ("-1 -1", KEEP_RUNNING, KEEP_RUNNING)
    );
    let position = Reversi.parse_position("c4c3e6b4a4a5b2a3f4").unwrap();
    assert!(
        Reversi
            .play(
                &position,
                Interaction::Simple
                    .read_response(&Reversi, &Reversi.start(), &lines[2])
                    .unwrap()
            )
            .is_some()
    );
}

#[test]
fn malformed_requests_get_an_error_and_the_bot_goes_on() {
    let deep = "[".repeat(100_000);
    let bad = [
        "{",
        &deep,
        r#"{"requests":[],"responses":[]}"#,
        r#"{"requests":[{"x":0,"y":0}]}"#,
        r#"{"x":9,"y":1}"#,
        "0",
        "1 2 3",
    ];
    let good = r#"{"data":"a\"\u00e9","time_limit":1.0,"responses":[],"requests":["{\"y\":4,\"x\":5}"],"z":[null,true]}"#;
    let lines = replies(&format!("{}\n{good}\n", bad.join("\n")));
    assert!(
        lines[..bad.len()]
            .iter()
            .all(|line| Json::parse(line).unwrap().get("error").is_some()),
        "{lines:?}"
    );
    assert!(lines[3].contains("move 1 (a1) flips no disc"));
    let reply = Interaction::Json
        .read_response(&Reversi, &Reversi.start(), &lines[bad.len()])
        .unwrap();
    assert!(["d6", "f4", "f6"].contains(&Reversi.move_text(reply).as_str()));
}

#[test]
fn weights_survive_packing_and_text() {
    let mut random = Random::new(1, 0);
    for (count, spread) in [(0, 1), (1, 1), (50_000, 1), (50_000, 5), (50_000, 60_000)] {
        let stage: Vec<i16> = (0..count).map(|_| random.below(spread) as i16).collect();
        let weights = Weights::new(
            Shape::new(&["a1"], &[], 1),
            Values::Tables(Tables {
                steps: 8,
                stages: vec![stage],
            }),
        );
        let text = to_text(&pack(&weights));
        assert!(!text.contains(['"', '\\']));
        assert!(text.is_ascii());
        assert_eq!(unpack(&from_text(&text)), Ok(weights));
        assert!(unpack(&from_text(&text[..text.len() - 10])).is_err());
    }
}

#[test]
fn text_keeps_the_length_of_its_bytes() {
    for length in 0..9 {
        for byte in [0, 255] {
            assert_eq!(from_text(&to_text(&vec![byte; length])), vec![byte; length]);
        }
    }
}
