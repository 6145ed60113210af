//! Bots, run as Botzone's own runner does.

use crate::folder::*;
use evalsmith_engine::gomoku::Gomoku;

/// A bot that is kept running, and does `start` with its first input in `$line`.
fn kept(folder: &Folder, start: &str) -> String {
    let turn = format!("pick; {RESPONSE}; echo '>>>BOTZONE_REQUEST_KEEP_RUNNING<<<'");
    let remember = r#"line="$line \"x\":$x,\"y\":$y}"; read -r new || exit; line="$line $new""#;
    folder.script(
        "protocol=botzone",
        "kept.sh",
        &format!("{PICK}read -r line; {start}\nwhile :; do {turn}; {remember}; done"),
    )
}

const FIRST_REQUEST_ONLY: &str = r#"line="${line%%\}*}}""#;

#[test]
fn a_kept_bot_that_reads_only_its_first_request_is_recognised() {
    let folder = Folder::new();
    let game = Gomoku::default();
    let bot = kept(&folder, FIRST_REQUEST_ONLY);
    // Its moves would stay legal, far from these stones.
    let plan = folder.plan_from(&game, 1, &["h8 h9 j8 j10"]);
    assert_fails(
        play(&game, [OWN_GOMOKU, &bot], &plan),
        &["kept.sh: does not see the moves", "--openings none"],
    );
    assert_eq!(folder.face(&bot).faults, 0);
}

#[test]
fn a_kept_bot_that_reads_its_history_plays_openings() {
    let folder = Folder::new();
    let game = Gomoku::default();
    let plan = folder.plan_from(&game, 1, &["a1 c1 e1 g1"]);
    assert_eq!(
        play(&game, [OWN_GOMOKU, &kept(&folder, ":")], &plan)
            .unwrap()
            .faults,
        0
    );
}

#[test]
fn a_kept_bot_that_is_slow_to_start_is_never_restarted_in_a_game() {
    let folder = Folder::new();
    let bot = kept(
        &folder,
        &format!(
            "echo \"$line\" >> inputs; [ -e warm ] || {{ touch warm; sleep 3; }}; {FIRST_REQUEST_ONLY}"
        ),
    );
    assert_eq!(folder.face(&bot).faults, 0);
    assert!(
        folder
            .read("inputs")
            .lines()
            .all(|input| input.contains("\"responses\":[]"))
    );
}

#[test]
fn patience_is_at_least_the_platforms() {
    let folder = Folder::new();
    // The platform gives Python 6 s, whatever time the other side has.
    let slow = format!("echo >> turns; [ $(wc -l < turns) -eq 2 ] && sleep 4.5; {RESPONSE}");
    let result = folder.face_sharing(&folder.bot("bot.sh", &slow), &milliseconds_a_move(100));
    assert!(result.faults == 0, "{result:?}");
    assert!(result.slowest_milliseconds[1] > Some(4500.0), "{result:?}");
}

#[test]
fn a_move_may_be_bare_or_take_several_lines() {
    let folder = Folder::new();
    for answer in [
        r#"echo "{\"x\":$x,\"y\":$y}""#,
        r#"printf '\n{\r\n  "response" : {\n "x" : %s,\n\n "y" : %s }\n}' $x $y"#,
        r#"printf '%s\n' "{\"response\":\"{\\\"x\\\":$x,\\\"y\\\":$y}\"}""#,
    ] {
        let result = folder.face(&folder.bot("bot.sh", answer));
        assert_eq!(result.faults, 0, "{result:?}");
    }
    for (answer, reason) in [
        ("echo '{\"response\":'", "not JSON"),
        ("echo move $x $y", "not JSON"),
        ("echo {}", "\"x\""),
    ] {
        let result = folder.face(&folder.bot("bot.sh", answer));
        assert!(result.fault_reasons[0].contains(reason), "{result:?}");
    }
}

#[test]
fn data_is_cleared_by_a_turn_that_gives_none_and_globaldata_is_not() {
    let folder = Folder::new();
    let answer = r#"[ -e inputs ] || more=',"data":"d","globaldata":"g"'
        echo "${line##*]}" >> inputs
        echo "{\"response\":{\"x\":$x,\"y\":$y}$more}""#;
    folder.face(&folder.bot("bot.sh", answer));
    let stored =
        |data: &str, global: &str| format!(",\"data\":\"{data}\",\"globaldata\":\"{global}\"}}");
    let inputs = folder.read("inputs");
    assert_eq!(
        inputs.lines().take(3).collect::<Vec<_>>(),
        [stored("", ""), stored("d", "g"), stored("", "g")]
    );
    assert_eq!(inputs.lines().last().unwrap(), stored("", "g"));
}
