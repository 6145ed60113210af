//! Gomoku's own formats.

mod championship;
mod offsets;
mod psq;
mod renjunet;
mod samples;

use super::claim::{CARO, FREESTYLE, RENJU, STANDARD};
use super::format::Format;
use super::grammar::SgfGame;
use evalsmith_engine::gomoku::Gomoku;

const SGF: SgfGame = SgfGame {
    number: 4,
    usual_size: Some(15),
    sizes: Some([5, 26]),
    rule: sgf_rule,
};

/// c-gomoku-cli gives the number that the rule has in Gomocup's protocol, and other programs a name.
fn sgf_rule(text: &str) -> Option<&'static str> {
    match text.to_lowercase().replace(['-', ' '], "").as_str() {
        "0" => Some(FREESTYLE),
        "1" => Some(STANDARD),
        "4" => Some(RENJU),
        "8" | "9" => Some(CARO),
        name => [RENJU, CARO, FREESTYLE, STANDARD]
            .into_iter()
            .find(|rule| name.contains(rule)),
    }
}

pub(crate) fn formats() -> Vec<Format<Gomoku>> {
    let mut formats =
        Vec::from([psq::GRAMMAR, renjunet::GRAMMAR, championship::GRAMMAR].map(Format::of));
    formats.extend([
        Format::sgf_of(SGF),
        Format::botzone(),
        Format::botzone_simple(),
    ]);
    formats.extend([samples::GRAMMAR, offsets::GRAMMAR].map(Format::of));
    formats.extend(Format::common());
    formats
}
