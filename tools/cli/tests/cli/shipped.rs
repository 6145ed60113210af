//! The shipped models, and the plans that make them.

use crate::sandbox::*;
use evalsmith_arena::shipped_plans;
use evalsmith_engine::reversi::Reversi;
use evalsmith_engine::{Evaluator, Game};
use evalsmith_models::{Model, shipped_books, shipped_models};

#[test]
fn each_fitted_model_has_a_plan_that_prints_as_a_file() {
    let sandbox = Sandbox::new();
    let listed = sandbox.json("run");
    let names: Vec<&str> = listed["plans"]
        .as_array()
        .unwrap()
        .iter()
        .map(|plan| plan["name"].as_str().unwrap())
        .collect();
    let (books, names): (Vec<&str>, Vec<&str>) =
        names.iter().partition(|name| name.ends_with("-book"));
    assert_eq!(books, shipped_books());
    assert_eq!(
        names,
        Vec::from_iter(
            shipped_models()
                .into_iter()
                .filter(|name| !name.ends_with("-hand"))
        )
    );
    for plan in shipped_plans() {
        assert_eq!(
            text(
                &sandbox
                    .command(&format!("run {} --print", plan.name))
                    .output()
                    .unwrap()
                    .stdout
            ),
            plan.text
        );
        if names.contains(&plan.name.as_str()) {
            assert_eq!(
                Model::shipped(&plan.name).unwrap().provenance.game,
                plan.game
            );
        }
    }
}

#[test]
fn no_plan_starts_from_a_model_that_is_made_from_its_own() {
    let mut left = shipped_plans();
    while !left.is_empty() {
        let unmade: Vec<String> = left.iter().map(|plan| plan.name.clone()).collect();
        let needs = |line: &str, name: &String| {
            !line.starts_with("recipe")
                && ["\"", ","]
                    .iter()
                    .any(|end| line.contains(&format!("shipped:{name}{end}")))
        };
        left.retain(|plan| {
            plan.text
                .lines()
                .any(|line| unmade.iter().any(|name| needs(line, name)))
        });
        assert!(left.len() < unmade.len(), "a circle among {unmade:?}");
    }
    // The built-in data comes from the shipped models.
    for plan in shipped_plans() {
        let count = |words: &str| plan.text.matches(words).count();
        assert_eq!(
            count("job = \"train\""),
            count("set.fit.built_in = false"),
            "{}",
            plan.name
        );
    }
}

#[test]
fn a_model_that_was_made_by_its_plan_records_that_plan() {
    let recorded = |name: &str| Model::shipped(name).ok()?.provenance.plan;
    for name in [
        "ataxx",
        "gomoku",
        "gomoku-renju",
        "nogo",
        "reversi-net",
        "reversi-small",
        "reversi-tables",
        "reversi-tiny",
    ] {
        assert!(recorded(name).is_some(), "{name}");
    }
    let method = |text: &str| {
        Vec::from_iter(
            text.lines()
                .filter(|line| !line.starts_with(['#']) && !line.starts_with("core_hours"))
                .map(String::from),
        )
    };
    for plan in shipped_plans() {
        if let Some(text) = recorded(&plan.name) {
            assert_eq!(method(&text), method(&plan.text), "{}", plan.name);
        }
    }
}

#[test]
fn every_reversi_model_calls_the_drawn_main_line_level() {
    let line = "f5d6c3d3c4f4f6f3e6e7";
    for name in shipped_models()
        .into_iter()
        .filter(|name| name.starts_with("reversi") && !name.ends_with("-hand"))
    {
        let model = Model::shipped(name).unwrap();
        let evaluator = model.evaluator(&Reversi).unwrap();
        // Its few, coarse weights cannot tell single openings apart.
        let slack = if name == "reversi-tiny" { 3.0 } else { 2.0 };
        for moves in (0..=line.len()).step_by(2).map(|end| &line[..end]) {
            let score = evaluator.evaluate(&Reversi.parse_position(moves).unwrap());
            assert!(score.abs() <= slack, "{name} gives {score} after {moves:?}");
        }
    }
}
