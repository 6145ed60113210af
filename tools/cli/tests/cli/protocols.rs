//! `engine`, line by line.

use crate::sandbox::*;

fn converse(protocol: &str, input: &str) -> String {
    // No training changes the hand-set model, so the tests can name its moves.
    let command = format!("engine reversi --model reversi-hand --depth 3 --protocol {protocol}");
    let output = feed(&mut Sandbox::new().command(&command), input.as_bytes());
    assert!(output.status.success(), "{}", text(&output.stderr));
    text(&output.stdout)
}

#[test]
fn gtp_follows_its_specification() {
    let to_the_pass = "play b c4\nplay w c3\nplay B E6\nplay w b4\nplay b a4\nplay w a5\nplay b b2\nplay white a3";
    let mut script = vec![
        ("7 protocol_version # which?", "=7 2"),
        ("known_command genmove", "= true"),
        ("boardsize 10", "? unacceptable size"),
        ("8 fly", "?8 unknown command"),
        ("play b", "? syntax error"),
        ("play b z9", "? syntax error"),
        ("play w f5", "? illegal move"),
        ("play b pass", "? illegal move"),
        ("genmove w", "? wrong color"),
        ("undo", "? cannot undo"),
        ("list_games", "= Othello"),
        ("final_score", "? cannot score"),
    ];
    script.extend(to_the_pass.lines().map(|command| (command, "= ")));
    script.extend([
        ("reg_genmove b", "= pass"),
        ("play w f4", "= "),
        ("undo", "= "),
        ("play b pass", "= "),
        ("play w f4", "= "),
    ]);
    let wipeout = "clear_board\nkomi 0.5\nplay b d3\nplay w c3\nplay b b3\nplay w d2\nplay b e1\nplay w d6\nplay b d7\nplay w e3\ntime_settings 60 0 0";
    script.extend(wipeout.lines().map(|command| (command, "= ")));
    script.extend([
        ("genmove b", "= f4"),
        ("final_score", "= B+64"),
        ("genmove w", "= pass"),
        ("quit", "= "),
    ]);
    let input: String = script
        .iter()
        .map(|step| format!("{}\r\n\n", step.0))
        .collect();
    assert_eq!(
        converse("gtp", &(input + "name\n")),
        script
            .iter()
            .map(|step| format!("{}\n\n", step.1))
            .collect::<String>()
    );
}

#[test]
fn nboard_follows_its_specification() {
    let board = "BO[8 -------- -------- -------- ---O*--- ---*O--- -------- -------- -------- *]";
    let game = format!(
        "set game (;GM[Othello]PB[Ann Lee]TI[15:00//02:00]{board}B[D3//1.5]W[c3/-1.00/2]B[B3]W[D2]B[E1]W[D6]B[D7];)"
    );
    let output = converse(
        "nboard",
        &format!(
            "nboard 2\nset depth 2\n{game}\nmove A1\nset game (;junk\nwhat\nmove E3/0/1\ngo\ngo\nhint 2\nlearn\nanalyze\n"
        ),
    );
    let lines: Vec<&str> = output
        .lines()
        .filter(|line| !line.starts_with("nodestats"))
        .collect();
    let starts = [
        "set myname ",
        "status error: a1 flips",
        "status error",
        "=== F4/64.00/",
        "=== F4/64.00/",
        "search F4 64.00 0 2",
        "search F3 ",
        // Once the search is over, its lines are filled in.
        "search F4 64.00 0 2",
        "search F3E2 ",
        "status",
        "learned",
        "analysis 8 64.00",
    ];
    assert!(lines.len() == starts.len() + 8, "{output}");
    assert!(
        lines
            .iter()
            .zip(starts)
            .all(|(line, start)| line.starts_with(start)),
        "{output}"
    );
}

#[test]
fn a_ping_stops_a_search_that_would_never_end() {
    let output = converse(
        "nboard",
        "nboard 2\nset depth 60\nhint 1\nping 5\nquit\nlearn\n",
    );
    assert_eq!(output.lines().last(), Some("pong 5"));
}
