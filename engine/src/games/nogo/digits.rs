//! A digit for each point, and the numbers of four such digits.
//!
//! The four neighbours of a point are two opposite pairs, and a block of 2x2 is two diagonals. The board's symmetries
//! swap the points of a pair, and the pairs. So an unordered pair of unordered pairs numbers all images alike.

use super::rules::{GRID, Position};

/// What a point can be, by its digit. A stone's number is its liberties.
pub(super) const STATES: [&str; 11] = [
    "edge", "dead", "mine", "theirs", "shared", "own1", "own2", "own3+", "other1", "other2",
    "other3+",
];
/// The digit of the first of the three live states.
pub(super) const FIRST_LIVE: usize = 2;
const PAIRS: usize = STATES.len() * (STATES.len() + 1) / 2;
pub(super) const FOURS: usize = PAIRS * (PAIRS + 1) / 2;

pub(super) const STRIDE: usize = GRID.stride();
/// The bits of a bitboard that are looked at, rounded up to whole vectors.
const CELLS: usize = 96;
/// Cells off the board, before and after those.
const MARGIN: usize = 16;

/// Two pairs of places, counted from [`MARGIN`] cells before a point.
type Places = [usize; 4];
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
pub(super) const BLOCK: Places = [MARGIN, MARGIN + STRIDE + 1, MARGIN + 1, MARGIN + STRIDE];

/// Each bit of a byte as a byte of its own.
static SPREAD: [u64; 256] = {
    let mut spread = [0; 256];
    let mut byte = 1;
    while byte < 256 {
        spread[byte] = (spread[byte >> 1] << 8) | (byte as u64 & 1);
        byte += 1;
    }
    spread
};

/// The number of an unordered pair.
#[inline(always)]
fn pair(one: i16, other: i16) -> i16 {
    let high = one.max(other);
    ((high.wrapping_mul(high.wrapping_add(1))) >> 1).wrapping_add(one.min(other))
}

/// Undoes [`pair`].
fn unpair(number: usize) -> [usize; 2] {
    let high = (0..)
        .take_while(|high| high * (high + 1) / 2 <= number)
        .last()
        .unwrap_or(0);
    [high, number - high * (high + 1) / 2]
}

/// The states of a cross's arms or of a block, as two pairs.
pub(super) fn states(four: usize) -> [[&'static str; 2]; 2] {
    unpair(four).map(|pair| unpair(pair).map(|digit| STATES[digit]))
}

/// A position as a digit for each point.
pub(super) struct Digits([u8; CELLS + 2 * MARGIN]);

impl Digits {
    /// `mine` and `theirs` are the points on which each side may play.
    #[inline(always)]
    pub(super) fn of_states(position: &Position, mine: u128, theirs: u128) -> Digits {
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

    /// From the points whose digit has bit 0, bit 1, bit 2 and bit 3.
    #[inline(always)]
    pub(super) fn of_planes(planes: [u128; 4]) -> Digits {
        let planes = [
            planes[0].to_le_bytes(),
            planes[1].to_le_bytes(),
            planes[2].to_le_bytes(),
            planes[3].to_le_bytes(),
        ];
        let mut digits = [0; CELLS + 2 * MARGIN];
        for (byte, eight) in digits[MARGIN..][..CELLS].chunks_exact_mut(8).enumerate() {
            let plane = |bit: usize| SPREAD[usize::from(planes[bit][byte])] << bit;
            eight.copy_from_slice(&(plane(0) | plane(1) | plane(2) | plane(3)).to_le_bytes());
        }
        Digits(digits)
    }

    #[inline(always)]
    pub(super) fn at(&self, cell: usize) -> usize {
        self.0[MARGIN + cell].into()
    }

    /// For each cell, the number of the two pairs at these places. The loop becomes vector code.
    #[inline(always)]
    pub(super) fn fours(&self, places: Places) -> [i16; CELLS] {
        let mut fours = [0; CELLS];
        for (cell, four) in fours.iter_mut().enumerate() {
            let digit = |which: usize| i16::from(self.0[cell + places[which]]);
            *four = pair(pair(digit(0), digit(1)), pair(digit(2), digit(3)));
        }
        fours
    }
}
