//! All that the page draws of a game. It knows no rules itself.

use super::Request;
use super::reading::start_text;
use crate::games::Shown;
use evalsmith_data::{Record, archive_header, archive_line};
use evalsmith_engine::Error;
use serde_json::{Value, json};

/// A move's text, and the squares that are clicked to make it. A pass has none.
pub(super) fn describe<G: Shown>(game: &G, played: G::Move) -> Value {
    let coordinates = game.coordinates(played);
    let size = game.size() as i32;
    let squares = coordinates
        .chunks(2)
        .filter(|place| place[0] >= 0)
        .map(|place| place[1] * size + place[0]);
    json!({ "text": game.move_text(played), "squares": Value::from_iter(squares) })
}

pub(super) fn view<G: Shown>(game: &G, request: &Request) -> Result<Value, Error> {
    let (line, index) = request.line(game)?;
    let position = &line.positions()[index];
    let turn = |(position, &played)| json!({ "move": describe(game, played), "by": game.to_move(position).name() });
    let for_black = |position| Some(game.result(position)? * game.to_move(position).sign());
    let file = format!(
        "{}\n{}\n",
        archive_header(game, "by=play"),
        archive_line(game, &Record::new(line.clone()))
    );
    Ok(json!({
        "start": start_text(game, &line),
        "moves": game.moves_text(&line.placements(game)),
        "file": file,
        "turns": Value::from_iter(line.positions().iter().zip(line.moves()).map(turn)),
        "index": index,
        "cells": game.board_text(position)[..game.size() * game.size()],
        "toMove": game.to_move(position).name(),
        "legal": Value::from_iter(game.legal_moves(position).into_iter().map(|played| describe(game, played))),
        "result": for_black(position),
        "winningLine": game.winning_line(position),
        "forbidden": game.forbidden(position),
    }))
}
