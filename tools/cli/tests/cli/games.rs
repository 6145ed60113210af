//! `selfplay`, `label` and `match`.

use crate::sandbox::*;
use std::collections::HashSet;

#[test]
fn selfplay_repeats_for_a_seed_and_never_across_seeds_or_shards() {
    let sandbox = Sandbox::new();
    let play = |flags: &str| {
        sandbox.json(&format!(
            "selfplay reversi --games 200 --depth 2 --exact 6 {flags} --out games.txt"
        ));
        sandbox.games("games.txt")
    };
    let whole = play("--threads 1");
    assert_eq!(play("--threads 3"), whole);
    assert_eq!(
        play("--shard 1/3"),
        whole.iter().skip(1).step_by(3).cloned().collect::<Vec<_>>()
    );
    assert_eq!(
        whole
            .iter()
            .chain(&play("--seed 2"))
            .collect::<HashSet<_>>()
            .len(),
        400
    );
    let counts = sandbox.json("inspect games.txt");
    assert_eq!(
        ["distinct", "rejected", "unfinished"].map(|key| number(&counts[key])),
        [200., 0., 0.]
    );
}

#[test]
fn selfplay_and_label_resume_to_the_same_bytes() {
    let sandbox = Sandbox::for_training(400);
    for command in [
        "selfplay reversi --games 1500 --depth 2 --exact 6",
        "label reversi games.txt --oracle depth=4,exact=8 --share 0.5",
    ] {
        let command = format!("{command} --threads 1");
        sandbox.json(&format!("{command} --out whole.gz"));
        sandbox.kill_midway(&format!("{command} --out part.gz"), "part.gz.partial", 1000);
        sandbox.write(
            "part.gz.partial",
            [sandbox.read("part.gz.partial"), b"f5d".to_vec()].concat(),
        );
        sandbox.fails(
            &format!("{command} --out part.gz --resume --seed 9"),
            &["seed=1", "seed=9"],
        );
        sandbox.json(&format!("{command} --out part.gz --resume"));
        assert!(
            sandbox.read("part.gz") == sandbox.read("whole.gz"),
            "{command}"
        );
    }
}

#[test]
fn late_labels_are_exact() {
    let sandbox = Sandbox::for_training(20);
    assert!(
        number(
            &sandbox.json("label reversi games.txt --empties 9 --out labelled.txt")["positions"]
        ) >= 20.0
    );
    let figures = sandbox.json("accuracy reversi labelled.txt --model reversi-hand --depth 9");
    assert!(
        figures["mae"] == 0.0 && figures["reference"] == "the exact scores in the file",
        "{figures}"
    );
}

#[test]
fn the_same_engine_scores_exactly_half_over_every_protocol() {
    let sandbox = Sandbox::new();
    let mut expected = None;
    for (protocol, flags) in [
        ("", ""),
        ("gtp", "gtp"),
        ("nboard", "nboard"),
        ("botzone", "botzone"),
        ("botzone-simple", "botzone"),
        ("botzone", "botzone --restart"),
    ] {
        let outside = format!(
            "name=other,protocol={protocol},cmd=\"{PROGRAM}\" engine reversi --model reversi-hand --depth 1 --hash 1 --protocol {flags}"
        );
        let second = if protocol.is_empty() {
            "name=other,model=reversi-hand"
        } else {
            &outside
        };
        let result = sandbox.json(&format!(
            "match reversi --engine model=reversi-hand --engine '{second}' --depth 1 --games 12 --out games.txt"
        ));
        assert_eq!(
            ["games", "elo", "faults"].map(|key| number(&result[key])),
            [12., 0., 0.],
            "{protocol}: {result}"
        );
        assert_eq!(
            &sandbox.games("games.txt"),
            expected.get_or_insert_with(|| sandbox.games("games.txt")),
            "{protocol}"
        );
    }
    let counts = sandbox.json("inspect games.txt");
    assert!(
        counts["distinct"] == 6 && counts["unfinished"] == 0 && counts["games_with_pass"] != 0,
        "{counts}"
    );
}

#[test]
fn sprt_stops_on_either_verdict() {
    let sandbox = Sandbox::new();
    for (engines, verdict) in [
        ("depth=3 --engine model=reversi-hand,depth=1", "h1"),
        ("model=reversi-hand,depth=1 --engine depth=3", "h0"),
    ] {
        let result = sandbox.json(&format!(
            "match reversi --engine {engines} --games 2000 --sprt -10,50"
        ));
        assert!(
            result["verdict"] == verdict
                && number(&result["games"]) < 200.0
                && number(&result["llr"]).abs() > 2.94,
            "{result}"
        );
    }
}

#[test]
fn a_match_starts_from_the_listed_openings() {
    let sandbox = Sandbox::new();
    sandbox.write("openings.txt", "f5d6c3\nF5 F6 E6\n");
    let command = "match reversi --engine depth=1 --engine depth=2 --games 4 --openings openings.txt --out games.txt";
    sandbox.json(command);
    let mut starts: Vec<String> = sandbox
        .games("games.txt")
        .iter()
        .map(|game| game[..6].to_string())
        .collect();
    starts.sort();
    assert_eq!(starts, ["f5d6c3", "f5d6c3", "f5f6e6", "f5f6e6"]);
    sandbox.write("openings.txt", "f5d6c3\nf5d6a1\n");
    sandbox.fails(command, &["openings.txt:2: move 3"]);
}

#[test]
fn a_bad_spec_is_wrong_usage() {
    let sandbox = Sandbox::new();
    for (spec, cause) in [
        ("new.esm", "model=new.esm"),
        ("time=fast", "milliseconds"),
        ("cmd=bot", "needs a protocol"),
        ("protocol=uci,cmd=bot", "unknown protocol"),
        ("protocol=gtp,cmd=\"bot", "not closed"),
        ("depth=1,depth=2", "twice"),
    ] {
        sandbox.exits(
            2,
            &format!("match reversi --engine depth=1 --engine {spec} --games 2"),
            &[cause],
        );
    }
    sandbox.exits(2, "match reversi --engine depth=1 --games 2", &["twice"]);
}

#[test]
fn improve_learns_from_nothing_and_resumes_to_the_same_model() {
    let sandbox = Sandbox::for_training(0);
    let improve = "improve reversi --recipe small.toml --rounds 2 --games 1500 --depth 2 --match-games 100 --dir";
    let rounds = &sandbox.json(&format!("{improve} whole"))["rounds"];
    assert!(
        rounds[0]["kept"] == true && number(&rounds[0]["result"]["elo_low"]) > 0.0,
        "{rounds}"
    );
    let winner = if rounds[1]["kept"] == true {
        "whole/round-2/model.esm"
    } else {
        "whole/round-1/model.esm"
    };
    assert!(sandbox.read("whole/best.esm") == sandbox.read(winner));
    sandbox.kill_midway(
        &format!("{improve} part"),
        "part/round-2/games.txt.gz.partial",
        1,
    );
    sandbox.fails(
        &format!("{improve} part --seed 2"),
        &["seed = 1", "seed = 2"],
    );
    sandbox.json(&format!("{improve} part"));
    assert!(sandbox.read("part/round-2/model.esm") == sandbox.read("whole/round-2/model.esm"));
}
