//! Files that each format version wrote. They are never made again: every later release has to open them.

use crate::sandbox::*;
use evalsmith_models::Model;

fn version(number: u32) -> Sandbox {
    let sandbox = Sandbox::new();
    for entry in std::fs::read_dir(format!(
        "{}/tests/fixtures/{number}",
        env!("CARGO_MANIFEST_DIR")
    ))
    .unwrap()
    {
        let entry = entry.unwrap();
        sandbox.write(
            entry.file_name().to_str().unwrap(),
            std::fs::read(entry.path()).unwrap(),
        );
    }
    sandbox
}

#[test]
fn models_of_version_1_give_the_scores_that_they_gave() {
    let sandbox = version(1);
    for (command, score) in [
        ("reversi f5d6c3d3c4 --model tables.esm", 5.94),
        ("reversi f5d6c3d3c4 --model net.esm", 1.02),
        ("gomoku 'h8 i9 h9' --model gomoku.esm", 0.12),
        ("amazons '' --model amazons.esm", 23.62),
    ] {
        let found = number(&sandbox.json(&format!("eval {command}"))["score"]);
        assert!((found - score).abs() < 0.006, "{command}: {found}");
    }
}

#[test]
fn the_archive_dataset_recipe_and_checkpoint_of_version_1_train() {
    let sandbox = version(1);
    let (resumed, notes) =
        sandbox.run("train reversi games.txt --recipe recipe.toml --out resumed.esm --resume");
    assert!(notes.contains("going on after epoch"), "{notes}");
    assert!(
        (number(&resumed["validation_error"]) - 8.578).abs() < 0.05,
        "{resumed}"
    );
    assert_eq!(
        sandbox.json("export dataset.esd --format csv --out rows.csv")["positions"],
        728
    );
    assert_eq!(
        sandbox.json("train reversi dataset.esd --recipe recipe.toml")["games"],
        12
    );
}

#[test]
fn the_book_of_version_1_is_played_from() {
    let sandbox = version(1);
    let output = feed(
        &mut sandbox
            .command("engine reversi --protocol botzone --book book.esb --model reversi-hand"),
        br#"{"requests":[{"x":-1,"y":-1}],"responses":[]}"#,
    );
    assert!(
        text(&output.stdout).contains("score -1.12 depth 0"),
        "{}",
        text(&output.stdout)
    );
}

#[test]
fn the_model_checkpoint_and_dataset_of_version_2_open() {
    let sandbox = version(2);
    assert_eq!(
        sandbox.json("eval reversi f5d6c3d3 --model layers.esm")["score"],
        -1.3984375
    );
    sandbox.write("games.txt", include_bytes!("../fixtures/1/games.txt"));
    let (resumed, notes) =
        sandbox.run("train reversi games.txt --recipe recipe.toml --out resumed.esm --resume");
    assert!(notes.contains("going on after epoch"), "{notes}");
    assert!(
        (number(&resumed["validation_error"]) - 7.157).abs() < 0.3,
        "{resumed}"
    );
    assert_eq!(
        sandbox.json("export results.esd --format csv --out rows.csv")["positions"],
        7
    );
}

#[test]
fn the_classic_net_of_version_3_is_that_of_version_1_and_is_what_is_written() {
    let sandbox = version(3);
    let old = Model::from_bytes("old", include_bytes!("../fixtures/1/net.esm")).unwrap();
    let new = Model::open(sandbox.path("net.esm")).unwrap();
    assert_eq!(new.weights, old.weights);
    let written = Model::encode(&old.provenance, &old.weights).unwrap();
    assert_eq!(written[..12], sandbox.read("net.esm")[..12]);
    assert_eq!(
        Model::from_bytes("written", &written).unwrap().weights,
        old.weights
    );
}

#[test]
fn an_npz_of_each_version_is_the_model_that_it_was_exported_from() {
    for (number, name) in [(1, "tables"), (1, "net"), (2, "layers")] {
        let sandbox = version(number);
        let [stored, exported] = ["esm", "npz"].map(|kind| {
            let found = sandbox.json(&format!(
                "eval reversi f5d6 --depth 4 --model {name}.{kind}"
            ));
            // The first release exported no pruning, so its searches visit other nodes.
            ["score", "line", "nodes"]
                .map(|key| (number > 1 || key != "nodes").then(|| found[key].clone()))
        });
        assert_eq!(stored, exported, "{name}");
        let whole = sandbox.read(&format!("{name}.npz"));
        sandbox.write("cut.npz", &whole[..whole.len() / 2]);
        sandbox.fails("inspect cut.npz", &["cut.npz", "damaged"]);
    }
}
