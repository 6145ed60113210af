//! A model's own size and rule are the default in every command.

use crate::sandbox::*;

/// Black's h8 makes two open threes, which ends a game of renju.
const FOUL: &str = "f8 a1 g8 a3 h6 a5 h7 o15 h8";

#[test]
fn a_renju_model_plays_renju_unless_a_rule_is_given() {
    let sandbox = Sandbox::new();
    let legal_moves = |flags: &str| {
        let result = sandbox.json(&format!("eval gomoku '{FOUL}' {flags}"));
        result["legal_moves"].clone()
    };
    assert_eq!(
        legal_moves("--model gomoku-renju"),
        legal_moves("--rule renju")
    );
    assert_ne!(legal_moves("--model gomoku-renju"), legal_moves(""));
    assert_eq!(
        legal_moves("--model gomoku-renju --rule freestyle"),
        legal_moves("")
    );
    sandbox.json("bundle gomoku --model gomoku-renju --out bot.rs");
    assert!(text(&sandbox.read("bot.rs")).contains("Gomoku::new(15, gomoku::Rule::Renju)"));
}

#[test]
fn games_are_written_for_the_variant_of_the_models_that_play_them() {
    let sandbox = Sandbox::new();
    for (command, variant) in [
        (
            "selfplay amazons --model amazons-10 --games 1 --depth 1 --until 4",
            "amazons-10",
        ),
        (
            "match gomoku --engine model=gomoku-renju --engine hash=1 --depth 1 --games 2",
            "gomoku-renju",
        ),
        (
            "label gomoku --opening 0 --oracle model=gomoku-renju,depth=1",
            "gomoku-renju",
        ),
        (
            "selfplay gomoku --size 9 --model gomoku-renju --games 1 --depth 1",
            "gomoku-9-renju",
        ),
    ] {
        sandbox.json(&format!("{command} --out games.txt"));
        assert_eq!(
            text(&sandbox.read("games.txt")).split(' ').nth(4),
            Some(variant),
            "{command}"
        );
    }
}

#[test]
fn models_of_two_rules_need_the_rule_to_be_given() {
    let sandbox = Sandbox::new();
    let contest =
        "match gomoku --engine model=gomoku-renju --engine model=gomoku --depth 1 --games 2";
    sandbox.exits(2, contest, &["gomoku-renju is a model for", "--rule"]);
    assert_eq!(sandbox.json(&format!("{contest} --rule renju"))["games"], 2);
}
