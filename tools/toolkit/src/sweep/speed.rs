//! How fast each model searches.

use crate::games::{AnyGame, AnyPosition};
use evalsmith_arena::Playable;
use evalsmith_engine::{Error, Game, Limits, SearchOptions, Searcher};
use evalsmith_trainer::Context;
use std::time::{Duration, Instant};

const ROUNDS: usize = 5;
const POSITIONS: usize = 8;
const TIME: Duration = Duration::from_millis(10);

/// Positions from the first half of the game, where the evaluation and no solver sets the pace.
fn sample<'a>(game: &AnyGame, all: impl Iterator<Item = &'a AnyPosition>) -> Vec<AnyPosition> {
    let middle = game.facts().usual_plies as usize / 2;
    let early: Vec<_> = all.filter(|own| game.ply(own) <= middle).copied().collect();
    if early.is_empty() {
        return vec![game.start()];
    }
    let step = early.len().div_ceil(POSITIONS);
    early.into_iter().step_by(step).collect()
}

/// The nodes a second of each, on one thread. They take turns, so that a busy moment of the machine hits all alike,
/// and the median round counts.
pub(super) fn speeds<'a>(
    game: &AnyGame,
    evaluators: &[<AnyGame as Game>::Evaluator],
    positions: impl Iterator<Item = &'a AnyPosition>,
    context: &Context,
) -> Result<Vec<f64>, Error> {
    let positions = sample(game, positions);
    let mut rounds = vec![Vec::new(); evaluators.len()];
    for _ in 0..ROUNDS {
        for (evaluator, own) in evaluators.iter().zip(&mut rounds) {
            context.cancel.check()?;
            let mut searcher = game.searcher(evaluator, &SearchOptions::default())?;
            // This touches the table's memory, which the first search would otherwise pay for.
            searcher.forget();
            let started = Instant::now();
            let search = |position| searcher.search(position, &Limits::time(TIME)).nodes;
            let nodes: u64 = positions.iter().map(search).sum();
            own.push(nodes as f64 / started.elapsed().as_secs_f64());
        }
    }
    let median = |mut own: Vec<f64>| {
        own.sort_by(f64::total_cmp);
        own[ROUNDS / 2].round()
    };
    Ok(rounds.into_iter().map(median).collect())
}
