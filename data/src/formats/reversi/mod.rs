//! Reversi's own formats.

mod books;
mod egaroucid;
mod ggf;
mod logistello;
mod quest;
mod saved_game;
mod wthor;

use super::format::Format;
use super::grammar::SgfGame;
use evalsmith_engine::reversi::Reversi;

pub use books::program_of_book;
pub(crate) use egaroucid::random_opening;

const SGF: SgfGame = SgfGame {
    number: 2,
    usual_size: Some(8),
    sizes: None,
    rule: |_| None,
};

pub(crate) fn formats() -> Vec<Format<Reversi>> {
    let mut formats = Vec::from(
        [
            wthor::GRAMMAR,
            ggf::GRAMMAR,
            quest::GRAMMAR,
            saved_game::GRAMMAR,
            books::EDAX,
            books::EGAROUCID,
        ]
        .map(Format::of),
    );
    formats.extend([
        Format::sgf_of(SGF),
        Format::botzone(),
        Format::botzone_simple(),
        Format::of(logistello::GRAMMAR),
    ]);
    formats.extend(Format::common());
    formats.push(Format::of(egaroucid::GRAMMAR));
    formats
}
