//! What release 6e1ec29 took, printed and left on disk. Its fixtures are never made again.

use crate::sandbox::*;
use std::path::Path;

const MATCH: &str =
    "match reversi --engine model=reversi-hand,depth=2 --engine model=reversi-hand,depth=1";

fn copy(from: &Path, to: &Path) {
    std::fs::create_dir_all(to).unwrap();
    for entry in from.read_dir().unwrap().map(Result::unwrap) {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() {
            copy(&from, &to)
        } else {
            _ = std::fs::copy(from, to).unwrap()
        }
    }
}

fn released() -> Sandbox {
    let sandbox = Sandbox::new();
    copy(
        &Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/6e1ec29"),
        &sandbox.path(""),
    );
    sandbox
}

/// A change that is meant to alter play states the new count here. Any other leaves these alone.
#[test]
fn each_games_bench_searches_the_nodes_that_it_did() {
    let sandbox = Sandbox::new();
    for (bench, nodes) in [
        ("reversi", 5_575_606),
        ("reversi --depth 6 --model reversi-tables", 4_435_507),
        ("gomoku", 714_391),
        ("amazons", 1_502_431),
        ("amazons --size 10 --depth 2", 33_028),
        ("nogo", 1_576_289),
    ] {
        assert_eq!(
            sandbox.json(&format!("bench {bench}"))["nodes"],
            nodes,
            "{bench}"
        );
    }
}

#[test]
fn its_matches_resume_extend_and_merge() {
    let sandbox = released();
    let (saved, stopped) = (
        sandbox.games("match.txt"),
        sandbox.games("stopped.txt.partial"),
    );
    for (name, before) in [("match.txt", saved), ("stopped.txt", stopped)] {
        assert_eq!(
            sandbox.json(&format!("{MATCH} --games 12 --out {name} --resume"))["games"],
            12
        );
        assert!(sandbox.games(name).starts_with(&before), "{name}");
    }
    let begun = sandbox.games("match-2.txt.partial");
    sandbox.json(&format!(
        "{MATCH} --games 12 --shard 2/3 --out match-2.txt --resume"
    ));
    assert!(sandbox.games("match-2.txt").starts_with(&begun));
    assert_eq!(
        sandbox.json("merge match-?.txt --out merged.txt")["games"],
        12
    );
}

#[test]
fn its_shards_resume_and_merge_into_its_whole_run() {
    let sandbox = released();
    for (name, command) in [
        (
            "selfplay",
            "selfplay reversi --model reversi-hand --games 9 --depth 2 --exact 6 --shard 2/3 --out selfplay-2.txt",
        ),
        (
            "label",
            "label reversi games.txt --oracle model=reversi-hand,depth=1 --shard 1/2 --out label-1.txt",
        ),
    ] {
        sandbox.json(&format!("{command} --resume"));
        sandbox.json(&format!("merge {name}-?.txt --out merged.txt"));
        assert_eq!(
            text(&sandbox.read("merged.txt")),
            text(&sandbox.read(&format!("{name}-whole.txt")))
        );
    }
}

#[test]
fn its_improve_folder_goes_on_but_not_with_other_inputs() {
    let sandbox = released();
    let improve = "improve reversi --recipe improve.toml --dir work --rounds 2 --games 20 --depth 1 --match-games 8 --epochs 2";
    let (games, first) = (
        sandbox.read("games.txt"),
        sandbox.read("work/round-1/model.esm"),
    );
    sandbox.write("games.txt", WIPEOUT);
    sandbox.fails(improve, &["was begun with the input games.txt"]);
    sandbox.write("games.txt", games);
    let rounds = &sandbox.json(improve)["rounds"];
    assert_eq!(
        (&rounds[0]["result"]["score"], &rounds[1]["result"]["games"]),
        (&0.375.into(), &8.into())
    );
    assert!(sandbox.read("work/round-1/model.esm") == first);
}
