//! Connect Four learns from nothing: it plays itself, fits a model, and plays that against the best so far.

mod player;
mod rules;

use evalsmith_arena::{Improvement, Round, improve};
use evalsmith_engine::Error;
use evalsmith_trainer::Recipe;
use std::path::Path;

const RECIPE: &str = "game = 'connect4'\nstages = 1\nterms = ['fours']\ntables = { rate = 0.003, steps = 128 }";

fn learn(rounds: u32) -> Result<Vec<Round>, Error> {
    let folder = tempfile::tempdir().map_err(|error| Error::at("the folder for the games", error))?;
    let mut plan = Improvement::new(folder.path().into(), rounds, Recipe::parse(Path::new("connect4"), RECIPE)?);
    (plan.games, plan.depth) = (12_000, 2);
    improve(&rules::ConnectFour, &plan, &|_| {})
}

fn main() -> Result<(), Error> {
    for Round { number, result, .. } in learn(3)? {
        println!("round {number}: {:+.0} Elo ({:+.0} to {:+.0})", result.elo, result.elo_low, result.elo_high);
    }
    Ok(())
}

#[test]
fn it_beats_its_untrained_self() {
    let result = &learn(1).unwrap()[0].result;
    assert!(result.elo_low > 30.0, "{result:?}");
}

#[test]
fn the_rules_give_the_known_count_of_games_of_eight_moves() {
    // 5,673,234 sequences have eight moves, and 13,032 games end on the seventh.
    assert_eq!(evalsmith_engine::perft(&rules::ConnectFour, &[0, 0], 8), 5_673_234 + 13_032);
}
