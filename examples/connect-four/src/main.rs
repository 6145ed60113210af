//! Connect Four learns from nothing: it plays itself, fits a model, and plays that against the best so far.

mod game;

use evalsmith_arena::{Improvement, Round, improve};
use evalsmith_engine::Error;
use evalsmith_trainer::Recipe;
use game::ConnectFour;
use std::path::Path;

const TABLES: &str = "kind = 'tables'\ntables = { rate = 0.003, steps = 128 }";
const NET: &str = "kind = 'net'\nnet = { rate = 0.05, steps = 64 }";

fn learn(kind: &str, rounds: u32) -> Result<Vec<Round>, Error> {
    let folder =
        tempfile::tempdir().map_err(|error| Error::io("the folder for the games", error))?;
    let recipe = format!("game = 'connect4'\nstages = 1\nterms = ['fours']\n{kind}");
    let mut plan = Improvement::new(
        folder.path().into(),
        rounds,
        Recipe::parse(Path::new("connect4"), &recipe)?,
    );
    plan.games = 3000;
    plan.depth = 2;
    improve(&ConnectFour, &plan, &|_| {})
}

fn main() -> Result<(), Error> {
    for (name, kind) in [("tables", TABLES), ("net", NET)] {
        for Round { number, result, .. } in learn(kind, 3)? {
            let (elo, low, high) = (result.elo, result.elo_low, result.elo_high);
            println!("{name}, round {number}: {elo:+.0} Elo ({low:+.0} to {high:+.0})");
        }
    }
    Ok(())
}

#[test]
fn tables_and_a_net_beat_their_untrained_selves() {
    for kind in [TABLES, NET] {
        let result = &learn(kind, 1).unwrap()[0].result;
        assert!(result.elo_low > 30.0, "{kind}: {result:?}");
    }
}

#[test]
fn it_conforms() {
    let shape = evalsmith_engine::Shape::new(&[], &["fours"], 1);
    assert_eq!(
        evalsmith_engine::check_conformance(&ConnectFour, &shape),
        Ok(())
    );
}

#[test]
fn the_rules_give_the_known_count_of_games_of_eight_moves() {
    // 5,673,234 sequences have eight moves, and 13,032 games end on the seventh.
    assert_eq!(
        evalsmith_engine::perft(&ConnectFour, &evalsmith_engine::Stones::EMPTY, 8),
        5_673_234 + 13_032
    );
}
