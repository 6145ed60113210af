//! A limit holds for a program only if it is told it.

use crate::folder::*;
use evalsmith_arena::{Entrant, MatchResult, Spec, play_pairs};
use evalsmith_engine::gomoku::Gomoku;
use evalsmith_engine::reversi::Reversi;
use evalsmith_engine::{Error, Limits};

/// The entrant of a spec with no limit, in a match whose shared limits are written as a spec.
fn sharing(spec: &str, shared: &str) -> Entrant<Reversi> {
    let shared = shared.parse::<Spec>().unwrap().limits();
    let spec = spec.parse::<Spec>().unwrap().or_limits(&shared);
    Entrant::new(&Reversi, &spec, &Default::default()).unwrap()
}

/// A pair in which the engine has one move to make, which is c5.
fn last_move(folder: &Folder, engine: &Entrant<Reversi>) -> Result<MatchResult, Error> {
    let plan = folder.plan_from(&Reversi, 1, &["e6f4e3f6g5d6e7f5"]);
    let own = entrant(&Reversi, "model=reversi-hand,depth=2,hash=1")?;
    play_pairs(&Reversi, [engine, &own], &plan, &|_| {})
}

fn gtp(folder: &Folder, keys: &str, cases: &str) -> String {
    let text = format!("while read -r word rest; do case $word in {cases} *) echo =;; esac; done");
    folder.script(keys, "engine.sh", &text)
}

#[test]
fn a_limit_that_a_protocol_cannot_pass_on_is_an_error_in_a_spec_and_a_warning_if_shared() {
    let all = ["depth=2", "nodes=9", "time=5000", "clock=9000"];
    for (protocol, untold) in [
        ("botzone", &all[..]),
        ("botzone-simple", &all),
        (
            "gtp",
            &[
                "depth=2",
                "nodes=9",
                "time=999",
                "clock=999",
                "time=1000,clock=9000",
            ],
        ),
        ("nboard", &["nodes=9", "time=100,clock=9000"]),
        (
            "egaroucid",
            &["nodes=9", "depth=2,time=100", "time=100,clock=9000"],
        ),
    ] {
        for limit in untold {
            let own = entrant(&Reversi, &format!("protocol={protocol},{limit},cmd=true"));
            assert_fails(own, &["true: in its spec", "is not applied"]);
            let shared = sharing(&format!("protocol={protocol},cmd=true"), limit);
            assert_eq!(shared.warnings().len(), 1, "{protocol} {limit}");
        }
    }
}

#[test]
fn a_time_that_gtp_cannot_tell_sets_no_timeout() {
    // Twice the time and 2 s would be over by then.
    let slow = "genmove) [ -e slept ] || { touch slept; sleep 2.4; }; echo =c5;;";
    for shared in ["time=10", "clock=500", ""] {
        let folder = Folder::new();
        let engine = sharing(&gtp(&folder, "protocol=gtp", slow), shared);
        let result = last_move(&folder, &engine).unwrap();
        assert_eq!(result.fault_reasons, [""; 0], "{shared}");
    }
}

#[test]
fn a_gtp_engine_that_knows_no_time_is_not_held_to_a_shared_one_and_cannot_have_its_own() {
    let folder = Folder::new();
    for unknown in [
        "echo '? unknown command'",
        "for each in $word $rest; do printf '=\\n\\n'; done",
    ] {
        let cases =
            format!("genmove) sleep 1.1; echo =c5;; name) echo =haha;; time_*) {unknown};;");
        let engine = sharing(&gtp(&folder, "protocol=gtp", &cases), "clock=1000");
        let result = last_move(&folder, &engine).unwrap();
        assert_eq!(result.faults, 0, "{result:?}");
        assert_eq!(result.engines[0], "engine.sh");
        assert!(warns(&result, "knows no time_settings"), "{result:?}");

        let engine = entrant(&Reversi, &gtp(&folder, "protocol=gtp,time=1000", &cases)).unwrap();
        assert_fails(
            last_move(&folder, &engine),
            &["engine.sh", "the time in its spec"],
        );
    }
}

#[test]
fn a_bot_is_not_held_to_a_shared_clock() {
    let folder = Folder::new();
    let shared = "clock=1".parse::<Spec>().unwrap().limits();
    let result = folder.face_sharing(&folder.bot("bot.sh", RESPONSE), &shared);
    assert_eq!(result.faults, 0, "{result:?}");
    assert_eq!(
        folder
            .face_sharing(&folder.bot("bot.sh", RESPONSE), &Limits::default())
            .warnings,
        [""; 0]
    );
}

#[test]
fn an_exact_that_the_user_did_not_ask_for_gives_no_warning() {
    let spec = OWN_GOMOKU.parse::<Spec>().unwrap();
    let enter = |spec: Spec| Entrant::new(&Gomoku::default(), &spec, &Default::default()).unwrap();
    let filled_in = enter(spec.or_exact(18));
    let asked_for = enter(
        format!("{OWN_GOMOKU},exact=18")
            .parse::<Spec>()
            .unwrap()
            .or_exact(4),
    );
    assert_eq!(filled_in.warnings(), [""; 0]);
    assert_eq!(asked_for.warnings().len(), 1);
    assert_eq!(filled_in.identity(), asked_for.identity());
}
