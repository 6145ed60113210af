//! Positions for a starting model to label. A fit that also sees those cannot forget what the model knew of them.

use crate::dataset::inputs::Entry;
use crate::dataset::labels::labelled_positions;
use evalsmith_data::Record;
use evalsmith_engine::{Error, Evaluator, Game, Limits, Line, Random, SearchOptions, Searcher};
use evalsmith_models::{Model, default_model};

/// The share of the positions that are moved off their game's path, where a search spends most of its time.
const OFF_PATH: f64 = 0.5;
/// The most random moves that lead there.
const MOST_STRAYS: usize = 3;
/// Games that stand in for the built-in ones, in a variant that has none.
const QUICK_GAMES: u64 = 2000;
/// The most moves that such a game chooses among.
const MOST_CANDIDATES: usize = 8;
/// What the scores of a model count for if there is nothing to judge it by.
const USUAL_WEIGHT: f32 = 0.25;

/// Tries at a position off the path on which to compare the new model with its parent. About half give one.
const PROBES: usize = 8000;
/// The search that scores each.
const PROBE_DEPTH: u32 = 2;
const PROBE_NODES: u64 = 300;

/// The game's strongest shipped model.
pub(super) fn shipped<G: Game>(game: &G) -> Option<G::Evaluator> {
    Model::open(default_model(game)?).ok()?.evaluator(game).ok()
}

/// Positions a few random moves from those of `on_path`, each with the score of a short search by `judge`.
pub(super) fn probes<G: Game>(
    game: &G,
    judge: &G::Evaluator,
    on_path: &[G::Position],
    random: &mut Random,
) -> Result<Vec<(G::Position, f32)>, Error> {
    let options = SearchOptions {
        table_megabytes: 1,
        ..SearchOptions::default()
    };
    let limits = Limits {
        nodes: Some(PROBE_NODES),
        ..Limits::depth(PROBE_DEPTH)
    };
    let mut searcher = game.searcher(judge, &options)?;
    let probe = |_| {
        let position = stray(game, random.pick(on_path)?, random)?;
        Some((position, searcher.search(&position, &limits).score))
    };
    Ok((0..PROBES.min(on_path.len())).filter_map(probe).collect())
}

/// A position a few random moves from this one, or `None` if this one is to be taken as it is.
pub(super) fn stray<G: Game>(
    game: &G,
    position: &G::Position,
    random: &mut Random,
) -> Option<G::Position> {
    if random.unit() >= OFF_PATH {
        return None;
    }
    let mut position = *position;
    for _ in 0..=random.below(MOST_STRAYS) {
        position = game.play(&position, *random.pick(&game.opening_moves(&position))?)?;
    }
    game.result(&position).is_none().then_some(position)
}

/// Games in which each move is the one that `parent` likes best of a few random ones.
pub(super) fn quick_games<G: Game>(game: &G, parent: &G::Evaluator, seed: u64) -> Vec<Entry<G>> {
    let play = |number: u64| {
        let mut random = Random::new(seed, number);
        let candidates = 1 + random.below(MOST_CANDIDATES);
        let mut line = Line::new(game.start());
        loop {
            let moves = game.opening_moves(line.end());
            let best = (0..candidates)
                .filter_map(|_| {
                    let played = *random.pick(&moves)?;
                    Some((played, -parent.evaluate(&game.play(line.end(), played)?)))
                })
                .max_by(|one, other| one.1.total_cmp(&other.1));
            if !best.is_some_and(|(played, _)| line.push(game, played)) {
                break;
            }
        }
        Entry {
            record: Record::new(line),
            weight: 1.0,
            validation: false,
            is_repeat: false,
        }
    };
    (0..QUICK_GAMES).map(play).collect()
}

/// What the parent's scores count for: 1 if it is as accurate as the shipped model on the `games` that are set aside.
/// It falls steeply from there, so that a poor parent does not hold back better data.
pub(super) fn weight<G: Game>(
    game: &G,
    parent: &G::Evaluator,
    shipped: Option<&G::Evaluator>,
    games: &[Entry<G>],
) -> f32 {
    let error = |evaluator: &G::Evaluator| {
        let outcome = |score: f32| f64::from(game.scale().expectation(score));
        games
            .iter()
            .filter(|entry| entry.validation)
            .flat_map(|entry| labelled_positions(game, &entry.record, 0.0))
            .map(|(_, position, scores)| {
                (outcome(evaluator.evaluate(position)) - outcome(scores.result)).abs()
            })
            .sum::<f64>()
    };
    let own = error(parent);
    match shipped {
        Some(shipped) if own > 0.0 => (error(shipped) / own).min(1.0).powi(4) as f32,
        _ => USUAL_WEIGHT,
    }
}
