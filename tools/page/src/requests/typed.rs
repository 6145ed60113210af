//! A position as `eval` takes it, with the moves that lead to it.

use evalsmith_engine::{Error, Game, Line};

/// The letters of the longest word for the side to move, and of a `;` after it.
const LONGEST_SIDE: usize = 6;

/// The board that a text opens with, and the moves after it.
fn board_and_moves<G: Game>(game: &G, text: &str) -> Option<(G::Position, Vec<G::Move>)> {
    let letters = text.char_indices().filter(|own| !own.1.is_whitespace());
    let mut ends = letters
        .skip(game.size() * game.size())
        .take(LONGEST_SIDE)
        .map(|(start, letter)| start + letter.len_utf8());
    ends.find_map(|end| {
        let board = game.parse_board(&text[..end])?.ok()?;
        Some((board, game.parse_moves(&text[end..]).ok()?))
    })
}

/// A board, moves from the start, or a board and then moves, on any number of lines.
pub(super) fn typed_line<G: Game>(game: &G, text: &str) -> Result<Line<G>, Error> {
    let end = game.parse_position(text)?;
    if game.parse_board(text).is_some() {
        let (board, moves) = board_and_moves(game, text).unwrap_or((end, Vec::new()));
        return Line::replay(game, board, &moves);
    }
    match game.parse_moves(text)? {
        moves if moves.is_empty() => Err(Error::new("there are no moves")),
        moves => Line::replay(game, game.start(), &moves),
    }
}
