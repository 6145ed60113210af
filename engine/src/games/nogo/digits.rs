//! The state of each point as a digit, and the places around a point whose digits make a row.

use super::rules::{GRID, Position};
use crate::games::digits::{self, MARGIN, Places, block, count_fours, unpair};

/// What a point can be, by its digit. A stone's number is its liberties.
pub(super) const STATES: [&str; 11] = [
    "edge", "dead", "mine", "theirs", "shared", "own1", "own2", "own3+", "other1", "other2",
    "other3+",
];
/// The digit of the first of the three live states.
pub(super) const FIRST_LIVE: usize = 2;
pub(super) const FOURS: usize = count_fours(STATES.len());

pub(super) const STRIDE: usize = GRID.stride();

/// The board takes 90 bits.
pub(super) type Digits = digits::Digits<96>;

/// A point's neighbours.
pub(super) const ARMS: Places = [MARGIN - 1, MARGIN + 1, MARGIN - STRIDE, MARGIN + STRIDE];
/// The points at its corners.
pub(super) const DIAGONALS: Places = [
    MARGIN - STRIDE - 1,
    MARGIN + STRIDE + 1,
    MARGIN - STRIDE + 1,
    MARGIN + STRIDE - 1,
];
/// The block of 2x2 whose top left it is.
pub(super) const BLOCK: Places = block(STRIDE);

/// The states of a cross's arms or of a block, as two pairs.
pub(super) fn states(four: usize) -> [[&'static str; 2]; 2] {
    unpair(four).map(|pair| unpair(pair).map(|digit| STATES[digit]))
}

/// `mine` and `theirs` are the points on which each side may play.
#[inline(always)]
pub(super) fn state_digits(position: &Position, mine: u128, theirs: u128) -> Digits {
    let [one, two] = position.short;
    let more = !(one | two);
    let own = position.stones.mover;
    let other = position.stones.opponent;
    let dead = position.empty() & !(mine | theirs);
    Digits::of_planes([
        dead | (theirs & !mine) | (own & !two) | (other & two),
        (mine ^ theirs) | (own & !one) | (other & more),
        (mine & theirs) | own,
        other,
    ])
}
