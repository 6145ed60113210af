//! Blocks of 2x2 squares, each marked with who gets there first. They show where the border runs, and how tight it is.

use super::board::{Board, Squares};
use super::race::Races;
use crate::games::digits::{Digits, block, count_fours, unpair};

/// What a square can be, by its digit. A contested one is named by who is first by queen moves, and then by king moves.
#[rustfmt::skip]
const STATES: [&str; 16] = [
    "closed", "own", "other", "unused3",
    "mine", "mine/mine", "mine/theirs", "mine/tied",
    "theirs", "theirs/mine", "theirs/theirs", "theirs/tied",
    "unused12", "tied/mine", "tied/theirs", "tied/tied",
];
pub(super) const ROWS: usize = count_fours(STATES.len());

/// Calls `visit` with the row of each block that has an amazon, or a square that one can reach.
#[inline(always)]
pub(super) fn each<S: Squares, F: FnMut(usize)>(board: Board<S>, races: &Races<S>, visit: F) {
    let Races { queen, king, .. } = races;
    let contested = queen.contested();
    let [own, other] = queen.within[2];
    // Each side has a bit for being no later by king moves, and one for being no later by queen moves.
    let planes = [
        ((contested & !king.first[1]) | board.mover).into(),
        ((contested & !king.first[0]) | board.opponent).into(),
        (own & !queen.first[1]).into(),
        (other & !queen.first[0]).into(),
    ];
    let live = own | other | board.mover | board.opponent;
    let beside = live | (live >> 1);
    let corners = (beside | (beside >> S::SIZE)) & (S::INSET[1] >> S::SIZE);
    if S::SIZE == 8 {
        each_at(Digits::<64>::of_planes(planes), corners, visit)
    } else {
        each_at(Digits::<112>::of_planes(planes), corners, visit)
    }
}

#[inline(always)]
fn each_at<S: Squares, F: FnMut(usize), const CELLS: usize>(
    digits: Digits<CELLS>,
    corners: S,
    mut visit: F,
) {
    let blocks = digits.fours(block(S::SIZE));
    for corner in corners.each() {
        visit(blocks[usize::from(corner)] as usize);
    }
}

/// One of the rows in words.
pub(super) fn describe(row: usize) -> String {
    let [one, other] = unpair(row).map(|pair| unpair(pair).map(|digit| STATES[digit]).join("-"));
    format!("diagonals {one} and {other}")
}
