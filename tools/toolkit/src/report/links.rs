//! From a report to the next step: links into the page of `play`, and commands.

use crate::games::{AnyGame, AnyPosition};
use crate::play::USUAL_PORT;
use evalsmith_engine::Game;

pub(super) const ANALYSE: &str = "Analyse on the page";

/// The address of a game with its best lines shown, after `at` of its moves.
pub(super) fn page_address(
    game: &AnyGame,
    start: &AnyPosition,
    moves: &str,
    at: usize,
    model: Option<&str>,
) -> String {
    let mut query = form_urlencoded::Serializer::new(String::new());
    query.extend_pairs([
        ("game", game.variant().as_str()),
        ("you", "both"),
        ("analysis", "true"),
    ]);
    query.extend_pairs(model.map(|model| ("model", model)));
    query.extend_pairs((*start != game.start()).then(|| ("start", game.board_text(start))));
    if !moves.is_empty() {
        query.extend_pairs([("at", at.to_string().as_str()), ("moves", moves)]);
    }
    format!("http://127.0.0.1:{USUAL_PORT}/#{}", query.finish())
}
