//! The shipped models are what their documented command makes.
#![cfg(unix)]

use crate::sandbox::*;
use evalsmith_engine::reversi::Reversi;
use evalsmith_engine::{Evaluator, Game};
use evalsmith_models::{Model, shipped_models};
use evalsmith_trainer::Recipe;
use std::path::Path;
use std::process::Command;

fn regenerate(arguments: &[&str]) -> String {
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../models/regenerate.sh");
    let output = Command::new("bash")
        .arg(script)
        .args(arguments)
        .env("EVALSMITH", PROGRAM)
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", text(&output.stderr));
    text(&output.stdout)
}

#[test]
fn each_fitted_model_records_the_recipe_and_the_inputs_of_its_command() {
    let mut listed: Vec<String> = regenerate(&["--list"])
        .lines()
        .map(|line| line[..16].trim().to_string())
        .collect();
    listed.sort();
    assert_eq!(
        listed,
        Vec::from_iter(
            shipped_models()
                .into_iter()
                .filter(|name| !name.ends_with("-hand"))
        )
    );
    for name in listed {
        let (wanted, recorded) = (
            regenerate(&["--recipe", &name]),
            Model::open(&name).unwrap().provenance,
        );
        let [own, documented] =
            [&recorded.recipe, &wanted].map(|text| Recipe::parse(Path::new(&name), text).unwrap());
        assert_eq!(
            own.first_difference(&documented)
                .map(|difference| difference.key),
            None,
            "{name}"
        );
        let mut inputs = recorded.inputs.iter().peekable();
        for input in wanted.parse::<toml::Table>().unwrap()["input"]
            .as_array()
            .unwrap()
        {
            let path = input["path"].as_str().unwrap().rsplit('/').next().unwrap();
            let weight = input["weight"].as_integer().unwrap() as f32;
            let matches = || {
                inputs.next_if(|own| {
                    glob::Pattern::new(path).unwrap().matches(&own.name) && own.weight == weight
                })
            };
            assert!(
                std::iter::from_fn(matches).count() > 0,
                "{name} was not fitted on {input}"
            );
        }
        assert_eq!(inputs.next().map(|input| &input.name), None, "{name}");
    }
}

#[test]
fn every_reversi_model_calls_the_drawn_main_line_level() {
    let line = "f5d6c3d3c4f4f6f3e6e7";
    for name in shipped_models()
        .into_iter()
        .filter(|name| name.starts_with("reversi") && !name.ends_with("-hand"))
    {
        let model = Model::open(name).unwrap();
        let evaluator = model.evaluator(&Reversi).unwrap();
        for moves in (0..=line.len()).step_by(2).map(|end| &line[..end]) {
            let score = evaluator.evaluate(&Reversi.parse_position(moves).unwrap());
            assert!(score.abs() <= 2.0, "{name} gives {score} after {moves:?}");
        }
    }
}
