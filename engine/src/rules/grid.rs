//! A small board of stones as bitboards, with its notation, packing and symmetries.

use super::color::Color;
use super::notation;
use super::symmetry::turn_rectangle;
use crate::{Error, mix};

/// The letters of the columns, as in Go, which has no i.
const COLUMNS: &[u8] = b"abcdefghjklmnopqrstuvwxyz";

/// The size of a board that fits a `u128`. Bit 0 is the top left point, and each row is followed by one spare bit,
/// so that a shift by one step in any direction never wraps to the other side.
///
/// Points are written as in Go: `a1` is at the bottom left, and no column is called i.
///
/// ```
/// use evalsmith_engine::Grid;
///
/// let grid = Grid::new(9, 9);
/// let corner = grid.point(8, 0).unwrap();
/// assert_eq!(grid.point_text(corner), "j9");
/// assert_eq!(grid.neighbours(corner.bit()).count_ones(), 2);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    width: usize,
    height: usize,
    points: u128,
}

/// A point of a [`Grid`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GridPoint(u8);

impl GridPoint {
    /// The number of its bit.
    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }

    /// The bitboard of this point alone.
    #[inline]
    pub fn bit(self) -> u128 {
        1 << (self.0 & 127)
    }

    /// The points of a bitboard, from the top left.
    #[inline]
    pub fn each(points: u128) -> impl Iterator<Item = GridPoint> {
        // Half by half, as a machine's words are.
        let mut half = points as u64;
        let mut later = (points >> 64) as u64;
        let mut first = 0;
        std::iter::from_fn(move || {
            if half == 0 {
                half = Some(std::mem::take(&mut later)).filter(|&later| later != 0)?;
                first = 64;
            }
            let point = GridPoint(first + half.trailing_zeros() as u8);
            half &= half - 1;
            Some(point)
        })
    }
}

/// The stones on a [`Grid`], and the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stones {
    /// Those of the side to move.
    pub mover: u128,
    /// Those of the other side.
    pub opponent: u128,
    /// Whose turn it is.
    pub to_move: Color,
}

impl Stones {
    /// No stones, and Black to move.
    pub const EMPTY: Stones = Stones {
        mover: 0,
        opponent: 0,
        to_move: Color::Black,
    };

    /// The stones of both sides.
    #[inline]
    pub fn all(&self) -> u128 {
        self.mover | self.opponent
    }

    /// The stones once the mover has put one on `point`.
    #[inline]
    pub fn after(&self, point: GridPoint) -> Stones {
        Stones {
            mover: self.opponent,
            opponent: self.mover | point.bit(),
            to_move: !self.to_move,
        }
    }

    /// For [`Game::hash`](crate::Game::hash).
    #[inline]
    pub fn key(&self) -> u64 {
        let half = |stones: u128| mix((stones >> 64) as u64, stones as u64);
        mix(half(self.mover), half(self.opponent))
    }
}

impl Grid {
    /// A board of so many columns and rows.
    ///
    /// # Panics
    ///
    /// Unless it has 1 to 25 of each, and `(width + 1) * height` is at most 128, as it is up to 10x11.
    pub const fn new(width: usize, height: usize) -> Grid {
        assert!(width >= 1, "a grid has 1 to 25 columns and rows");
        assert!(height >= 1, "a grid has 1 to 25 columns and rows");
        assert!(width <= 25, "a grid has 1 to 25 columns and rows");
        assert!(height <= 25, "a grid has 1 to 25 columns and rows");
        assert!((width + 1) * height <= 128, "a grid has to fit 128 bits");
        let mut points = 0;
        let mut row = 0;
        while row < height {
            points |= ((1 << width) - 1) << (row * (width + 1));
            row += 1;
        }
        Grid {
            width,
            height,
            points,
        }
    }

    /// The number of columns.
    #[inline]
    pub const fn width(&self) -> usize {
        self.width
    }

    /// The shift of one step down.
    #[inline]
    pub const fn stride(&self) -> usize {
        self.width + 1
    }

    /// The bitboard of all points.
    #[inline]
    pub const fn points(&self) -> u128 {
        self.points
    }

    /// The points beside, above or below any of these.
    #[inline]
    pub const fn neighbours(&self, points: u128) -> u128 {
        ((points << 1) | (points >> 1) | (points << self.stride()) | (points >> self.stride()))
            & self.points
    }

    /// The point in this column and row, from 0 at the top left.
    pub fn point(&self, x: usize, y: usize) -> Option<GridPoint> {
        (x < self.width && y < self.height).then(|| GridPoint((y * self.stride() + x) as u8))
    }

    /// Undoes [`GridPoint::index`].
    #[inline]
    pub fn point_of_index(&self, index: usize) -> Option<GridPoint> {
        (index < 128 && (self.points >> index) & 1 == 1).then_some(GridPoint(index as u8))
    }

    /// Undoes [`Grid::point`].
    #[inline]
    pub fn coordinates(&self, point: GridPoint) -> [usize; 2] {
        [point.index() % self.stride(), point.index() / self.stride()]
    }

    /// The image of a point. Symmetry 1 swaps left and right, 2 and 3 also top and bottom, and 4 to 7 need a square.
    #[inline]
    pub fn transform_point(&self, point: GridPoint, symmetry: usize) -> GridPoint {
        let [x, y] = self.coordinates(point);
        let (x, y) = turn_rectangle(x, y, [self.width, self.height], symmetry);
        GridPoint((y * self.stride() + x) as u8)
    }

    /// The image of the stones.
    #[inline]
    pub fn transform(&self, stones: &Stones, symmetry: usize) -> Stones {
        let image = |points: u128| {
            GridPoint::each(points).fold(0, |image, point| {
                image | self.transform_point(point, symmetry).bit()
            })
        };
        Stones {
            mover: image(stones.mover),
            opponent: image(stones.opponent),
            ..*stones
        }
    }

    /// The length of packed stones.
    #[inline]
    pub const fn packed_len(&self) -> usize {
        2 * (self.stride() * self.height).div_ceil(8) + 1
    }

    /// Appends the mover's bitboard, the opponent's and the side to move.
    pub fn pack(&self, stones: &Stones, out: &mut Vec<u8>) {
        for points in &[stones.mover, stones.opponent] {
            out.extend_from_slice(&points.to_le_bytes()[..self.packed_len() / 2]);
        }
        out.push(stones.to_move as u8);
    }

    /// Undoes [`Grid::pack`].
    pub fn unpack(&self, bytes: &[u8]) -> Option<Stones> {
        let (&to_move, both) = bytes
            .split_last()
            .filter(|_| bytes.len() == self.packed_len())?;
        let (mover, opponent) = both.split_at(both.len() / 2);
        let points = |bytes: &[u8]| {
            bytes
                .iter()
                .rev()
                .fold(0, |points, &byte| (points << 8) | u128::from(byte))
        };
        let to_move = *[Color::Black, Color::White].get(usize::from(to_move))?;
        let stones = Stones {
            mover: points(mover),
            opponent: points(opponent),
            to_move,
        };
        (stones.mover & stones.opponent == 0 && stones.all() & !self.points == 0).then_some(stones)
    }

    /// A point as people write it.
    pub fn point_text(&self, point: GridPoint) -> String {
        let [x, y] = self.coordinates(point);
        format!("{}{}", char::from(COLUMNS[x]), self.height - y)
    }

    /// Reads points in either case, with or without spaces, commas and move numbers between them.
    pub fn parse_points(&self, text: &str) -> Result<Vec<GridPoint>, Error> {
        let mut points = Vec::new();
        let mut rest = text;
        while !rest.is_empty() {
            if let Some(length) = notation::gap(rest) {
                rest = &rest[length..];
                continue;
            }
            let word = rest;
            let point = notation::take_square(&mut rest).and_then(|(letter, number)| {
                let x = COLUMNS.iter().position(|&column| column == b'a' + letter)?;
                self.point(x, self.height.checked_sub(usize::from(number) + 1)?)
            });
            points.push(
                point
                    .ok_or_else(|| notation::unexpected(points.len(), &self.range_text(), word))?,
            );
        }
        Ok(points)
    }

    fn range_text(&self) -> String {
        let gap = if self.width > 8 {
            ", with no column i"
        } else {
            ""
        };
        format!(
            "a point from a1 to {}{}",
            self.point_text(GridPoint(self.width as u8 - 1)),
            gap
        )
    }

    /// The board from the top left as `X`, `O` and `-`, and the side to move.
    pub fn board_text(&self, stones: &Stones) -> String {
        let letter = |point: GridPoint| match point.bit() {
            bit if stones.mover & bit != 0 => stones.to_move.letter(),
            bit if stones.opponent & bit != 0 => (!stones.to_move).letter(),
            _ => '-',
        };
        notation::board_text(GridPoint::each(self.points).map(letter), stones.to_move)
    }

    /// Undoes [`Grid::board_text`]; `None` if the text is not meant as a board.
    pub fn parse_board(&self, text: &str) -> Option<Result<Stones, Error>> {
        let name = |index: usize| {
            GridPoint::each(self.points)
                .nth(index)
                .map(|point| self.point_text(point))
                .unwrap_or_default()
        };
        Some(
            notation::parse_board(text, self.width * self.height, "X, O or -", &name)?.map(
                |(cells, to_move)| {
                    let stones_of = |color: Color| {
                        let own = GridPoint::each(self.points)
                            .zip(&cells)
                            .filter(|cell| *cell.1 == color.letter());
                        own.fold(0, |stones, cell| stones | cell.0.bit())
                    };
                    Stones {
                        mover: stones_of(to_move),
                        opponent: stones_of(!to_move),
                        to_move,
                    }
                },
            ),
        )
    }
}
