//! Amazons' own formats.

mod championship;

use super::format::Format;
use super::grammar::SgfGame;
use evalsmith_engine::amazons::Amazons;

const SGF: SgfGame = SgfGame {
    number: 18,
    usual_size: Some(10),
    sizes: Some([8, 10]),
    rule: |_| None,
};

pub(crate) fn formats() -> Vec<Format<Amazons>> {
    let own = [
        Format::sgf_of(SGF),
        Format::of(championship::GRAMMAR),
        Format::botzone(),
        Format::botzone_simple(),
    ];
    own.into_iter().chain(Format::common()).collect()
}
