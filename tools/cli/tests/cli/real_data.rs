//! Real archives and peers. Run with `cargo test -- --ignored`; a missing file is a failure.

use crate::bundles::rustc;
use crate::sandbox::*;
use evalsmith_engine::botzone::{Interaction, KEEP_RUNNING};
use evalsmith_engine::reversi::{Move, Reversi};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

fn data(name: &str) -> String {
    let folder = std::env::var("EVALSMITH_DATA")
        .unwrap_or(concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/data").to_string());
    let path = std::path::Path::new(&folder).join(name);
    path.canonicalize().unwrap_or_else(|error| panic!("{}: {error}", path.display())).display().to_string()
}

#[test]
#[ignore = "reads real data"]
fn inspect_gives_the_known_counts() {
    let sources = std::fs::read_to_string(data("reversi/SOURCES.tsv")).unwrap();
    let readable = ["logistello/", "egaroucid-textbook/", "openings/", "problems/", "exam/"];
    let rows: Vec<Vec<&str>> = sources
        .lines()
        .filter(|row| readable.iter().any(|folder| row.starts_with(folder)))
        .map(|row| row.split('\t').collect())
        .collect();
    assert_eq!(rows.len(), 13);
    for row in rows {
        let counts = Sandbox::new().json(&format!("inspect '{}'", data(&format!("reversi/{}", row[0]))));
        let positions = if row[0].ends_with(".obf") { "scored_positions" } else { "moves" };
        let keys = [
            "games",
            positions,
            "distinct",
            "black_wins",
            "white_wins",
            "draws",
            "unfinished",
            "games_with_pass",
            "rejected",
        ];
        for (key, expected) in keys.iter().zip(&row[5..]).filter(|(_, expected)| **expected != "-") {
            assert_eq!(counts[key].to_string(), *expected, "{key} of {}", row[0]);
        }
    }
}

#[test]
#[ignore = "reads real data"]
fn a_real_cut_off_download_is_refused() {
    Sandbox::new().fails(&format!("inspect '{}'", data("reversi/wthor/zips/WTH_2005.zip")), &["cut off"]);
}

#[test]
#[ignore = "reads real data"]
fn logistello_alone_trains_with_a_warning() {
    let (trained, warnings) =
        Sandbox::new().run(&format!("train reversi '{}' --recipe buro --epochs 1", data("reversi/logistello")));
    assert!(trained["games"] == 121_123 && warnings.contains("the scores are narrow"), "{warnings}");
}

#[test]
#[ignore = "reads real data"]
fn the_shipped_tables_are_more_accurate_than_zebras_and_ntests() {
    for (set, best_peer) in
        [("exam/exam", 7.29), ("problems/hard-20", 6.01), ("problems/hard-25", 4.47), ("problems/hard-30", 5.23)]
    {
        let figures = Sandbox::new()
            .json(&format!("accuracy reversi '{}' --model reversi-tables", data(&format!("reversi/{set}.obf"))));
        assert!(number(&figures["mae"]) < best_peer, "{set}: {}", figures["mae"]);
    }
}

#[test]
#[ignore = "reads real data"]
fn the_quick_problems_give_their_published_scores_and_moves() {
    for (set, empties) in
        [("problems/fforum-1-19", 19), ("problems/fforum-20-39", 22), ("problems/fforum-40-59", 22), ("exam/exam", 17)]
    {
        for threads in [1, 2] {
            let path = data(&format!("reversi/{set}.obf"));
            let solved =
                Sandbox::new().json(&format!("solve reversi '{path}' --empties 0-{empties} --threads {threads}"));
            let results = solved["results"].as_array().unwrap();
            assert!(
                !results.is_empty() && results.iter().all(|result| result["agrees"] == true),
                "{set} on {threads} threads"
            );
        }
    }
}

/// Plays each example turn, and checks the answers against the judge's lists of legal ones.
fn check_turns(bot: &dyn Fn() -> Command) {
    let examples = std::fs::read_to_string(data("botzone/reversi-turns.jsonl")).unwrap();
    assert_eq!(examples.lines().count(), 12);
    for example in examples.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        let interaction = if example["mode"] == "json" { Interaction::Json } else { Interaction::Simple };
        let read = |output: &str| interaction.read_response(&Reversi, output.lines().next().unwrap()).unwrap();
        if let Some(input) = example["stdin"].as_str() {
            let played = match read(&text(&feed(&mut bot(), input.as_bytes()).stdout)) {
                Move::Place(square) => json!([square.column(), square.row()]),
                Move::Pass => json!([-1, -1]),
            };
            assert!(example["legal"].as_array().unwrap().contains(&played), "{example}: {played}");
            continue;
        }
        let mut child = bot().stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
        for (input, output) in example["stdin"].as_array().unwrap().iter().zip(example["stdout"].as_array().unwrap()) {
            child.stdin.as_mut().unwrap().write_all(input.as_str().unwrap().as_bytes()).unwrap();
            let played = read(&lines.next().unwrap());
            assert_eq!(lines.next().unwrap(), KEEP_RUNNING);
            // The later requests answer the example's move, and fit no other.
            if played != read(output.as_str().unwrap()) {
                break;
            }
        }
        assert!(child.wait().unwrap().success());
    }
}

#[test]
#[ignore = "reads real data, and needs cargo-zigbuild, python3 and objdump"]
fn both_bundles_answer_the_judges_example_turns() {
    let sandbox = Sandbox::new();
    sandbox.json("bundle reversi --time 100 --out bot.rs");
    rustc(&sandbox, &["-O", "--edition", "2024"]);
    check_turns(&|| Command::new(sandbox.path("bot")));

    sandbox.json("bundle reversi --time 100 --route launcher --out folder");
    check_turns(&|| {
        let mut command = Command::new("python3");
        command.arg(sandbox.path("folder/launcher.py"));
        command
    });
    let library = sandbox.path("folder/data").read_dir().unwrap().next().unwrap().unwrap().path();
    let symbols = text(&Command::new("objdump").arg("-T").arg(library).output().unwrap().stdout);
    let minor =
        |version: &str| version.split(|letter: char| !letter.is_ascii_digit()).next().unwrap().parse::<u32>().unwrap();
    assert!(symbols.split("GLIBC_2.").skip(1).map(minor).max().unwrap() <= 23);
}

#[test]
#[ignore = "reads real data, and needs Debian's grhino"]
fn a_match_against_grhino_is_won_without_a_fault() {
    let rhino = "'protocol=gtp,depth=2,cmd=/usr/games/gtp-rhino -b 0 -m 2 -e 4 -w 4'";
    let openings = data("reversi/openings/xot-small.txt");
    let result = Sandbox::new()
        .json(&format!("match reversi --engine depth=6 --engine {rhino} --games 20 --openings '{openings}'"));
    assert!(result["faults"] == 0 && number(&result["elo_low"]) > 0.0, "{result}");
}
