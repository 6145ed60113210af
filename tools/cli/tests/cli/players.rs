//! A player's one name, in results, saved games and reports; and the memory that many players take.

use crate::sandbox::*;
use serde_json::{Value, json};
use std::path::Path;

const HAND: &str = "--engine model=reversi-hand,depth=1 --engine model=reversi-hand,depth=2";
const GAUNTLET: &str = "tournament gomoku --gauntlet --engine model=gomoku-hand,depth=1 \
    --engine protocol=botzone,cmd=./bot.sh --engine 'protocol=botzone,cmd=./bot.sh 2'";
const TABLES: &[u8] = include_bytes!("../fixtures/1/tables.esm");

/// With the matches and tournaments that release 190c720 saved.
fn released() -> Sandbox {
    let sandbox = Sandbox::new();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/190c720/matches");
    for entry in folder.read_dir().unwrap().map(Result::unwrap) {
        std::fs::copy(entry.path(), sandbox.path("").join(entry.file_name())).unwrap();
    }
    sandbox
}

fn names(result: &Value) -> Vec<&str> {
    let players = result["players"].as_array().unwrap().iter();
    let mut names: Vec<&str> = players
        .map(|player| player["name"].as_str().unwrap())
        .collect();
    names.sort();
    names
}

/// The number of games that `review` finds of a player, who has to have one side in each.
fn games_of(sandbox: &Sandbox, game_and_file: &str, player: &str) -> usize {
    let game = game_and_file.split(' ').next().unwrap();
    let result = sandbox.json(&format!(
        "review {game_and_file} --oracle model={game}-hand,depth=1,hash=1 --player '{player}'"
    ));
    let games = result["games"].as_array().unwrap();
    for game in games {
        for own in game["moves"].as_array().unwrap() {
            assert_eq!(game[own["side"].as_str().unwrap()], player);
        }
    }
    games.len()
}

#[test]
fn a_player_has_one_name_in_the_table_the_file_and_a_merge() {
    let sandbox = released();
    let whole = sandbox.json(&format!("{GAUNTLET} --games 2 --out whole.txt"));
    assert_eq!(names(&whole), ["bot.sh", "bot.sh 2", "gomoku-hand"]);
    for index in 0..2 {
        sandbox.json(&format!(
            "{GAUNTLET} --games 2 --shard {index}/2 --out part-{index}.txt"
        ));
    }
    assert_eq!(
        names(&sandbox.json("merge part-?.txt --out merged.txt")),
        names(&whole)
    );
    assert_eq!(games_of(&sandbox, "gomoku whole.txt", "bot.sh"), 2);
    assert_eq!(games_of(&sandbox, "gomoku whole.txt", "bot.sh 2"), 2);
}

#[test]
fn a_name_that_a_late_entrant_changes_is_changed_for_the_saved_games() {
    let sandbox = released();
    let first = "tournament gomoku --gauntlet --games 2 --out games.txt --engine model=gomoku-hand,depth=1 \
        --engine 'protocol=botzone,cmd=./bot.sh 2'";
    assert_eq!(names(&sandbox.json(first)), ["bot.sh", "gomoku-hand"]);
    sandbox.json(&format!(
        "{first} --engine protocol=botzone,cmd=./bot.sh --resume"
    ));
    assert_eq!(games_of(&sandbox, "gomoku games.txt", "bot.sh 2"), 2);
    assert_eq!(games_of(&sandbox, "gomoku games.txt", "bot.sh"), 2);
}

#[test]
fn the_releases_matches_resume_and_merge_under_todays_names() {
    let sandbox = released();
    assert_eq!(
        games_of(&sandbox, "reversi match.txt", "reversi-hand #2"),
        4
    );
    let saved = sandbox.games("match.txt");
    sandbox.json(&format!(
        "match reversi {HAND} --games 6 --out match.txt --resume"
    ));
    assert!(sandbox.games("match.txt").starts_with(&saved));
    assert_eq!(
        games_of(&sandbox, "reversi match.txt", "reversi-hand (depth 2)"),
        6
    );

    sandbox.json(&format!(
        "match reversi {HAND} --games 8 --shard 1/2 --out match-1.txt --resume"
    ));
    let merged = sandbox.json("merge match-?.txt --out merged.txt");
    let whole = sandbox.json(&format!("match reversi {HAND} --games 8"));
    for key in ["engines", "games", "pairs"] {
        assert_eq!(merged[key], whole[key], "{key}");
    }

    // These were saved with a time in each bot's spec, which is now refused.
    let bots = "--engine protocol=botzone,cmd=./bot.sh --engine 'protocol=botzone,cmd=./bot.sh \"1 2 3 5\"'";
    let result = sandbox.json(&format!(
        "match gomoku {bots} --games 4 --out bots.txt --resume"
    ));
    assert_eq!(result["games"], 4);
}

#[test]
fn the_releases_tournaments_resume_and_merge_and_pool_no_players() {
    let sandbox = released();
    let merged = sandbox.json("merge tournament-?.txt --out merged.txt");
    assert_eq!(
        names(&merged),
        ["reversi-hand #1", "reversi-hand #2", "reversi-hand #3"]
    );
    assert_eq!(games_of(&sandbox, "gomoku gauntlet.txt", "bot.sh #3"), 2);
    sandbox.json(&format!("{GAUNTLET} --games 4 --out gauntlet.txt --resume"));
    assert_eq!(games_of(&sandbox, "gomoku gauntlet.txt", "bot.sh 2"), 4);
}

#[test]
fn no_report_or_saved_game_has_the_home_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("ann/a.esm", TABLES);
    sandbox.write("ann/old/a.esm", TABLES);
    let home = sandbox.path("ann");
    let at = home.display();
    let run = |line: String| -> Value {
        let mut command = sandbox.command(&format!("{line} --depth 1 --report page.html --json"));
        let output = command.env("HOME", &home).output().unwrap();
        assert!(output.status.success(), "{}", text(&output.stderr));
        for file in ["page.html", "ann/games.txt"] {
            assert!(
                !text(&sandbox.read(file)).contains("ann/"),
                "{line}: {file}"
            );
        }
        serde_json::from_slice(&output.stdout).unwrap()
    };
    let contest = format!(
        "--engine model={at}/a.esm --engine model={at}/old/a.esm --games 2 --out {at}/games.txt"
    );
    assert_eq!(
        run(format!("match reversi {contest}"))["engines"],
        json!(["a.esm (depth 1)", "old/a.esm (depth 1)"])
    );
    let outside = format!(
        "--engine 'protocol=gtp,cmd=\"{PROGRAM}\" engine reversi --protocol gtp --depth 1 --model={at}"
    );
    let result = run(format!(
        "tournament reversi {contest} --gauntlet {outside}/a.esm' {outside}/old/a.esm'"
    ));
    assert!(
        names(&result)[2].ends_with(" --model=old/a.esm"),
        "{result}"
    );
    run(format!(
        "review reversi {at}/games.txt --games 1 --oracle model={at}/a.esm,depth=1,exact=0"
    ));
    run(format!(
        "tune reversi --engine model={at}/a.esm --param probcut=1:0:2 --games 2 --out {at}/tuned.esm"
    ));
}

#[test]
fn tune_refuses_an_output_that_is_named_as_another_format() {
    let sandbox = Sandbox::new();
    let arrays = include_bytes!("../fixtures/1/tables.npz");
    sandbox.write("mine.npz", arrays);
    let tune = "tune reversi --engine model=mine.npz,depth=1 --param probcut=1:0:2";
    sandbox.fails(
        &format!("{tune} --games 1000000 --out mine.npz"),
        &["no .npz", "--out mine.esm"],
    );
    assert_eq!(sandbox.read("mine.npz"), arrays);
    assert_eq!(sandbox.path("").read_dir().unwrap().count(), 1);
    assert_eq!(
        sandbox.json(&format!("{tune} --games 2 --out mine.esm"))["out"],
        "mine.esm"
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_gauntlet_needs_memory_only_for_the_games_in_play() {
    let sandbox = Sandbox::new();
    let model = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../models/net/reversi-net.esm");
    let mut different = String::new();
    for number in 0..30 {
        std::os::unix::fs::symlink(&model, sandbox.path(&format!("{number}.esm"))).unwrap();
        different += &format!(" --engine model={number}.esm,hash=1");
    }
    // Each of these models takes 35 MB.
    for engines in [" --engine model=0.esm,hash=1".repeat(200), different] {
        let line =
            format!("tournament reversi --gauntlet --depth 1 --games 2 --threads 1 {engines}");
        let output = crate::limits::under(&sandbox, "ulimit -d 450000", &line);
        assert!(output.status.success(), "{}", text(&output.stderr));
    }
}
