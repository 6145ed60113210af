//! Points and times as the protocol writes them.

use evalsmith_engine::botzone::BotzoneGame;

/// The time that stands for none.
pub(super) const NO_LIMIT: u32 = i32::MAX as u32;

pub(super) fn point_text<G: BotzoneGame>(game: &G, point: G::Move) -> String {
    game.coordinates(point)
        .iter()
        .map(i32::to_string)
        .collect::<Vec<_>>()
        .join(",")
}

pub(super) fn parse_point<G: BotzoneGame>(game: &G, text: &str) -> Option<G::Move> {
    let (x, y) = text.split_once(',')?;
    game.move_at(&[
        x.trim().parse::<u8>().ok()?.into(),
        y.trim().parse::<u8>().ok()?.into(),
    ])
}
