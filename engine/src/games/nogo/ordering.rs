//! The three rows of a move: what is beside it, how near its empty neighbours are to being eyes, and what is at its corners.

use super::digits::{ARMS, DIAGONALS, Digits, FOURS, STRIDE, state_digits};
use super::rules::{GRID, Position};
use crate::GridPoint;

/// The crosses come twice: for a point that is the mover's alone, and for a shared one.
const FIRST_EYES: usize = 2 * FOURS;
const FIRST_CORNERS: usize = FIRST_EYES + FOURS;
pub(super) const ROWS: usize = FIRST_CORNERS + FOURS;

/// For each empty point, how closely it is surrounded, and by whom.
#[inline(always)]
fn enclosures(position: &Position) -> Digits {
    let empty = position.empty();
    let [left, right, above, below] = [empty << 1, empty >> 1, empty << STRIDE, empty >> STRIDE];
    let across = left | right;
    let along = above | below;
    let two_or_more = (left & right) | (above & below) | (across & along);
    let three_or_more = (left & right & along) | (above & below & across);

    let two = empty & two_or_more & !three_or_more;
    let more = empty & three_or_more;
    let own = GRID.neighbours(position.stones.mover);
    let other = GRID.neighbours(position.stones.opponent);
    // With one empty neighbour, the digit is 1 beside the mover's stones, 2 beside the opponent's and 3 beside both.
    // With two it is 4 more. With three or four it is 8 more, and so at most 10. A stone has 0.
    Digits::of_planes([empty & own, empty & other, two, more])
}

#[inline(always)]
pub(super) fn write_rows(position: &Position, moves: &[GridPoint], out: &mut Vec<[u32; 3]>) {
    let mine = position.legal();
    let theirs = position.legal_for(position.stones.opponent, position.stones.mover);
    let states = state_digits(position, mine, theirs);
    let arms = states.fours(ARMS);
    let eyes = enclosures(position).fours(ARMS);
    let corners = states.fours(DIAGONALS);
    out.reserve(moves.len());
    for played in moves {
        let cell = played.index();
        let is_shared = theirs & played.bit() != 0;
        out.push([
            u32::from(is_shared) * FOURS as u32 + arms[cell] as u32,
            FIRST_EYES as u32 + eyes[cell] as u32,
            FIRST_CORNERS as u32 + corners[cell] as u32,
        ]);
    }
}
