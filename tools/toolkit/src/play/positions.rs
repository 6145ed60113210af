//! `/api/position`: a position, a move or hints in one reply, for scripts. The page asks `/api/engine`.

use super::Site;
use crate::analysis::moves::move_values;
use crate::games::{AnyGame, AnyMove, AnyPosition};
use evalsmith_engine::botzone::BotzoneGame;
use evalsmith_engine::{Error, Evaluator, Game, Limits, Line, SearchOptions, Searcher};
use evalsmith_models::Model;
use serde::Deserialize;
use serde_json::{Value, json};
use std::sync::PoisonError;
use std::time::Duration;

/// The longest that a request may think, in milliseconds.
const MOST_TIME: u64 = 5000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Request {
    game: String,
    model: String,
    /// The moves from the start.
    #[serde(default)]
    moves: String,
    #[serde(default)]
    want: Want,
    depth: Option<u32>,
    time: Option<u64>,
}

#[derive(Clone, Copy, Default, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Want {
    #[default]
    Position,
    /// The position after the engine's move.
    Move,
    /// The position, with the values of its moves.
    Hints,
}

impl Site {
    pub fn position(&self, body: &[u8]) -> Result<Value, Error> {
        let request: Request = serde_json::from_slice(body)
            .map_err(|error| Error::at("the request is malformed", error))?;
        let model = self.model(&request.model)?;
        let free = self.turns.iter().find_map(|turn| turn.try_lock().ok());
        let _turn =
            free.unwrap_or_else(|| self.turns[0].lock().unwrap_or_else(PoisonError::into_inner));
        position(&AnyGame::named(&request.game)?, model, &request)
    }
}

fn position(game: &AnyGame, model: &Model, request: &Request) -> Result<Value, Error> {
    let (evaluator, mut line) = (
        model.evaluator(game)?,
        Line::replay(game, game.start(), &game.parse_moves(&request.moves)?)?,
    );
    line.pass_if_forced(game);
    let mut limits = Limits::time(Duration::from_millis(
        request.time.unwrap_or(MOST_TIME).min(MOST_TIME),
    ));
    (limits.depth, limits.exact_within) = (request.depth, 0);
    let searcher = || game.searcher(&evaluator, &SearchOptions::default());
    if request.want == Want::Move
        && searcher()?
            .search(line.end(), &limits)
            .best
            .is_some_and(|best| line.push(game, best))
    {
        line.pass_if_forced(game);
    }
    let (end, size) = (line.end(), game.size());
    let hints = if request.want == Want::Hints {
        move_values(game, end, &evaluator, &mut searcher()?, &limits)
    } else {
        Vec::new()
    };
    let describe = |played: AnyMove| {
        let squares = game.coordinates(played);
        let squares: Vec<i32> = squares
            .chunks(2)
            .filter(|place| place[0] >= 0)
            .map(|place| place[1] * size as i32 + place[0])
            .collect();
        json!({ "text": game.move_text(played), "squares": squares })
    };
    let played = |(position, &played): (&AnyPosition, &AnyMove)| json!({ "move": describe(played), "by": game.to_move(position).name() });
    let for_black =
        |position: &AnyPosition, score: f32| score * game.to_move(position).sign() as f32 + 0.0;
    Ok(json!({
        "name": game.name(), "size": size, "rows": Vec::from_iter((0..size).map(|y| game.row_number(y))), "cells": game.board_text(end)[..size * size],
        "toMove": game.to_move(end).name(), "legal": Value::from_iter(game.legal_moves(end).into_iter().map(describe)),
        "history": Value::from_iter(line.positions().iter().zip(line.moves()).map(played)), "text": game.moves_text(&line.placements(game)),
        "scores": Value::from_iter(line.positions().iter().map(|position| for_black(position, evaluator.evaluate(position)))),
        "result": game.result(end).map(|score| for_black(end, score as f32)), "unit": game.about().unit, "style": game.about().board,
        "hints": Value::from_iter(hints.iter().map(|&(played, score)| json!({ "move": describe(played), "score": score }))),
    }))
}
