//! What the releases left on disk. Their fixtures are never made again.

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

fn released(folder: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    copy(
        &Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("tests/fixtures")
            .join(folder),
        &sandbox.path(""),
    );
    sandbox
}

/// A change that is meant to alter play states the new count here. Any other leaves these alone.
#[test]
fn each_games_bench_searches_the_nodes_that_it_did() {
    let sandbox = Sandbox::new();
    for (bench, nodes) in [
        ("reversi", 4_897_850),
        ("reversi --depth 6 --model reversi-tables", 3_370_536),
        ("gomoku", 826_524),
        ("amazons", 1_507_542),
        ("amazons --size 10 --depth 2", 32_996),
        ("nogo", 830_697),
        ("ataxx --depth 6 --model ataxx-hand", 55_291),
    ] {
        assert_eq!(
            sandbox.json(&format!("bench {bench}"))["nodes"],
            nodes,
            "{bench}"
        );
    }
}

#[test]
fn the_first_releases_matches_resume_extend_and_merge() {
    let sandbox = released("6e1ec29");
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
fn the_first_releases_shards_resume_and_merge_into_its_whole_run() {
    let sandbox = released("6e1ec29");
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
fn the_first_releases_improve_folder_goes_on_but_not_with_other_inputs() {
    let sandbox = released("6e1ec29");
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

#[test]
fn the_second_releases_shards_resume_and_merge_into_its_whole_run() {
    let sandbox = released("190c720/jobs");
    let selfplay = "selfplay reversi --model reversi-hand --games 6 --depth 1 --exact 4 --nodes 500 --random 2-20";
    let label = "label reversi selfplay-whole.txt --oracle model=reversi-hand,depth=1 --off-path 2 --keep-moves \
        --candidates 2 --model reversi-hand --empties 10-40";
    for (name, command) in [("selfplay", selfplay), ("label", label)] {
        sandbox.json(&format!(
            "{command} --shard 1/2 --out {name}-1.txt --resume"
        ));
        sandbox.json(&format!("merge {name}-?.txt --out merged.txt"));
        assert_eq!(
            text(&sandbox.read("merged.txt")),
            text(&sandbox.read(&format!("{name}-whole.txt")))
        );
    }
}

#[test]
fn the_second_releases_improve_folder_goes_on_but_not_with_another_off_path() {
    let sandbox = released("190c720/jobs");
    sandbox.write("tables.esm", include_bytes!("../fixtures/1/tables.esm"));
    let improve = "improve reversi --recipe improve.toml --dir work --from tables.esm --games 12 --depth 1 --match-games 8 --epochs 2";
    let first = sandbox.read("work/round-1/model.esm");
    sandbox.fails(
        &format!("{improve} --rounds 2 --off-path 3"),
        &["off-path = 2", "off-path = 3"],
    );
    for rounds in [2, 3] {
        let result = sandbox.json(&format!("{improve} --rounds {rounds} --off-path 2"));
        assert_eq!(result["rounds"].as_array().unwrap().len(), rounds);
        assert_eq!(result["rounds"][0]["result"]["score"], 0.125);
    }
    assert!(sandbox.read("work/round-1/model.esm") == first);
}

#[test]
fn a_work_folder_of_version_2_goes_on_after_its_last_step() {
    let sandbox = released("work-2");
    let steps = &sandbox.json("run two.toml")["steps"];
    assert!(steps[0]["seconds"].is_null() && !steps[1]["seconds"].is_null());
    assert_eq!(sandbox.json("inspect two-run/labels.txt.gz")["games"], 4);
}

#[test]
fn a_folder_that_was_begun_before_its_shipped_recipe_gained_patterns_goes_on_without_them() {
    let sandbox = Sandbox::new();
    let recipe = text(
        &sandbox
            .command("recipe reversi-net")
            .output()
            .unwrap()
            .stdout,
    );
    let unmarked: Vec<&str> = recipe
        .lines()
        .filter(|line| !line.contains("\"marked "))
        .collect();
    assert!(unmarked.len() < recipe.lines().count());
    sandbox.write("before.toml", unmarked.join("\n"));
    let improve = "improve reversi --dir work --games 20 --depth 1 --match-games 2 --epochs 1 --set pruning.positions=0";
    sandbox.json(&format!("{improve} --recipe before.toml --rounds 1"));
    sandbox.json(&format!("{improve} --kind net --rounds 2"));
    let patterns = |model: &str| sandbox.json(&format!("inspect {model}"))["patterns"].clone();
    assert_eq!(
        patterns("work/round-2/model.esm").as_array().unwrap().len(),
        15
    );
}

#[test]
fn a_folder_that_was_begun_before_its_shipped_recipe_gained_terms_keeps_its_terms_and_settings() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "before.toml",
        include_str!("../fixtures/190c720/amazons-net.toml"),
    );
    let improve = "improve amazons --dir work --games 6 --depth 1 --match-games 2 --epochs 1 --set fit.built_in=false";
    sandbox.json(&format!("{improve} --recipe before.toml --rounds 1"));
    sandbox.fails(
        &format!("{improve} --kind net --set net.learning_rate=0.2 --rounds 2"),
        &["learning_rate"],
    );
    sandbox.fails(
        &format!("{improve} --kind tables --rounds 2"),
        &["was begun with"],
    );
    sandbox.json(&format!("{improve} --kind net --rounds 2"));
    let terms = &sandbox.json("inspect work/round-2/model.esm")["terms"];
    assert_eq!(terms.as_array().unwrap().len(), 10);
}
