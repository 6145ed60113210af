//! The discs as two bitboards, seen by the side to move.

use super::Square;

pub(super) const CORNERS: u64 = 0x8100_0000_0000_0081;
pub(super) const COLUMN_A: u64 = 0x0101_0101_0101_0101;
pub(super) const COLUMN_H: u64 = COLUMN_A << 7;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Board {
    pub(super) mover: u64,
    pub(super) opponent: u64,
}

impl Board {
    #[inline(always)]
    pub(super) fn empty_squares(self) -> u64 {
        !(self.mover | self.opponent)
    }

    #[inline(always)]
    pub(super) fn empties(self) -> u32 {
        self.empty_squares().count_ones()
    }

    /// The board after a move whose flips are known.
    #[inline(always)]
    pub(super) fn after(self, square: Square, flips: u64) -> Board {
        Board {
            mover: self.opponent ^ flips,
            opponent: self.mover ^ flips ^ square.bit(),
        }
    }

    #[inline(always)]
    pub(super) fn passed(self) -> Board {
        Board {
            mover: self.opponent,
            opponent: self.mover,
        }
    }

    /// The mover's margin if the game ended here.
    #[inline(always)]
    pub(super) fn final_margin(self) -> i32 {
        let lead = self.mover.count_ones() as i32 - self.opponent.count_ones() as i32;
        lead + lead.signum() * self.empties() as i32
    }

    /// The image under [`Square::transform`].
    #[inline]
    pub(super) fn transform(self, symmetry: usize) -> Board {
        Board {
            mover: transform(self.mover, symmetry),
            opponent: transform(self.opponent, symmetry),
        }
    }
}

#[inline]
fn transform(mut squares: u64, symmetry: usize) -> u64 {
    if symmetry & 1 != 0 {
        squares = squares.reverse_bits().swap_bytes();
    }
    if symmetry & 2 != 0 {
        squares = squares.swap_bytes();
    }
    if symmetry & 4 != 0 {
        // Transposes 2x2 blocks of squares, then of blocks, then the four quadrants.
        for &(distance, mask) in &[
            (7, 0x00aa_00aa_00aa_00aa),
            (14, 0x0000_cccc_0000_cccc),
            (28, 0x0000_0000_f0f0_f0f0),
        ] {
            let differing = (squares ^ (squares >> distance)) & mask;
            squares ^= differing ^ (differing << distance);
        }
    }
    squares
}

/// The squares, and all that touch one of them.
#[inline(always)]
pub(super) const fn spread(squares: u64) -> u64 {
    let wide = squares | ((squares & !COLUMN_H) << 1) | ((squares & !COLUMN_A) >> 1);
    wide | (wide << 8) | (wide >> 8)
}
