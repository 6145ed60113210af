//! A game that is typed on the command line, where a file's name could stand.

use crate::games::AnyGame;
use evalsmith_data::{Input, Record, archive_line, catalogue};
use evalsmith_engine::{Error, Game, Line};
use std::path::{Path, PathBuf};

/// The words as one text, unless they are meant as paths.
pub fn pasted_text(game: &AnyGame, words: &[PathBuf]) -> Option<String> {
    let text = words
        .iter()
        .map(|word| word.to_string_lossy())
        .collect::<Vec<_>>()
        .join(" ");
    let first = words.first()?;
    let is_input = first.exists()
        || first == Path::new("-")
        || catalogue().iter().any(|archive| archive.name == text);
    let is_record = text.trim_start().starts_with(['{', '[', '('])
        || game.parse_board(&text).is_some()
        || game.parse_moves(&text).is_ok();
    (!is_input && (is_record || !text.contains(['.', '/', '\\', '*']))).then_some(text)
}

/// The game that the words are, as moves or in any format of text, unless they are meant as paths.
pub fn pasted_game(game: &AnyGame, words: &[PathBuf]) -> Result<Option<Input>, Error> {
    let Some(mut text) = pasted_text(game, words) else {
        return Ok(None);
    };
    if let Ok(moves) = game.parse_moves(&text) {
        text = archive_line(
            game,
            &Record::new(Line::replay(game, game.start(), &moves)?),
        );
    } else if !text.trim().contains(char::is_whitespace) && !text.contains(['{', '[']) {
        game.parse_position(&text)
            .map_err(|error| error.context(format!("{text} is neither a file nor a game")))?;
    }
    Ok(Some(Input::text("the pasted game", text)))
}
