//! Our clients, against scripts with the habits of real engines.

use crate::folder::*;
use evalsmith_arena::MatchResult;
use evalsmith_engine::reversi::Reversi;

/// Black, to move, wins at once with c5.
const LAST_MOVE: &str = "e6f4e3f6g5d6e7f5";

/// A pair in which the script has one move to make. It logs its input in `log`, and answers by `cases`.
fn last_move(folder: &Folder, keys: &str, before: &str, cases: &str) -> MatchResult {
    let text = format!(
        "{before}\nwhile read -r word rest; do echo $word $rest >> log; case $word in\n{cases}\nesac; done"
    );
    folder.write("log", "");
    let engine = folder.script(keys, "engine.sh", &text);
    let plan = folder.plan_from(&Reversi, 1, &[LAST_MOVE]);
    let result = play(
        &Reversi,
        [&engine, "model=reversi-hand,depth=2,hash=1"],
        &plan,
    )
    .unwrap();
    assert_eq!(result.faults, 0, "{result:?}");
    result
}

#[test]
fn gtp_gives_a_time_a_move_as_both_main_time_and_byo_yomi() {
    let folder = Folder::new();
    let cases = r"genmove) printf '= C5\n\n';; name) printf '= Edax\n\n';; *) printf '=\n\n';;";
    let result = last_move(&folder, "protocol=gtp,time=5000", "", cases);
    let log = folder.read("log");
    assert!(log.contains("time_settings 5 5 1\n"), "{log}");
    assert!(
        log.contains("time_left black 5 1\ngenmove black\n"),
        "{log}"
    );
    assert_eq!(result.engines[0], "engine.sh (5000 ms a move)");
}

#[test]
fn resigning_is_a_plain_loss() {
    let result = last_move(
        &Folder::new(),
        "protocol=gtp",
        "",
        "genmove) echo =resign;; *) echo =;;",
    );
    assert_eq!(result.losses, 2);
}

#[test]
fn edax_is_stopped_when_its_time_is_up() {
    let folder = Folder::new();
    let cases = r#"set) case $rest in depth*) echo "set myname Edax${rest#* }";; esac;;
        go) echo 'status Edax is thinking'; read -r word rest; echo '=== c5 64.00 0.1'; echo pong $rest;;
        ping) echo pong $rest;;"#;
    for keys in ["protocol=nboard,time=100", "protocol=nboard"] {
        let result = last_move(&folder, keys, "", cases);
        assert!(result.slowest_milliseconds[0] >= Some(100.0), "{result:?}");
        // With no limit from the user, it keeps the level of its command line.
        assert_eq!(
            folder.read("log").contains("set depth 60"),
            keys.contains("time")
        );
    }
}

#[test]
fn another_nboard_engine_is_left_to_keep_its_clock() {
    let folder = Folder::new();
    last_move(
        &folder,
        "protocol=nboard,time=1",
        "",
        "go) sleep 0.2; echo === C5;; ping) echo pong $rest;;",
    );
    assert_eq!(folder.read("log").matches("ping").count(), 2);
}

#[test]
fn egaroucids_start_is_off_the_clock_and_its_time_goes_to_go() {
    let folder = Folder::new();
    for row in [
        "echo '|  21|  21@74%|  c5|  +64|  000:00:00.001|'",
        "echo c5",
        "echo c5 64",
    ] {
        let cases =
            format!("version) echo Egaroucid for Console 7.8;; go) echo '1 . . X O'; {row};;");
        let (keys, before) = if row == "echo c5" {
            ("clock=3000", "sleep 3.2")
        } else {
            ("time=1000", "")
        };
        last_move(
            &folder,
            &format!("protocol=egaroucid,{keys}"),
            before,
            &cases,
        );
        let seconds = if before.is_empty() { 26 } else { 3 };
        assert!(
            folder
                .read("log")
                .ends_with(&format!("settime X {seconds}\ngo\n")),
            "{}",
            folder.read("log")
        );
    }
}

/// A brain that plays down the edge of the board by `play`, with its point in `$point`.
fn brain(folder: &Folder, keys: &str, about: &str, play: &str) -> MatchResult {
    let text = format!(
        r#"y=0; cr=$(printf '\r')
        while read -r line; do line=${{line%$cr}}; echo "$line" >> log; case $line in
            START*) printf 'OK\r';;
            ABOUT) {about};;
            PLAY*) echo "${{line#* }}";;
            BEGIN|TURN*|DONE) point=0,$y; y=$((y + 2)); {play};;
        esac; done"#
    );
    folder.face(&folder.script(&format!("protocol=gomocup,{keys}"), "brain.sh", &text))
}

#[test]
fn a_brain_forfeits_nothing_that_its_managers_allow() {
    let folder = Folder::new();
    for (about, play) in [
        ("echo 'name=\"a\"'", r"printf 'MESSAGE 1,1\r%s\r' $point"),
        ("echo UNKNOWN", "echo suggest $point"),
        (":", "echo 'ERROR Unknown command: TIME_LEFT'; echo $point"),
    ] {
        let result = brain(&folder, "time=100", about, play);
        assert_eq!(result.faults, 0, "{result:?}");
    }
    let stuck = brain(
        &folder,
        "time=100",
        "echo UNKNOWN",
        "echo ERROR no renju; exit",
    );
    assert!(
        stuck.fault_reasons[0].contains("answered \"ERROR no renju\", and then exited"),
        "{stuck:?}"
    );
}

#[test]
fn a_brain_that_drops_the_command_after_its_move_loses_no_turn() {
    let dropping = "echo $point; read -r dropped; read -r dropped";
    let result = brain(
        &Folder::new(),
        "time=100",
        "echo 'name=\"Rapfi\"'",
        dropping,
    );
    assert_eq!(result.faults, 0, "{result:?}");
}

#[test]
fn c_gomoku_clis_limits_are_sent_and_named_only_for_an_engine_that_takes_them() {
    let folder = Folder::new();
    let keys = "depth=5,nodes=900,threads=2";
    let known = brain(&folder, keys, "echo 'name=\"Rapfi\"'", "echo $point");
    assert!(
        folder
            .read("log")
            .contains("INFO max_depth 5\nINFO max_node 900\nINFO thread_num 2\n")
    );
    assert_eq!(
        known.engines[1],
        "brain.sh (depth 5, 900 nodes, 2 threads, 1000 ms a move)"
    );
    let unknown = brain(&folder, keys, "echo 'name=\"Pela\"'", "echo $point");
    assert!(
        unknown.engines[1] == "brain.sh (1000 ms a move)",
        "{unknown:?}"
    );
    assert!(warns(&unknown, "\"depth 5\""), "{unknown:?}");
}
