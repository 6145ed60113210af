//! The labels that a fit takes from games, and those that are made for it.

use crate::sandbox::*;
use crate::training::{RECIPE, TRAIN, with_games};
use evalsmith_engine::reversi::Reversi;
use evalsmith_engine::{Game, Line};

#[test]
fn labels_follow_the_real_mover_across_a_pass() {
    let sandbox = Sandbox::new();
    let mut line = Line::replay(
        &Reversi,
        Reversi.start(),
        &Reversi.parse_moves("c4c3e6b4a4a5b2a3").unwrap(),
    )
    .unwrap();
    while Reversi
        .legal_moves(line.end())
        .first()
        .is_some_and(|&played| line.push(&Reversi, played))
    {}
    let black = f64::from(Reversi.result(line.end()).unwrap() * Reversi.to_move(line.end()).sign());
    assert!(black.abs() >= 4.0);
    sandbox.write("games.txt", transcripts(std::slice::from_ref(&line)));
    let recipe = RECIPE.replace("stages = 6", "stages = 60")
        + "validation = 0\nclip = inf\nepochs = 100\n[tables]\nsmoothing = 0\nshrinkage = 0\nthrift = 0";
    sandbox.write("small.toml", recipe);
    sandbox.json(TRAIN);
    for position in &line.positions()[6..12] {
        let score = number(
            &sandbox.json(&format!(
                "eval reversi {} --model reversi.esm",
                Reversi.board_text(position)
            ))["score"],
        );
        assert!(
            score * f64::from(Reversi.to_move(position).sign()) / black > 0.5,
            "{position:?}: {score} against {black}"
        );
    }
}

#[test]
fn train_makes_its_own_games_and_positions_off_the_path() {
    let sandbox = with_games(50);
    let command = format!("{TRAIN} --selfplay 30 --off-path 4");
    let trained = sandbox.json(&command);
    let games: Vec<f64> = trained["inputs"]
        .as_array()
        .unwrap()
        .iter()
        .map(|input| number(&input["games"]))
        .collect();
    assert!(
        games[..2] == [50.0, 30.0] && (280.0..=320.0).contains(&games[2]),
        "{games:?}"
    );
    let model = sandbox.read("reversi.esm");
    std::fs::remove_file(sandbox.path("reversi.off-path.txt.gz")).unwrap();
    sandbox.json(&format!("{command} --resume"));
    assert!(sandbox.read("reversi.esm") == model);
    sandbox.fails("train reversi - --off-path 4", &["standard input"]);
    sandbox.fails(
        "train reversi reversi.selfplay.txt.gz --selfplay 4",
        &["reversi.selfplay.txt.gz"],
    );
}

/// The first label of each line of an archive that has one.
fn first_labels(sandbox: &Sandbox, file: &str) -> Vec<f64> {
    let label = |game: &String| {
        let first = game.split_once("scores ")?.1.split(' ').next()?;
        Some(first.trim_start_matches('=').parse::<f64>().unwrap())
    };
    sandbox.games(file).iter().filter_map(label).collect()
}

#[test]
fn likely_moves_lose_less_often_than_random_ones() {
    let sandbox = Sandbox::new();
    sandbox.json("selfplay gomoku --games 30 --depth 2 --until 30 --out games.txt");
    let lost = |flags: &str| {
        sandbox.json(&format!(
            "label gomoku games.txt --off-path 10 --depth 2 {flags} --out off.txt"
        ));
        let labels = first_labels(&sandbox, "off.txt");
        labels.iter().filter(|&&label| label > 30.0).count()
    };
    let [likely, random] = ["--likely 1", "--likely 0"].map(lost);
    assert!(3 * likely < 2 * random, "{likely} against {random}");
}

#[test]
fn a_greedy_last_move_leaves_the_opponent_worse_off_than_a_random_one() {
    let sandbox = with_games(100);
    let mean_label = |flags: &str| {
        sandbox.json(&format!(
            "label reversi games.txt --off-path 4 --empties 20-40 --oracle model=reversi-tiny,depth=1 {flags} --out off.txt"
        ));
        let labels = first_labels(&sandbox, "off.txt");
        labels.iter().sum::<f64>() / labels.len() as f64
    };
    assert!(mean_label("--greedy 1 --model reversi-tiny") < mean_label("--seed 1") - 3.0);
}
