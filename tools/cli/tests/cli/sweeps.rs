//! `sweep`, and the advice and the commands that follow a fit.

use crate::sandbox::*;
use serde_json::Value;

const SWEEP: &str = "sweep reversi games.txt --recipe small.toml --epochs 2";

fn rows(result: &Value) -> &[Value] {
    result["rows"].as_array().unwrap()
}

#[test]
fn a_variant_is_the_model_that_train_fits_with_the_error_that_accuracy_gives() {
    let sandbox = Sandbox::for_training(300);
    let result = sandbox.json(&format!(
        "{SWEEP} --vary terms=[parity],[parity,mobility] --games 4 --nodes 50 --report a.html"
    ));
    let row = &rows(&result)[1];
    assert_eq!(row["settings"]["terms"], "[parity,mobility]");
    let trained = sandbox.json("train reversi games.txt --recipe small.toml --epochs 2");
    assert!(sandbox.read(row["model"].as_str().unwrap()) == sandbox.read("reversi.esm"));
    assert_eq!(row["bytes"], trained["bytes"]);
    let error = number(&trained["benchmark"]["models"][0]["mae"]);
    for key in ["error", "built_in_error"] {
        assert!((number(&row[key]) - error).abs() < 1e-6, "{row}");
    }
    let played = sandbox.json(
        "match reversi --engine model=reversi.esm --engine model=reversi-sweep-terms/1-_parity_.esm --nodes 50 --games 4",
    );
    for key in ["elo", "elo_low", "elo_high"] {
        assert!(
            (number(&row[key]) - number(&played[key])).abs() < 1e-6,
            "{key}"
        );
    }
    assert!(number(&row["nodes_per_second"]) > 0.0);
    assert!(text(&sandbox.read("a.html")).contains("Error against speed"));
}

#[test]
#[cfg(unix)]
fn variants_that_differ_in_their_seed_are_not_told_apart_and_play_on_with_the_same_models() {
    let sandbox = Sandbox::for_training(300);
    let sweep = format!("{SWEEP} --vary seed=1,2 --nodes 50 --dir 'my, sweep'");
    let result = sandbox.json(&format!("{sweep} --games 2"));
    assert_eq!(result["best"], Value::Null);
    assert!(
        result["verdict"]
            .as_str()
            .unwrap()
            .contains("cannot be told apart")
    );
    let fitted = || {
        sandbox
            .path("my, sweep/2-2.esm")
            .metadata()
            .unwrap()
            .modified()
            .unwrap()
    };
    let before = fitted();
    sandbox.paste(result["next"]["command"].as_str().unwrap());
    assert_eq!(sandbox.games("my, sweep/match-2-to-8.txt").len(), 6);
    assert_eq!(
        rows(&sandbox.json(&format!("{sweep} --games 2")))[1]["games"],
        8
    );
    assert_eq!(fitted(), before);
    sandbox.fails(
        &format!("{sweep} --set stages=3"),
        &["stages = 6", "another --dir"],
    );
}

#[test]
fn a_share_of_the_games_gives_a_learning_curve() {
    let sandbox = Sandbox::for_training(1000);
    let result = sandbox.json(&format!(
        "{SWEEP} --set fit.validation=0.3 --vary data=0.02,1 --games 0 --report a.html"
    ));
    let [few, all] = rows(&result) else {
        panic!("{result}")
    };
    assert!(number(&few["error"]) > number(&all["error"]), "{result}");
    assert_eq!(all["elo"], Value::Null);
    assert!(
        result["method"]
            .as_str()
            .unwrap()
            .contains("the validation games")
    );
    let verdict = result["verdict"].as_str().unwrap();
    assert!(verdict.contains("more games will help"), "{verdict}");
    assert!(text(&sandbox.read("a.html")).contains("The learning curve"));
}

#[test]
fn a_board_with_no_built_in_set_is_judged_on_the_validation_games() {
    let sandbox = Sandbox::new();
    sandbox
        .json("selfplay gomoku --size 9 --model gomoku-hand --depth 1 --games 200 --out games.txt");
    let result = sandbox.json("sweep gomoku --size 9 games.txt --vary fit.epochs=1,2 --games 0");
    assert!(
        result["method"]
            .as_str()
            .unwrap()
            .contains("log loss on the validation games")
    );
    assert!(
        (0.1..1.0).contains(&number(&rows(&result)[0]["error"])),
        "{result}"
    );
}

#[test]
fn a_sweep_that_would_compare_nothing_is_refused_before_any_work() {
    let sandbox = Sandbox::for_training(10);
    for (flags, cause) in [
        ("--vary stages=4", "two values"),
        ("--vary stage=4,6", "did you mean `stages`"),
        ("--vary stages=4,99", "stages"),
        ("--vary net.width=32,64", "does not use that key"),
        ("--vary data=0,1", "a share above 0"),
        ("--vary seed=1,2 --vary seed=3,4", "given twice"),
    ] {
        sandbox.exits(2, &format!("{SWEEP} {flags} --dir work"), &[cause]);
    }
    assert!(!sandbox.path("work").exists());
}

#[test]
fn more_games_are_advised_for_a_large_model_on_few_games_and_not_for_a_tiny_one() {
    let sandbox = Sandbox::for_training(1500);
    let train = "train reversi games.txt --recipe small.toml --set fit.validation=0.5";
    let large = sandbox.json(&format!(
        "{train} --set 'patterns=a1 b1 c1 d1 e1 a2 b2 c2 d2 e2,c3 d3 e3 f3 c4 d4 e4 f4' --set tables.shrinkage=0"
    ));
    assert_eq!(large["advice"]["limit"], "data", "{}", large["advice"]);
    let tiny = sandbox.json(&format!("{train} --set patterns=a1 --set stages=1"));
    assert_ne!(tiny["advice"]["limit"], "data", "{}", tiny["advice"]);
    // A handful of weights cannot learn games by heart, so its two errors agree.
    let ratio = number(&tiny["training_error"]) / number(&tiny["validation_error"]);
    assert!((ratio - 1.0).abs() < 0.06, "{ratio}");
}

#[test]
#[cfg(unix)]
fn the_commands_that_follow_a_fit_run_as_they_are_written() {
    let sandbox = Sandbox::for_training(100);
    sandbox.write("my games/-a.txt", sandbox.read("games.txt"));
    sandbox.write("reversi-hand", "a file with a shipped model's name");
    let mut train =
        sandbox.command("train reversi 'my games' --recipe small.toml --epochs 1 --report a.html");
    let output = train
        .arg("--out")
        .arg(sandbox.path("my games/it's, wide.esm"))
        .output()
        .unwrap();
    let printed = text(&output.stdout);
    let commands: Vec<&str> = printed
        .lines()
        .filter_map(|line| line.strip_prefix("  "))
        .collect();
    let commands: Vec<&str> = commands
        .into_iter()
        .filter(|own| own.starts_with("evalsmith "))
        .collect();
    assert_eq!(commands.len(), 4, "{printed}{}", text(&output.stderr));

    let page = text(&sandbox.read("a.html"));
    let shown = page
        .split("<code>")
        .skip(1)
        .filter_map(|rest| rest.split("</code>").next());
    let shown: Vec<String> = shown
        .map(|own| own.replace("&#39;", "'").replace("&quot;", "\""))
        .collect();
    assert_eq!(shown, [commands[2], commands[0]]);

    // Its games alone would take a minute.
    sandbox.paste(&format!("{} --games 0", commands[0]));
    for command in &commands[1..3] {
        sandbox.paste(command);
    }
    // The launcher needs a compiler.
    sandbox.paste(&commands[3].replace("--route launcher --out bot", "--out bot.rs"));
}
