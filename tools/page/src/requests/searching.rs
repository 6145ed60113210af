//! Searches. Each begins with an empty table, so that one to a depth or to a number of nodes repeats exactly.

use super::view::describe;
use super::{Host, Request};
use crate::games::Shown;
use crate::losses::{compare, is_blunder};
use evalsmith_engine::{Analysis, Error, Limits, SearchOptions, Searcher, Variation};
use serde_json::{Value, json};
use std::time::Duration;

/// The longest that a search may take, in milliseconds.
const MOST_TIME: u64 = 30_000;
const MOST_LINES: usize = 8;

fn limits(request: &Request, host: &dyn Host) -> Limits {
    let milliseconds = request.time.unwrap_or(MOST_TIME).min(MOST_TIME);
    Limits {
        depth: request.depth,
        nodes: request.nodes,
        move_time: Some(Duration::from_millis(milliseconds)),
        ..host.limits()
    }
}

fn result<G: Shown>(game: &G, analysis: &Analysis<G::Move>) -> Value {
    let line = |variation: &Variation<G::Move>| {
        json!({
            "move": describe(game, variation.played),
            "score": variation.score,
            "exact": variation.exact,
            "line": Value::from_iter(variation.pv.iter().map(|&played| game.move_text(played))),
        })
    };
    json!({
        "best": analysis.best.map(|best| game.move_text(best)),
        "score": analysis.score,
        "exact": analysis.exact,
        "depth": analysis.depth,
        "nodes": analysis.nodes,
        "lines": Value::from_iter(analysis.variations.iter().map(line)),
    })
}

pub(super) fn search<G: Shown>(
    game: &G,
    request: &Request,
    evaluator: &G::Evaluator,
    host: &dyn Host,
) -> Result<Value, Error> {
    let (line, index) = request.line(game)?;
    let lines = request.lines.unwrap_or(0).min(MOST_LINES);
    let limits = Limits {
        multi_pv: lines,
        // The page's opponent asks for a move alone, and its analysis for lines.
        hurry_forced_moves: lines == 0,
        ..limits(request, host)
    };
    let mut progress = |analysis: &Analysis<G::Move>| host.progress(&result(game, analysis));
    let mut searcher = game.searcher(evaluator, &SearchOptions::default())?;
    Ok(result(
        game,
        &searcher.search_with_progress(&line.positions()[index], &limits, &mut progress),
    ))
}

/// The scores are Black's.
pub(super) fn judge<G: Shown>(
    game: &G,
    request: &Request,
    evaluator: &G::Evaluator,
    host: &dyn Host,
) -> Result<Value, Error> {
    let (line, index) = request.line(game)?;
    let limits = limits(request, host);
    let position = &line.positions()[index];
    let played = line.moves().get(index);
    let played = *played.ok_or_else(|| Error::new("there is no move to judge"))?;
    let mut searcher = game.searcher(evaluator, &SearchOptions::default())?;
    let [(best, best_score), (_, score)] = compare(game, position, played, |own| {
        Ok(searcher.search(own, &limits))
    })?;
    let sign = game.to_move(position).sign() as f32;
    Ok(json!({
        "best": game.move_text(best),
        "before": best_score * sign,
        "after": score * sign,
        "isBlunder": is_blunder(game, best_score, score),
    }))
}
