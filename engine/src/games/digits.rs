//! A digit for each point of a board, and the numbers of four such digits.
//!
//! The four neighbours of a point are two opposite pairs, and a block of 2x2 is two diagonals. The board's symmetries
//! swap the points of a pair, and the pairs. So an unordered pair of unordered pairs numbers all images alike.

/// The most bits of a bitboard that are looked at.
const MOST_CELLS: usize = 112;
/// Cells off the board, before and after those.
pub(super) const MARGIN: usize = 16;

/// Two pairs of places, counted from [`MARGIN`] cells before a point.
pub(super) type Places = [usize; 4];

/// The block of 2x2 whose top left a point is, where a row takes `stride` cells.
pub(super) const fn block(stride: usize) -> Places {
    [MARGIN, MARGIN + stride + 1, MARGIN + 1, MARGIN + stride]
}

/// How many numbers there are for four of so many digits.
pub(super) const fn count_fours(digits: usize) -> usize {
    let pairs = digits * (digits + 1) / 2;
    pairs * (pairs + 1) / 2
}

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
pub(super) fn unpair(number: usize) -> [usize; 2] {
    let high = ((8 * number + 1).isqrt() - 1) / 2;
    [high, number - high * (high + 1) / 2]
}

/// A digit for each of a bitboard's first `CELLS` bits, which are whole vectors of 16.
pub(super) struct Digits<const CELLS: usize>([u8; MOST_CELLS + 2 * MARGIN]);

impl<const CELLS: usize> Digits<CELLS> {
    /// From the points whose digit has bit 0, bit 1, bit 2 and bit 3.
    #[inline(always)]
    pub(super) fn of_planes(planes: [u128; 4]) -> Self {
        let planes = [
            planes[0].to_le_bytes(),
            planes[1].to_le_bytes(),
            planes[2].to_le_bytes(),
            planes[3].to_le_bytes(),
        ];
        let mut digits = [0; MOST_CELLS + 2 * MARGIN];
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
