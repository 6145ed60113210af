//! The job `calibrate` of a plan.

use crate::sandbox::*;

/// Weak players lose many a game that the shipped model calls won.
const PLAN: &str = r#"version = 1
game = "nogo"

[[step]]
name = "games"
job = "selfplay"
model = "nogo-hand"
games = 300
depth = 1
keep = true

[[step]]
name = "model"
job = "calibrate"
inputs = ["@games"]
model = "nogo"
"#;

#[test]
fn a_calibrated_model_states_truer_chances() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.toml", PLAN);
    let (_, notes) = sandbox.run("run mine.toml");
    assert!(notes.contains("model: its scores scaled by 0."), "{notes}");
    let gap = |model: &str| {
        let command = format!("accuracy nogo mine-run/games.txt.gz --file-scores --model {model}");
        number(&sandbox.json(&command)["calibration"]["gap"])
    };
    assert!(gap("mine-run/mine.esm") < 0.8 * gap("nogo"));
}

#[test]
fn calibration_needs_chances_and_results() {
    let sandbox = Sandbox::new();
    let by_hand = PLAN.replace("model = \"nogo\"", "model = \"nogo-hand\"");
    sandbox.write("margins.toml", by_hand.replace("nogo", "reversi"));
    sandbox.fails("run margins.toml", &["step model", "are margins"]);
    sandbox.write(
        "cut.toml",
        PLAN.replace("games = 300", "games = 20\nuntil = 10"),
    );
    sandbox.fails("run cut.toml", &["give finished games"]);
}
