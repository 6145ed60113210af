//! The limits and lines of `eval`, `solve` and `bench`.

use crate::sandbox::*;
use serde_json::Value;

fn words(list: &Value) -> Vec<&str> {
    list.as_array()
        .unwrap()
        .iter()
        .flat_map(Value::as_str)
        .collect()
}

#[test]
fn a_node_limit_repeats_and_gives_a_line_that_can_be_played() {
    let sandbox = Sandbox::new();
    for start in ["reversi f5d6c3", "gomoku h8 i9", "amazons"] {
        let [one, other] = [1, 2].map(|threads| {
            sandbox.json(&format!("eval {start} --nodes 20000 --threads {threads}"))
        });
        assert!(
            ["score", "line", "nodes", "depth"]
                .iter()
                .all(|key| one[key] == other[key]),
            "{one} {other}"
        );
        assert!(
            (20_000.0..21_000.0).contains(&number(&one["nodes"])),
            "{one}"
        );
        let line = words(&one["line"]);
        assert!(line.len() > 2, "{one}");
        assert!(one["move"] == line[0], "{one}");
        assert!(one.get("variations").is_none(), "{one}");
        sandbox.json(&format!("eval {start} {}", line.join(" ")));
    }
}

#[test]
fn several_best_moves_have_the_scores_of_searches_of_their_own() {
    let sandbox = Sandbox::new();
    let flags = "--model reversi-hand --depth";
    let listed = sandbox.json(&format!("eval reversi f5d6c3 {flags} 5 --multi-pv 3"));
    let variations = listed["variations"].as_array().unwrap();
    assert!(variations.len() == 3, "{listed}");
    assert!(variations[0]["line"] == listed["line"], "{listed}");
    for variation in variations {
        let line = words(&variation["line"]);
        let reply = sandbox.json(&format!("eval reversi f5d6c3 {} {flags} 4", line[0]));
        assert!(line.len() == 5, "{variation} {reply}");
        assert!(
            number(&variation["score"]) == -number(&reply["score"]),
            "{variation} {reply}"
        );
    }
    assert_eq!(
        sandbox.json("eval reversi --multi-pv 9")["variations"]
            .as_array()
            .unwrap()
            .len(),
        4
    );
    sandbox.exits(2, "eval reversi --multi-pv 0", &["--multi-pv"]);
}

#[test]
fn a_forced_win_ranks_first_among_the_best_moves() {
    let listed =
        Sandbox::new().json("eval gomoku h8 a1 i8 o1 j9 a15 j10 o15 --depth 8 --multi-pv 3");
    let variations = listed["variations"].as_array().unwrap();
    assert!(listed["exact"] == true, "{listed}");
    assert!(variations.len() == 3, "{listed}");
    assert!(variations[0]["score"] == 100.0, "{listed}");
}

#[test]
fn solve_gives_no_score_once_its_nodes_are_spent() {
    let sandbox = Sandbox::new();
    let result = &sandbox.json("solve reversi f5d6c3 --nodes 5000")["results"][0];
    assert!(result["solved"] == false, "{result}");
    assert!(result["score"].is_null(), "{result}");
    assert!(number(&result["nodes"]) < 10_000.0, "{result}");
    let result =
        &sandbox.json("solve gomoku h8 a1 i8 o1 j9 a15 j10 o15 --nodes 5000")["results"][0];
    assert!(result["solved"] == true, "{result}");
    assert!(result["score"] == 100, "{result}");
}

#[test]
fn bench_takes_a_node_limit_for_each_position() {
    let result = Sandbox::new().json("bench amazons --nodes 1000");
    // The late positions are proven in fewer.
    assert!(
        (500.0..1100.0).contains(&(number(&result["nodes"]) / number(&result["positions"]))),
        "{result}"
    );
}

#[test]
fn a_parameter_answers_to_both_of_its_names() {
    let sandbox = Sandbox::new();
    let nodes = |setting: &str| {
        sandbox.json(&format!("eval gomoku h8 i9 --depth 8 --set {setting}"))["nodes"].clone()
    };
    assert_eq!(nodes("razor=1"), nodes("razoring=1"));
    assert_ne!(nodes("razor=1"), nodes("razoring=50"));
}

#[test]
fn the_instruction_set_can_be_forced_and_a_wrong_one_is_refused() {
    let sandbox = Sandbox::new();
    let bench = |cpu| {
        sandbox
            .command("bench --depth 3 --nodes 5000 --json")
            .env("EVALSMITH_CPU", cpu)
            .output()
            .unwrap()
    };
    let [best, portable] = ["", "portable"]
        .map(|cpu| serde_json::from_slice::<serde_json::Value>(&bench(cpu).stdout).unwrap());
    assert_eq!(
        (&portable["nodes"], portable["cpu"].as_str()),
        (&best["nodes"], Some("portable"))
    );
    let refused = bench("mmx");
    assert_eq!(refused.status.code(), Some(2));
    assert!(
        text(&refused.stderr)
            .contains("EVALSMITH_CPU is \"mmx\", but this machine has only portable")
    );
}
