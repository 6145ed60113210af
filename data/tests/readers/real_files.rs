//! Published archives, in `../shared/data` or `EVALSMITH_DATA`. The counts are those of its `SOURCES.tsv` files.

use crate::harness::*;
use evalsmith_data::{Archived, Input};
use evalsmith_engine::Game;
use evalsmith_engine::gomoku::{Gomoku, Rule};
use evalsmith_engine::reversi::Reversi;
use serde_json::Value;
use std::path::PathBuf;

fn path(name: &str) -> PathBuf {
    let usual = concat!(env!("CARGO_MANIFEST_DIR"), "/../../shared/data");
    PathBuf::from(std::env::var_os("EVALSMITH_DATA").unwrap_or(usual.into())).join(name)
}

fn file(name: &str) -> Input {
    Input::new(path(name))
}

#[test]
#[ignore = "needs ../shared/data"]
fn every_reversi_file_gives_its_published_counts() {
    let sources = std::fs::read_to_string(path("reversi/SOURCES.tsv")).unwrap();
    let mut rows = sources
        .lines()
        .map(|line| line.split('\t').collect::<Vec<_>>());
    let header = rows.next().unwrap();
    let mut checked = 0;
    for row in rows.filter(|row| path("reversi").join(row[0]).is_file()) {
        let number = |name: &str| {
            row[header.iter().position(|own| *own == name).unwrap()]
                .parse::<usize>()
                .ok()
        };
        let input = file(&format!("reversi/{}", row[0]));
        match (row[0], number("games"), number("positions")) {
            ("wthor/zips/WTH_2005.zip", ..) => {
                assert!(refusal(&Reversi, &input).contains("cut off"))
            }
            // Its first game is on 4x4.
            ("samples/ggs-variants.ggf", ..) => {
                assert_eq!(reading(&Reversi, &input).counts(), [2, 104, 1])
            }
            (name, Some(games), Some(moves)) => {
                let found = reading(&Reversi, &input);
                let wins = ["black_wins", "white_wins", "draws"].map(|name| number(name).unwrap());
                assert_eq!(found.counts(), [games, moves, 0], "{name}");
                assert_eq!(found.wins(), wins, "{name}");
            }
            (name, None, Some(positions)) => assert_eq!(
                reading(&Reversi, &input).scores().len(),
                positions,
                "{name}"
            ),
            (name, ..) => assert!(
                reading(&Reversi, &input).warnings.contains("list of names"),
                "{name}"
            ),
        }
        assert!(
            variants(&input) == ["reversi"] || row[0].ends_with("2005.zip"),
            "{}",
            row[0]
        );
        checked += 1;
    }
    assert!(checked > 70);
    for name in ["early.txt", "after-hard-30.txt", "small-35.obf"]
        .map(|name| format!("reversi/reference/{name}"))
    {
        let lines = std::fs::read_to_string(path(&name)).unwrap();
        let count = lines
            .lines()
            .filter(|line| !line.is_empty() && !line.starts_with('#'))
            .count();
        assert_eq!(
            reading(&Reversi, &file(&name)).scores().len(),
            count,
            "{name}"
        );
    }
}

#[test]
#[ignore = "needs ../shared/data"]
fn every_gomoku_file_gives_its_published_counts() {
    let large = Gomoku::new(20, Rule::Freestyle).unwrap();
    for (name, game, games, black_wins) in [
        ("gomocup2024-freestyle15.zip", gomoku(), 4776, 2398),
        ("gomocup2021-standard15.zip", standard(), 2496, 1309),
        ("gomocup2016-freestyle20.zip", large, 1092, 542),
        ("openings.txt", gomoku(), 36, 0),
    ] {
        let input = file(&format!("gomoku/{name}"));
        let found = reading(&game, &input);
        assert_eq!(found.records.len(), games, "{name}");
        assert_eq!(found.wins()[0], black_wins, "{name}");
        assert_eq!(found.summary.rejected, 0, "{name}");
        assert_eq!(variants(&input), [game.variant()], "{name}");
    }
    assert!(refusal(&gomoku(), &file("gomoku/gomocup2016-renju15.zip")).contains("--rule renju"));
}

#[test]
#[ignore = "needs ../shared/data"]
fn the_renju_games_give_their_published_counts_and_ten_fouls() {
    let game = Gomoku::new(15, Rule::Renju).unwrap();
    let found = reading(&game, &file("gomoku/gomocup2016-renju15.zip"));
    assert_eq!(found.counts(), [180, 7912, 0]);
    assert_eq!(found.wins(), [90, 87, 3]);
    let lines = found.records.iter().map(|record| &record.line);
    let moves = lines.flat_map(|line| line.positions().iter().zip(line.moves()));
    assert_eq!(
        moves
            .filter(|(position, played)| game.is_foul(position, **played))
            .count(),
        10
    );
}

fn check_botzone<G: Archived>(game: &G, matches: usize, wins: [usize; 3]) {
    let input = file(&format!("botzone/{}.matches", game.name()));
    let found = reading(game, &input);
    assert_eq!(
        found.records.len() + found.summary.rejected as usize,
        matches
    );
    assert_eq!(found.wins(), wins);
    assert_eq!(variants(&input), [game.variant()]);
    // The folder holds every game's matches, and the examples of turns.
    assert_eq!(reading(game, &file("botzone")).counts(), found.counts());
    let examples =
        std::fs::read_to_string(path(&format!("botzone/{}-turns.jsonl", game.name()))).unwrap();
    for example in examples
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap())
    {
        if let (Some(turn), Some("json")) = (example["stdin"].as_str(), example["mode"].as_str()) {
            let position = *reading(game, &text(turn)).records[0].line.end();
            assert_eq!(
                example["legal_count"],
                game.count_moves(&position),
                "{turn}"
            );
        }
    }
}

#[test]
#[ignore = "needs ../shared/data"]
fn every_botzone_file_gives_its_published_counts() {
    check_botzone(&Reversi, 5, [1, 0, 1]);
    check_botzone(&gomoku(), 5, [1, 1, 1]);
    check_botzone(&amazons(8), 3, [1, 0, 0]);
}
