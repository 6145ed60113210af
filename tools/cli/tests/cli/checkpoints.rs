//! Fits that are killed, cancelled and resumed.

use crate::sandbox::*;
use crate::training::{KINDS, RECIPE, TRAIN, with_games};
use evalsmith_engine::ErrorKind;
use evalsmith_engine::reversi::Reversi;
use evalsmith_models::Model;
use evalsmith_toolkit::games::AnyGame;
use evalsmith_trainer::{Progress, Recipe, Training};

fn files(sandbox: &Sandbox) -> Vec<String> {
    let names = sandbox
        .path("")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names
        .collect::<std::collections::BTreeSet<_>>()
        .into_iter()
        .collect()
}

#[test]
fn a_killed_run_resumes_to_the_same_bytes_and_a_changed_one_refuses() {
    for kind in KINDS {
        let sandbox = with_games(600);
        sandbox.write(
            "small.toml",
            format!("{RECIPE}epochs = 60\npatience = 60\n"),
        );
        let train = format!("{TRAIN} {kind}");
        sandbox.json(&format!("{train} --out whole.esm"));
        sandbox.kill_midway(&train, "reversi.esm.checkpoint", 1);
        sandbox.fails(
            &format!("{train} --resume --epochs 9 --seed 5"),
            &[
                "fit.epochs was 60 and is now 9",
                "the seed was 1 and is now 5",
            ],
        );
        let games = sandbox.read("games.txt");
        sandbox.write("games.txt", transcripts(&random_games(2, 600)));
        sandbox.fails(&format!("{train} --resume"), &["input 1 was games.txt"]);
        sandbox.write("games.txt", games);
        assert!(
            sandbox
                .run(&format!("{train} --resume"))
                .1
                .contains("going on after epoch")
        );
        assert!(
            sandbox.read("reversi.esm") == sandbox.read("whole.esm")
                && !sandbox.path("reversi.esm.checkpoint").exists(),
            "{kind}"
        );
    }
}

#[test]
fn a_checkpoint_from_before_its_shipped_recipe_gained_patterns_goes_on_without_them() {
    let sandbox = with_games(50);
    let settings = [
        "net.width=32",
        "fit.epochs=2",
        "fit.built_in=false",
        "pruning.positions=0",
    ];
    let shipped = text(
        &sandbox
            .command("recipe reversi-net")
            .output()
            .unwrap()
            .stdout,
    );
    let unmarked = Vec::from_iter(shipped.lines().filter(|line| !line.contains("\"marked ")));
    let mut recipe = Recipe::parse("before.toml".as_ref(), &unmarked.join("\n")).unwrap();
    recipe.set(&settings).unwrap();
    let inputs = vec![evalsmith_data::Input::new(sandbox.path("games.txt"))];
    let training = Training::new(recipe, inputs, sandbox.path("reversi.esm"));
    evalsmith_arena::Playable::train(&AnyGame::Reversi(Reversi), &training, &|progress| {
        if matches!(progress, Progress::Epoch(_)) {
            training.cancel.cancel();
        }
    })
    .unwrap_err();
    sandbox.json(&format!(
        "train reversi games.txt --kind net --resume --set {}",
        settings.join(" --set ")
    ));
    let model = Model::open(sandbox.path("reversi.esm")).unwrap();
    assert_eq!(model.weights.shape.patterns.len(), 15);
}

#[test]
fn a_run_locks_its_output_can_be_cancelled_and_keeps_a_checkpoint_that_was_not_resumed() {
    let sandbox = with_games(100);
    let inputs = vec![evalsmith_data::Input::new(sandbox.path("games.txt"))];
    let training = Training::new(
        Recipe::open(sandbox.path("small.toml")).unwrap(),
        inputs,
        sandbox.path("reversi.esm"),
    );
    let cancelled =
        evalsmith_arena::Playable::train(&AnyGame::Reversi(Reversi), &training, &|progress| {
            if matches!(progress, Progress::Epoch(_)) {
                sandbox.fails(TRAIN, &["reversi.esm: another run is writing it"]);
                training.cancel.cancel();
            }
        });
    assert_eq!(cancelled.unwrap_err().kind(), ErrorKind::Cancelled);
    assert_eq!(
        files(&sandbox),
        ["games.txt", "reversi.esm.checkpoint", "small.toml"]
    );
    let checkpoint = sandbox.read("reversi.esm.checkpoint");
    assert!(
        sandbox
            .run(TRAIN)
            .1
            .contains("is kept as reversi.esm.checkpoint.1")
    );
    assert_eq!(
        files(&sandbox),
        [
            "games.txt",
            "reversi.esm",
            "reversi.esm.checkpoint.1",
            "small.toml"
        ]
    );
    assert!(sandbox.read("reversi.esm.checkpoint.1") == checkpoint);
}
