//! Squares and bitboards. Bit 0 is the top left square, and each row ends with a spare bit, so that no step wraps.

use crate::rules::symmetry::turn;
use std::fmt;

pub(super) const SIZE: usize = 7;
pub(super) const ALL: u64 = 0x007f_7f7f_7f7f_7f7f;

/// These squares, and all that touch one.
#[inline(always)]
pub(super) const fn spread(squares: u64) -> u64 {
    let across = (squares | squares << 1 | squares >> 1) & ALL;
    (across | across << 8 | across >> 8) & ALL
}

/// These squares, and all to which a stone on one can move.
#[inline(always)]
pub(super) const fn reach(squares: u64) -> u64 {
    spread(spread(squares))
}

/// For each bit, the squares one step away and those two steps away.
static RINGS: [[u64; 2]; 64] = {
    let mut rings = [[0; 2]; 64];
    let mut index = 0;
    while index < 64 {
        let square = (1 << index) & ALL;
        rings[index] = [spread(square) ^ square, reach(square) ^ spread(square)];
        index += 1;
    }
    rings
};

/// A square of the board. Its row 1 is at the bottom.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Square(pub(super) u8);

impl Square {
    /// The square in this column and row, from 0 at the top left.
    pub fn at(x: usize, y: usize) -> Option<Square> {
        (x < SIZE && y < SIZE).then(|| Square((8 * y + x) as u8))
    }

    /// Undoes [`Square::at`].
    #[inline(always)]
    pub fn coordinates(self) -> [usize; 2] {
        [usize::from(self.0 % 8), usize::from(self.0 / 8)]
    }

    /// The square of a letter and a row's number, both from 0.
    pub(super) fn named((letter, number): (u8, u8)) -> Option<Square> {
        Square::at(letter.into(), (SIZE - 1).checked_sub(number.into())?)
    }

    pub(super) fn parse(mut name: &str) -> Option<Square> {
        let square = Square::named(crate::notation::take_square(&mut name)?);
        square.filter(|_| name.is_empty())
    }

    /// The squares of a bitboard, from the top left.
    #[inline(always)]
    pub(super) fn each(mut squares: u64) -> impl Iterator<Item = Square> {
        std::iter::from_fn(move || {
            let first = (squares != 0).then(|| Square(squares.trailing_zeros() as u8));
            squares &= squares.wrapping_sub(1);
            first
        })
    }

    #[inline(always)]
    pub(super) fn bit(self) -> u64 {
        1 << (self.0 & 63)
    }

    /// The squares one step away.
    #[inline(always)]
    pub(super) fn near(self) -> u64 {
        RINGS[usize::from(self.0 & 63)][0]
    }

    /// The squares two steps away.
    #[inline(always)]
    pub(super) fn far(self) -> u64 {
        RINGS[usize::from(self.0 & 63)][1]
    }

    pub(super) fn transform(self, symmetry: usize) -> Square {
        let [x, y] = self.coordinates();
        let (x, y) = turn(x, y, SIZE, symmetry);
        Square((8 * y + x) as u8)
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [x, y] = self.coordinates();
        write!(f, "{}{}", char::from(b'a' + x as u8), SIZE - y)
    }
}

/// The image of each square of a bitboard.
#[inline]
pub(super) fn transform(mut squares: u64, symmetry: usize) -> u64 {
    if symmetry & 4 != 0 {
        let swaps = [
            (0x00aa_00aa_00aa_00aa, 7),
            (0x0000_cccc_0000_cccc, 14),
            (0xf0f0_f0f0, 28),
        ];
        for &(mask, shift) in &swaps {
            let differing = (squares ^ (squares >> shift)) & mask;
            squares ^= differing | (differing << shift);
        }
    }
    if symmetry & 1 != 0 {
        squares = squares.reverse_bits().swap_bytes() >> 1;
    }
    if symmetry & 2 != 0 {
        squares = squares.swap_bytes() >> 8;
    }
    squares
}
