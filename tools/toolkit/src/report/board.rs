//! A position as a picture.

use crate::games::{AnyGame, AnyPosition};
use crate::html::{boards, page::Html};
use evalsmith_engine::Game;

pub(super) fn board(game: &AnyGame, position: &AnyPosition) -> Html {
    let rows = Vec::from_iter((0..game.size()).map(|y| game.row_number(y)));
    boards::board(&game.board_text(position), &rows, game.column_letters())
}

/// The same picture as a file of its own.
pub fn board_svg(game: &AnyGame, position: &AnyPosition) -> String {
    let size = (32 * game.size()).min(440);
    let start = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{size}\" font-family=\"sans-serif\""
    );
    board(game, position).0.replacen("<svg", &start, 1)
}
