//! All that the page draws of a game. It knows no rules itself.

use super::Request;
use super::reading::start_text;
use crate::games::Shown;
use evalsmith_data::{Record, archive_header, archive_line};
use evalsmith_engine::{Book, Error};
use serde_json::{Value, json};

pub(super) fn describe<G: Shown>(game: &G, played: G::Move) -> Value {
    json!({ "text": game.move_text(played), "squares": game.clicks(played), "isPass": Some(played) == game.pass() })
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

/// Each with its score for the mover, best first.
pub(super) fn book_moves<G: Shown>(
    game: &G,
    request: &Request,
    book: &Book,
) -> Result<Value, Error> {
    let (line, index) = request.line(game)?;
    let moves = book.moves(game, &line.positions()[index]);
    let scored = |(played, score)| json!({ "move": describe(game, played), "score": score });
    Ok(moves.into_iter().map(scored).collect())
}
