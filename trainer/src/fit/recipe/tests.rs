use super::{Circumstances, Recipe};
use evalsmith_engine::Scale;
use evalsmith_engine::reversi::Reversi;
use std::path::Path;

const HEAD: &str = "game = 'reversi'\nstages = 4\nterms = ['parity']\n";

fn parse(rest: &str) -> Recipe {
    Recipe::parse(Path::new("r.toml"), &format!("{HEAD}{rest}")).unwrap()
}

fn with(assignments: &[&str]) -> Result<Recipe, String> {
    let mut recipe = parse("");
    recipe
        .set(assignments)
        .map(|()| recipe)
        .map_err(|error| error.to_string())
}

#[test]
fn spellings_and_defaults_make_no_difference() {
    let old = parse(
        "fit.hindsight = 0.5\ntables = { rate = 0.1, steps = 8 }\n[net]\nrate = 1\ndense_rate = 0.1\ndecay = 0\nsteps = 64\nlayers = ['embeddings 32', 'value']",
    );
    let new = parse(
        "fit = { td_lambda = 0.5, epochs = 8 }\ntables = { learning_rate = 0.1, quantisation_scale = 8 }\n[net]\n\
         learning_rate = 1.0\ndense_learning_rate = 0.1\nweight_decay = 0\nquantisation_scale = 64\nbeta2 = 0.995\n\
         layers = ['EMBEDDINGS  32 shared', 'value by stage']\n[[input]]\npath = 'games'",
    );
    assert_eq!(
        (old.first_difference(&new), old.to_toml()),
        (None, new.to_toml())
    );
}

#[test]
fn every_key_can_be_set_and_is_named_when_it_differs() {
    let values = parse("").values();
    for (key, value) in values.iter().filter(|pair| pair.0 != "version") {
        let other = match (key.as_str(), value) {
            ("kind", _) => "net".to_string(),
            ("net.schedule", _) => "cosine".to_string(),
            ("net.layers", _) => "embeddings 32, value".to_string(),
            (_, toml::Value::Integer(number)) => (2 * number)
                .min(if key.ends_with("exact") { 20 } else { 9999 })
                .to_string(),
            (_, toml::Value::Float(number)) => (0.9 * number).to_string(),
            (_, toml::Value::Boolean(is)) => (!is).to_string(),
            _ => "a1 b1".to_string(),
        };
        let changed = with(&[&format!("{key}={other}")]).unwrap();
        assert_eq!(
            parse("")
                .differences(&changed)
                .iter()
                .map(|difference| &difference.key)
                .collect::<Vec<_>>(),
            [key]
        );
        assert_eq!(
            Recipe::parse(Path::new("again"), &changed.to_toml())
                .unwrap()
                .first_difference(&changed),
            None
        );
        assert_eq!(changed.values().len(), values.len());
    }
    let difference = parse("")
        .first_difference(&with(&["NET.RATE = 0.5"]).unwrap())
        .unwrap();
    assert_eq!(
        difference.to_string(),
        "net.learning_rate was 0.3 and is now 0.5"
    );
}

#[test]
fn a_released_models_recipe_is_read_by_its_old_keys_and_written_by_the_new() {
    let stored = include_str!("released.toml");
    let written = Recipe::parse(Path::new("stored"), stored)
        .unwrap()
        .to_toml();
    for (old, new) in [
        ("hindsight = 0.75", "td_lambda = 0.75"),
        ("\nrate = 0.1", "\nlearning_rate = 0.1"),
        ("\ndecay = 0.003", "\nweight_decay = 0.003"),
        ("\nsteps = 18", "\nquantisation_scale = 18"),
        ("built_in_opening = false", "built_in = false"),
    ] {
        assert!(stored.contains(old), "{old}");
        assert!(!written.contains(old), "{old}");
        assert!(written.contains(new), "{new}");
    }
}

#[test]
fn settings_are_checked_together_and_a_bad_one_is_named() {
    with(&[
        "net.layers=['embeddings 32 in 6 phases', 'value']",
        "stages=6",
    ])
    .unwrap();
    for (assignment, cause) in [
        (
            "epochs=3",
            "epochs=3: a recipe has no key `epochs`; did you mean `fit.epochs`?",
        ),
        ("net.widht=64", "did you mean `net.width`?"),
        ("fit.epochs", "a setting is KEY=VALUE"),
        (
            "fit.epochs=many",
            "fit.epochs=many: invalid type: string \"many\"",
        ),
        ("fit.epochs=1\nstages=2", "invalid type: string"),
        (
            "fit.validation=0.9",
            "r.toml with fit.validation=0.9: fit.validation is 0.9; it must be from 0 to 0.5",
        ),
        ("net.schedule=steps", "expected `linear` or `cosine`"),
        ("version=2", "version 2"),
        (
            "net.layers=embeddings 32, dense 8, value",
            "net.layers: layer 2 (\"dense 8\"): dense takes a width",
        ),
    ] {
        let error = with(&[assignment]).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
    let error = with(&["kind=net", "net.layers=embeddings 32, policy 16, value"])
        .unwrap()
        .features(&Reversi)
        .err()
        .unwrap();
    assert!(error.to_string().contains(
        "r.toml: net.layers: layer 2 (\"policy 16 by stage\"): this game has no features"
    ));
}

#[test]
fn a_setting_that_is_not_applied_is_named_with_the_reason() {
    let usual = Circumstances {
        scale: Scale::Margin,
        is_continued: false,
        has_policy: false,
        only_datasets: false,
    };
    assert!(
        parse("net.width = 32\nfit.clip = 3\ntables.thrift = 2")
            .unapplied(&usual)
            .is_empty()
    );
    for (rest, run, warning) in [
        (
            "net = { width = 64, rate = 1 }",
            &usual,
            "net.learning_rate, net.width are not applied, since the kind is tables",
        ),
        (
            "kind = 'net'\ntables.rare = 9",
            &usual,
            "tables.rare is not applied, since the kind is net",
        ),
        (
            "kind = 'net'\nnet = { hidden = 32, layers = ['embeddings 32', 'value'] }",
            &usual,
            "net.hidden is not",
        ),
        (
            "kind = 'net'\nnet.policy_weight = 2",
            &usual,
            "no policy head",
        ),
        (
            "pruning = { positions = 0, depth = 9 }",
            &usual,
            "pruning.depth is not applied",
        ),
        (
            "fit = { validation = 0, patience = 1 }",
            &usual,
            "fit.patience is not applied",
        ),
        (
            "",
            &Circumstances {
                is_continued: true,
                ..usual
            },
            "tables.thrift is not applied",
        ),
        (
            "fit.clip = 3",
            &Circumstances {
                scale: Scale::Odds,
                ..usual
            },
            "fit.clip is not applied",
        ),
        (
            "pruning.depth = 9",
            &Circumstances {
                scale: Scale::Odds,
                ..usual
            },
            "Multi-ProbCut",
        ),
        (
            "fit.validation = 0.2",
            &Circumstances {
                only_datasets: true,
                ..usual
            },
            "keeps the split",
        ),
    ] {
        let warnings = parse(rest).unapplied(run);
        assert!(
            warnings.len() == 1 && warnings[0].contains(warning),
            "{rest}: {warnings:?}"
        );
    }
}
