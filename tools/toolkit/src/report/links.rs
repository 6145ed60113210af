//! From a report to the next step: links into the page of `play`, and commands.

use crate::games::{AnyGame, AnyPosition};
use crate::play::USUAL_PORT;
use crate::text::quoted;
use evalsmith_arena::short_paths;
use evalsmith_engine::Game;
use std::path::Path;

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

/// A file in a command that a report suggests. Reports are passed on, so an absolute path loses its folders.
pub(super) fn path_in_command(path: &Path) -> String {
    if path.is_absolute() {
        short_paths(&[path]).remove(0)
    } else {
        path.display().to_string()
    }
}

/// What to do with the games of a match or a tournament, which are in `saved` if they were kept.
pub(super) fn review_step(game: &AnyGame, saved: Option<&Path>) -> (&'static str, String) {
    let text = match saved {
        Some(_) => "See where the games were lost:",
        None => "To see where the games were lost, play them again with --out games.txt, and then:",
    };
    let file = saved.map_or("games.txt".to_string(), path_in_command);
    let file = quoted(Path::new(&file));
    (
        text,
        format!(
            "evalsmith review {} {file} --games 40 --report review.html",
            game.arguments()
        ),
    )
}
