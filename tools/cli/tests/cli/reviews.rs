//! `review`.

use crate::sandbox::*;
use evalsmith_engine::Game;
use evalsmith_engine::reversi::Reversi;
use serde_json::{Value, json};

const QUICK: &str = "--oracle model=reversi-tables,depth=4,exact=10,hash=1";

fn moves(game: &Value) -> &Vec<Value> {
    game["moves"].as_array().unwrap()
}

#[test]
fn each_late_loss_is_the_difference_of_the_exact_scores() {
    let sandbox = Sandbox::new();
    let line = random_games(5, 20)
        .into_iter()
        .find(|line| line.moves().len() == 60)
        .unwrap();
    let prefix = |plies: usize| Reversi.moves_text(&line.moves()[..plies]);
    let result = sandbox.json(&format!("review reversi {} {QUICK}", prefix(60)));
    let exact = |plies| {
        number(&sandbox.json(&format!("solve reversi {}", prefix(plies)))["results"][0]["score"])
    };
    let late = &moves(&result["games"][0])[51..59];
    for (own, plies) in late.iter().zip(51..) {
        assert_eq!(
            (&own["ply"], number(&own["loss"])),
            (&json!(plies + 1), exact(plies) + exact(plies + 1))
        );
    }
    assert!(late.iter().any(|own| number(&own["loss"]) > 0.0));
    let counted: f64 = result["by_stage"]
        .as_array()
        .unwrap()
        .iter()
        .map(|stage| number(&stage["moves"]))
        .sum();
    assert_eq!(counted, 60.0);
}

#[test]
fn a_blunders_botzone_input_leads_back_to_its_position() {
    let sandbox = Sandbox::new();
    for (game, limit) in [
        ("reversi", QUICK),
        ("gomoku", "--depth 2"),
        ("amazons", "--depth 1"),
        ("nogo", "--depth 2"),
        ("ataxx", "--depth 2"),
    ] {
        sandbox.json(&format!(
            "match {game} --engine level=1 --engine level=2 --games 2 --out {game}.txt"
        ));
        let result = sandbox.json(&format!(
            "review {game} {game}.txt {limit} --report page.html"
        ));
        let all = result["games"].as_array().unwrap().iter().flat_map(moves);
        let blunder = all
            .rev()
            .find(|own| own["botzone"].is_object())
            .unwrap_or_else(|| panic!("{game}: {result}"));
        assert_eq!(blunder["line"][0], blunder["best"]);
        let expected = sandbox.json(&format!(
            "eval {game} '{}'",
            blunder["position"].as_str().unwrap()
        ));
        for interaction in ["json", "simple"] {
            let input = blunder["botzone"][interaction].as_str().unwrap();
            let pasted = sandbox.json(&format!("review {game} '{input}' --depth 1"));
            let played: Vec<_> = moves(&pasted["games"][0])
                .iter()
                .map(|own| own["move"].as_str().unwrap())
                .collect();
            assert_eq!(
                played.len() as f64 + 1.0,
                number(&blunder["ply"]),
                "{game} {input}"
            );
            let found = sandbox.json(&format!("eval {game} '{}'", played.join(" ")));
            assert_eq!(found["score"], expected["score"], "{game} {input}");
        }
        assert!(text(&sandbox.read("page.html")).contains("Game 1"));
    }
}

#[test]
fn a_player_is_chosen_by_name_or_colour_and_is_shown_where_it_lost() {
    let sandbox = Sandbox::new();
    sandbox.json("match reversi --engine name=novice,level=1 --engine name=expert,level=5 --games 2 --out games.txt");
    let review = |player: &str| {
        sandbox.json(&format!(
            "review reversi games.txt {QUICK} --player {player}"
        ))
    };
    let novice = review("Novice");
    for game in novice["games"].as_array().unwrap() {
        let side = if game["black"] == "novice" {
            "black"
        } else {
            "white"
        };
        assert!(
            moves(game)
                .iter()
                .all(|own| own["side"] == side && number(&own["ply"]) > 8.0)
        );
        assert!(
            moves(game)
                .iter()
                .any(|own| own["ply"] == game["decisive_ply"] && number(&own["loss"]) > 0.0)
        );
    }
    assert!(number(&novice["mean_loss"]) > 2.0 * number(&review("expert")["mean_loss"]));
    assert!(
        moves(&review("white")["games"][1])
            .iter()
            .all(|own| own["side"] == "white")
    );
    sandbox.fails(
        "review reversi games.txt --player nobody",
        &["\"nobody\"", "expert, novice"],
    );
    sandbox.fails("review reversi f5f5", &["f5"]);
    sandbox.fails(
        "review reversi games.txt --report games.txt",
        &["games.txt"],
    );
}

#[test]
fn the_headline_is_the_move_that_lost_the_game() {
    let sandbox = Sandbox::new();
    let result = sandbox.json(&format!(
        "review reversi {WIPEOUT} {QUICK} --report page.html"
    ));
    let ply = &result["games"][0]["decisive_ply"];
    let headline = format!("class=verdict>The move that lost the game: move {ply}, ");
    assert!(text(&sandbox.read("page.html")).contains(&headline));
}
