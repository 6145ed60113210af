//! Which configurations of a pattern share a row. A configuration is a ternary number with a digit for each
//! square: 0 for the opponent's disc, 1 for an empty square and 2 for the mover's.

use super::Square;
use super::board::Board;
use super::lanes::{LANES, Lanes};
use crate::eval::patterns::numbers;

/// Boards whose rows are worked out side by side, one in each lane of a vector.
pub(super) const BOARDS: usize = LANES;

/// A pattern's places, sorted by what its mirror does: it swaps each of `near` with one of `far`, and leaves
/// `fixed`. The row then follows from three short numbers, and training needs no table that misses the cache.
#[derive(Clone)]
pub(super) struct Folding {
    near: Vec<usize>,
    far: Vec<usize>,
    fixed: Vec<usize>,
}

impl Folding {
    /// `mirrors` are the orders of the places under the pattern's own symmetries. `None` if there are several.
    pub(super) fn new(length: usize, mirrors: &[Vec<usize>]) -> Option<Folding> {
        let twin = |place: usize| mirrors.first().map_or(place, |mirror| mirror[place]);
        let near: Vec<usize> = (0..length).filter(|&place| place < twin(place)).collect();
        let far = near.iter().map(|&place| twin(place)).collect();
        let fixed = (0..length).filter(|&place| place == twin(place)).collect();
        (mirrors.len() <= 1).then_some(Folding { near, far, fixed })
    }

    /// The unordered pairs of two halves.
    fn pairs(&self) -> u16 {
        let half = 3u16.pow(self.near.len() as u32);
        half * (half + 1) / 2
    }

    /// The row of each configuration, from 0.
    pub(super) fn rows(&self) -> Vec<u16> {
        let length = 2 * self.near.len() + self.fixed.len();
        let pairs = self.pairs();
        let [near, far, fixed] =
            [&self.near, &self.far, &self.fixed].map(|places| numbers(3, length, places));
        (0..near.len())
            .map(|index| row(near[index], far[index], fixed[index], pairs))
            .collect()
    }

    /// One image's row on each board, from 0.
    #[inline(always)]
    pub(super) fn rows_on(&self, digits: &Digits, image: &[Square]) -> [u16; BOARDS] {
        let near = digits.number(self.near.iter().map(|&place| image[place]));
        let far = digits.number(self.far.iter().map(|&place| image[place]));
        let mut rows = digits.number(self.fixed.iter().map(|&place| image[place]));
        let pairs = self.pairs();
        for (fixed, (&near, &far)) in rows.iter_mut().zip(near.iter().zip(&far)) {
            *fixed = row(near, far, *fixed, pairs);
        }
        rows
    }
}

#[inline(always)]
fn row(near: u16, far: u16, fixed: u16, pairs: u16) -> u16 {
    let low = near.min(far);
    let high = near.max(far);
    fixed
        .wrapping_mul(pairs)
        .wrapping_add(high.wrapping_mul(high.wrapping_add(1)) / 2)
        .wrapping_add(low)
}

/// For each square, its digit on each of up to `BOARDS` boards.
pub(super) struct Digits([Lanes; 64]);

impl Digits {
    #[inline(always)]
    pub(super) fn new<I: Iterator<Item = Board>>(boards: I) -> Digits {
        let mut quarters = [[Lanes::ZERO; 2]; 4];
        for (lane, board) in (0..BOARDS).zip(boards) {
            for (quarter, sides) in quarters.iter_mut().enumerate() {
                sides[0].0[lane] = (board.mover >> (16 * quarter)) as i16;
                sides[1].0[lane] = (board.opponent >> (16 * quarter)) as i16;
            }
        }
        let mut digits = [Lanes::ZERO; 64];
        for (square, digits) in digits.iter_mut().enumerate() {
            let sides = &quarters[square / 16];
            for (digit, (&mover, &opponent)) in
                digits.0.iter_mut().zip(sides[0].0.iter().zip(&sides[1].0))
            {
                *digit = 1 + ((mover >> (square % 16)) & 1) - ((opponent >> (square % 16)) & 1);
            }
        }
        Digits(digits)
    }

    /// On each board, the number that the digits of `squares` make, lowest first.
    #[inline(always)]
    pub(super) fn number<I: DoubleEndedIterator<Item = Square>>(
        &self,
        squares: I,
    ) -> [u16; BOARDS] {
        let mut numbers = [0u16; BOARDS];
        for square in squares.rev() {
            for (number, &digit) in numbers.iter_mut().zip(&self.0[square.index()].0) {
                *number = number.wrapping_mul(3).wrapping_add(digit as u16);
            }
        }
        numbers
    }
}
