//! A bot is all the processes that it starts: they are timed, paused and ended together.
#![cfg(target_os = "linux")]

use crate::folder::*;
use evalsmith_arena::{Entrant, MatchResult, Spec, play_pairs};
use evalsmith_engine::gomoku::Gomoku;
use std::path::Path;

/// Uses so many hundredths of a second of CPU time, in a process of its own.
const BURN: &str = r#"burn() (
    goal=$1
    until read -r stat </proc/self/stat; set -- $stat; [ $((${14} + ${15})) -ge $goal ]; do :; done
)
"#;

/// A pair under Botzone's limits, in which the bot does `work` on its second turn.
fn with_limits(work: &str) -> MatchResult {
    let folder = Folder::new();
    let game = Gomoku::default();
    let answer =
        format!("{BURN}echo >> turns; if [ $(wc -l < turns) -eq 2 ]; then {work}; fi; {RESPONSE}");
    let [bot, own] = [&folder.bot("bot.sh", &answer), OWN_GOMOKU].map(|text| {
        let mut spec: Spec = text.parse().unwrap();
        spec.botzone_limits = true;
        Entrant::new(&game, &spec, &Default::default()).unwrap()
    });
    play_pairs(
        &game,
        [&bot, &own],
        &folder.plan_from(&game, 1, &[""]),
        &|_| {},
    )
    .unwrap()
}

#[test]
fn time_without_the_cpu_is_not_charged() {
    let result = with_limits("burn 80; sleep 0.5");
    assert_eq!(result.faults_by_engine[0], 0, "{result:?}");
    assert!(result.slowest_milliseconds[0] > Some(1250.0), "{result:?}");
}

#[test]
fn the_cpu_time_of_children_and_orphans_is_charged() {
    for work in [
        "burn 60 & burn 60; wait",
        "( { burn 70; touch done; } & ); until [ -e done ]; do sleep 0.1; done; burn 50",
        "while :; do :; done",
    ] {
        let result = with_limits(work);
        assert_eq!(result.faults_by_engine[0], 1, "{work}: {result:?}");
        assert!(
            result.fault_reasons[0].ends_with("limit of 1 s (TLE)"),
            "{result:?}"
        );
    }
}

#[test]
fn a_result_says_whose_memory_was_not_checked() {
    let result = with_limits(":");
    assert!(
        warns(&result, "gomoku-hand: its memory was not checked"),
        "{result:?}"
    );
    assert!(!warns(&result, "bot.sh: its memory"), "{result:?}");
}

#[test]
fn a_kept_bot_and_its_children_are_paused_between_turns() {
    let folder = Folder::new();
    let turn = format!("pick; {RESPONSE}; echo '>>>BOTZONE_REQUEST_KEEP_RUNNING<<<'");
    let remember = r#"line="$line \"x\":$x,\"y\":$y}"; read -r new || exit; line="$line $new""#;
    let text = format!(
        "{PICK}setsid sleep 300 & echo $$ $! > pids; read -r line\nwhile :; do {turn}; {remember}; done"
    );
    let kept = folder.script("protocol=botzone", "kept.sh", &text);
    // The opponent looks at both, once the signal has had time to arrive, and wins by the third row.
    let look = r#"for pid in $(cat pids); do
            for try in $(seq 200); do grep -q ') T' /proc/$pid/stat && break; sleep 0.01; done
            cut -d ' ' -f 3 /proc/$pid/stat >> states
        done"#;
    let answer = format!(
        "y=3; x=$(echo \"$line\" | grep -o '\"y\":3}}' | wc -l); [ $x = 2 ] && {{ {look}; }}; {RESPONSE}"
    );
    let game = Gomoku::default();
    let plan = folder.plan_from(&game, 1, &[""]);
    let result = play(&game, [&kept, &folder.bot("looker.sh", &answer)], &plan).unwrap();
    assert_eq!(result.faults, 0, "{result:?}");
    assert_eq!(folder.read("states"), "T\n".repeat(4));
}

#[test]
fn a_child_that_leaves_its_session_and_its_parent_ends_with_the_bot() {
    let folder = Folder::new();
    let daemon = "(setsid env -i sh -c 'echo $$ >> pids; echo; exec sleep 300 >&-' 2>/dev/null &) | read -r ready";
    let result = folder.face(&folder.bot("bot.sh", &format!("{daemon}; {RESPONSE}")));
    assert_eq!(result.faults, 0, "{result:?}");
    let pids = folder.read("pids");
    assert!(pids.lines().count() > 4);
    for pid in pids.lines() {
        assert!(!Path::new("/proc").join(pid).exists(), "{pid} is left");
    }
}

#[test]
fn a_crash_is_named_by_its_signal_and_a_file_that_cannot_be_run_is_no_forfeit() {
    let folder = Folder::new();
    let result = folder.face(&folder.bot("bot.sh", "kill -KILL $$"));
    assert!(
        result.fault_reasons[0].ends_with("exited (signal: 9 (SIGKILL))"),
        "{result:?}"
    );

    let spec = folder.script("protocol=botzone", "lost.sh", "#!/no/such/shell\n");
    let mode = std::os::unix::fs::PermissionsExt::from_mode(0o755);
    std::fs::set_permissions(folder.path("lost.sh"), mode).unwrap();
    let specs = [OWN_GOMOKU, &spec.replace("cmd=sh ", "cmd=./")];
    assert_fails(
        play(&Gomoku::default(), specs, &folder.plan(1)),
        &["cannot start \"./lost.sh\""],
    );
}
