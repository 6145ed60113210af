use std::fmt;

/// A square of the board. Columns run `a`-`h` from the left, rows `1`-`8` from the top.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(u8);

impl Square {
    /// The square in a column and row, both counted from 0.
    pub fn at(column: usize, row: usize) -> Option<Square> {
        (column < 8 && row < 8).then(|| Square((8 * row + column) as u8))
    }

    /// Reads a name such as `f5`, in either case.
    pub fn parse(name: &str) -> Option<Square> {
        match *name.as_bytes() {
            [column, row] => Square::from_letters(column, row),
            _ => None,
        }
    }

    pub(super) fn from_letters(column: u8, row: u8) -> Option<Square> {
        Square::at(
            column.to_ascii_lowercase().wrapping_sub(b'a').into(),
            row.wrapping_sub(b'1').into(),
        )
    }

    #[inline(always)]
    pub(super) fn from_index(index: u32) -> Square {
        Square(index as u8 & 63)
    }

    /// The lowest square of a bitboard that is not empty.
    #[inline(always)]
    pub(super) fn lowest(squares: u64) -> Square {
        Square::from_index(squares.trailing_zeros())
    }

    /// From 0 for a1, 1 for b1, to 63 for h8. It is also the square's bit in a bitboard.
    #[inline(always)]
    pub fn index(self) -> usize {
        // The mask lets the compiler drop bounds checks on tables of 64.
        usize::from(self.0 & 63)
    }

    /// The column, from 0.
    #[inline(always)]
    pub fn column(self) -> usize {
        self.index() % 8
    }

    /// The row, from 0.
    #[inline(always)]
    pub fn row(self) -> usize {
        self.index() / 8
    }

    #[inline(always)]
    pub(super) fn bit(self) -> u64 {
        1 << self.index()
    }

    /// Bit 0 of `symmetry` mirrors the columns, bit 1 the rows, and bit 2 then swaps the two.
    #[inline]
    pub(super) fn transform(self, symmetry: usize) -> Square {
        let mirrored = self.0 ^ [0, 7, 56, 63][symmetry & 3];
        Square(if symmetry & 4 == 0 {
            mirrored
        } else {
            (mirrored >> 3) | ((mirrored & 7) << 3)
        })
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(
            f,
            "{}{}",
            char::from(b'a' + self.column() as u8),
            self.row() + 1
        )
    }
}

/// The squares of a bitboard, lowest first.
pub(super) struct Squares(pub(super) u64);

impl Iterator for Squares {
    type Item = Square;

    #[inline(always)]
    fn next(&mut self) -> Option<Square> {
        if self.0 == 0 {
            return None;
        }
        let square = Square::lowest(self.0);
        self.0 &= self.0 - 1;
        Some(square)
    }
}
