//! `tournament`, and the ladder. The intervals of the ratings are tested in the arena.

use crate::sandbox::*;
use serde_json::Value;

const WEAK: &str = "--engine name=weak,model=reversi-hand,depth=1,exact=0,hash=1";
const MIDDLE: &str = "--engine name=middle,model=reversi-tables,depth=1,exact=0,hash=1";
const STRONG: &str = "--engine name=strong,model=reversi-tables,depth=5,exact=8,hash=1";

fn column(result: &Value, key: &str) -> Vec<Value> {
    result["players"]
        .as_array()
        .unwrap()
        .iter()
        .map(|player| player[key].clone())
        .collect()
}

#[test]
fn players_are_ranked_with_intervals_a_cross_table_and_a_report() {
    let sandbox = Sandbox::new();
    let result = sandbox.json(&format!(
        "tournament reversi {MIDDLE} {WEAK} {STRONG} --games 30 --report page.html"
    ));
    assert_eq!(column(&result, "name"), ["strong", "middle", "weak"]);
    assert_eq!(
        (&result["games"], column(&result, "games")),
        (&90.into(), vec![60.into(); 3])
    );
    assert!(column(&result, "elo").iter().map(number).sum::<f64>().abs() < 0.01);
    for (rank, player) in result["players"].as_array().unwrap().iter().enumerate() {
        assert!(number(&player["elo_low"]) < number(&player["elo"]));
        assert!(number(&player["elo"]) < number(&player["elo_high"]));
        assert!(player["against"][rank].is_null());
    }
    assert_eq!(
        result["players"][0]["against"][2]["wins"],
        result["players"][2]["against"][0]["losses"]
    );
    assert!(text(&sandbox.read("page.html")).contains("strong is the strongest"));
}

#[test]
fn a_gauntlet_plays_only_the_first_players_games() {
    let result = Sandbox::new().json(&format!(
        "tournament reversi {MIDDLE} {WEAK} {STRONG} --games 10 --gauntlet"
    ));
    assert_eq!(column(&result, "name"), ["strong", "middle", "weak"]);
    assert_eq!(column(&result, "games"), [10, 20, 10]);
}

#[test]
fn a_late_entrant_and_shards_give_the_result_of_one_run() {
    let sandbox = Sandbox::new();
    let two = format!("{WEAK} {MIDDLE} --games 8");
    let three = format!("{WEAK} {MIDDLE} {STRONG} --games 8");
    let whole = sandbox.json(&format!("tournament reversi {three}"));

    sandbox.json(&format!("tournament reversi {two} --out games.txt"));
    let before = sandbox.games("games.txt");
    let late = sandbox.json(&format!(
        "tournament reversi {three} --out games.txt --resume"
    ));
    let after = sandbox.games("games.txt");
    assert!(after.len() == 24);
    assert!(before.iter().all(|game| after.contains(game)));

    for index in 0..2 {
        let line = format!("tournament reversi {three} --shard {index}/2 --out part-{index}.txt");
        let said = text(&sandbox.command(&line).output().unwrap().stdout);
        assert!(
            said.contains("evalsmith merge") && !said.contains("--games"),
            "{said}"
        );
    }
    let merged = sandbox.json("merge part-0.txt part-1.txt --out merged.txt");
    for key in ["name", "elo", "elo_low", "games", "against"] {
        assert_eq!(column(&late, key), column(&whole, key), "{key}");
        assert_eq!(column(&merged, key), column(&whole, key), "{key}");
    }

    sandbox.fails(
        &format!("tournament reversi {WEAK} {STRONG} --games 8 --out games.txt --resume"),
        &["middle"],
    );
    assert_eq!(sandbox.games("games.txt"), after);
}

#[test]
fn one_player_is_no_tournament() {
    Sandbox::new().exits(
        2,
        &format!("tournament reversi {WEAK} --games 2"),
        &["2 to 200 players"],
    );
}

#[test]
fn every_game_has_a_ladder_that_rises() {
    let sandbox = Sandbox::new();
    for game in ["reversi", "gomoku", "amazons", "nogo", "ataxx"] {
        let result = sandbox.json(&format!(
            "match {game} --engine level=4 --engine level=1 --games 12"
        ));
        assert!(number(&result["score"]) > 0.7, "{game}: {result}");
        sandbox.exits(
            2,
            &format!("match {game} --engine level=9 --engine level=1 --games 2"),
            &["levels 1 to 8"],
        );
    }
}

#[test]
fn ratings_are_anchored_to_a_level_whoever_else_plays() {
    let sandbox = Sandbox::new();
    let levels = "--engine level=1 level=2 --games 8";
    for index in 0..2 {
        sandbox.json(&format!(
            "tournament reversi {levels} {MIDDLE} --shard {index}/2 --out part-{index}.txt"
        ));
    }
    let alone = sandbox.json(&format!("tournament reversi {levels}"));
    let merged = sandbox.json("merge part-0.txt part-1.txt --out merged.txt");
    for result in [&alone, &merged] {
        let rank = column(result, "level").iter().position(|level| level == 1);
        assert_eq!(result["anchor"], 1);
        assert_eq!(result["players"][rank.unwrap()]["elo"], 0.0);
    }
    assert_eq!(
        alone["players"][0]["description"],
        "level 2 (reversi-hand, 300 nodes)"
    );
}
