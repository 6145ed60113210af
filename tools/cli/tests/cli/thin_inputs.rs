//! What `train` does about inputs that are thin, open at random or are mostly bad, and about a starting model.

use crate::sandbox::*;
use serde_json::{Value, json};

/// The error on the built-in set of the model in this row of the table.
fn error(trained: &Value, row: usize) -> f64 {
    number(&trained["benchmark"]["models"][row]["mae"])
}

/// Writes the moves of games of self-play, with nothing that says how they were made.
fn bare_games(sandbox: &Sandbox, flags: &str) {
    sandbox.json(&format!(
        "selfplay {flags} --depth 1 --exact 0 --out played.txt"
    ));
    let games = sandbox.games("played.txt");
    let moves = |game: &String| game.split('|').next().unwrap().to_string() + "\n";
    sandbox.write("games.txt", games.iter().map(moves).collect::<String>());
}

#[test]
fn thin_inputs_are_made_up_for_unless_they_are_to_be_fitted_alone() {
    let sandbox = Sandbox::new();
    bare_games(&sandbox, "nogo --model nogo-hand --games 60");
    let built_in = sandbox.json("train nogo --epochs 1 --out built-in.esm");
    let filled =
        sandbox.json("train nogo games.txt --epochs 1 --out filled.esm --report page.html");
    let alone =
        sandbox.json("train nogo games.txt --epochs 1 --out alone.esm --set fit.built_in=false");
    assert!(error(&filled, 0) < 1.05 * error(&built_in, 0), "{filled}");
    assert!(error(&alone, 0) > 1.3 * error(&built_in, 0), "{alone}");
    assert_eq!(alone["added"], json!([]));
    assert_eq!(filled["added"][0]["shortage"], "thin");
    assert!(number(&filled["added"][0]["plies"][1]) > 60.0, "{filled}");
    assert_eq!(filled["positions"], alone["positions"]);
    assert!(number(&filled["validation_positions"]) <= number(&alone["validation_positions"]));
    assert!(text(&sandbox.read("page.html")).contains("search-labelled positions were added"));
}

#[test]
fn going_on_from_a_few_positions_keeps_what_the_parent_knew() {
    let sandbox = Sandbox::new();
    bare_games(&sandbox, "nogo --model nogo-hand --games 30");
    for kind in ["tables", "net"] {
        // The parent's own `built_in = false` must not be inherited.
        let alone = "--epochs 1 --set fit.built_in=false";
        sandbox.json(&format!(
            "train nogo --kind {kind} {alone} --out parent.esm"
        ));
        let train = "train nogo games.txt --from parent.esm --out child.esm";
        let kept = sandbox.json(&format!("{train} --report page.html"));
        assert_eq!(kept["parent"]["name"], "parent.esm");
        assert_eq!(kept["benchmark"]["models"][1]["is_parent"], true);
        assert!(error(&kept, 0) < 1.015 * error(&kept, 1), "{kept}");
        assert!(text(&sandbox.read("page.html")).contains("its parent parent.esm"));
    }
    let train = "train nogo games.txt --from nogo --epochs 2 --out child.esm";
    let kept = sandbox.json(train);
    assert!(error(&kept, 0) < 1.015 * error(&kept, 2), "{kept}");
    assert_eq!(kept["benchmark"]["models"][2]["is_parent"], true);
    let free = sandbox.json(&format!("{train} --set fit.built_in=false"));
    assert_eq!(free["added"], json!([]));
    assert!(error(&free, 0) > 1.03 * error(&kept, 0), "{free}");
}

#[test]
fn a_poor_parent_does_not_hold_back_good_games() {
    let sandbox = Sandbox::new();
    bare_games(&sandbox, "nogo --model nogo-hand --games 30");
    sandbox.json("train nogo games.txt --set fit.built_in=false --out poor.esm");
    let fresh = sandbox.json("train nogo --out fresh.esm");
    let continued = sandbox.json("train nogo --from poor.esm --out continued.esm");
    assert_eq!(continued["parent"]["kept_change"], 1.0);
    assert!(error(&continued, 0) < 1.1 * error(&fresh, 0), "{continued}");
}

#[test]
fn a_variant_with_no_built_in_games_rehearses_too_on_any_threads() {
    let sandbox = Sandbox::new();
    bare_games(&sandbox, "gomoku --size 7 --model gomoku-hand --games 15");
    sandbox.json("train gomoku --size 7 games.txt --out parent.esm");
    let train = "train gomoku --size 7 games.txt --from parent.esm --epochs 1";
    let trained = sandbox.json(&format!("{train} --threads 1 --out a.esm"));
    assert!(
        number(&trained["opening_positions"]) > 10_000.0,
        "{trained}"
    );
    sandbox.json(&format!("{train} --threads 3 --memory 0 --out b.esm"));
    assert!(sandbox.read("a.esm") == sandbox.read("b.esm"));
}

#[test]
fn a_random_opening_is_found_from_the_games() {
    for (game, moves) in [("reversi", 20), ("gomoku", 8), ("amazons", 8), ("nogo", 20)] {
        let sandbox = Sandbox::new();
        bare_games(
            &sandbox,
            &format!("{game} --games 80 --random {moves}-{moves}"),
        );
        let import = format!("import {game} games.txt --out games.esd");
        let found = &sandbox.json(&import)["inputs"][0];
        let length = number(&found["random_opening"]) as usize;
        assert!((moves..=moves + 2).contains(&length), "{game}: {found}");
        assert_eq!(found["trusted_from"], json!([length, length]), "{game}");
        let told = &sandbox.json(&format!("{import} --trust-from 0"))["inputs"][0];
        assert_eq!(told["trusted_from"], json!([0, 0]), "{game}");
    }
}

#[test]
fn an_input_that_is_mostly_rejected_is_an_error() {
    let sandbox = Sandbox::for_training(40);
    let sound = text(&sandbox.read("games.txt"));
    sandbox.write("bad.txt", sound + &"f5d6a1a2a3a4\n".repeat(60));
    for command in [
        "train reversi games.txt bad.txt --recipe small.toml",
        "import reversi bad.txt",
        "label reversi bad.txt --depth 1 --share 0.01 --empties 40-50",
    ] {
        let causes = ["bad.txt", "60 of its 100 records", "60 illegal move"];
        sandbox.fails(&format!("{command} --out made"), &causes);
        assert!(!sandbox.path("made").exists(), "{command}");
    }
    let imported = sandbox.json("import reversi bad.txt --keep-going --out made.esd");
    assert_eq!(imported["games"], 40);
    assert_eq!(sandbox.json("inspect bad.txt")["rejected"], 60);
}
