//! The stones, as the rules see them. The search keeps more; see `board`.

use super::Gomoku;
use crate::Color;
use std::fmt;

pub(super) const MAX_SIZE: usize = 20;

/// What wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    /// Five or more in a row.
    Freestyle,
    /// Exactly five.
    Standard,
    /// Exactly five for Black, and five or more for White. Black loses by an overline, two fours or two threes in one
    /// move, unless it makes five.
    Renju,
}

impl Rule {
    /// Whether six in a row are no win for this side.
    pub(super) fn is_exact(self, color: Color) -> bool {
        self == Rule::Standard || (self == Rule::Renju && color == Color::Black)
    }
}

/// A point, and so a move. It need not be on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Point {
    pub(super) x: u8,
    pub(super) y: u8,
}

impl Point {
    /// The swap, which is on no board.
    pub(super) const SWAP: Point = Point { x: 31, y: 31 };

    /// The point in this column and row, from 0 at the top left, if it can be written: up to z26.
    pub fn at(x: usize, y: usize) -> Option<Point> {
        (x < 26 && y < 26).then_some(Point {
            x: x as u8,
            y: y as u8,
        })
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if *self == Point::SWAP {
            return f.write_str(super::notation::SWAP);
        }
        write!(f, "{}{}", char::from(b'a' + self.x), self.y + 1)
    }
}

/// One colour's stones: a word for each row, and a bit for each column.
pub(super) type Rows = [u32; MAX_SIZE];

/// The stones and the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    /// Black's and White's.
    pub(super) rows: [Rows; 2],
    pub(super) stones: u16,
    pub(super) to_move: Color,
    pub(super) winner: Option<Color>,
}

impl Position {
    pub(super) const EMPTY: Position = Position {
        rows: [[0; MAX_SIZE]; 2],
        stones: 0,
        to_move: Color::Black,
        winner: None,
    };

    pub(super) fn new(rows: [Rows; 2], to_move: Color, rule: Rule) -> Position {
        let stones = rows
            .as_flattened()
            .iter()
            .map(|row| row.count_ones() as u16)
            .sum();
        let winner = [!to_move, to_move]
            .iter()
            .copied()
            .find(|&color| has_five(&rows[color as usize], rule.is_exact(color)));
        Position {
            rows,
            stones,
            to_move,
            winner,
        }
    }

    pub(super) fn stone(&self, x: usize, y: usize) -> Option<Color> {
        [Color::Black, Color::White]
            .iter()
            .copied()
            .find(|&color| (self.rows[color as usize][y] >> x) & 1 == 1)
    }

    /// The position after the swap. To the side that moves, it is the same.
    pub(super) fn swapped(&self) -> Position {
        Position {
            rows: [self.rows[1], self.rows[0]],
            to_move: !self.to_move,
            ..*self
        }
    }

    /// The position after a stone on an empty point.
    pub(super) fn after(&self, point: Point, game: &Gomoku) -> Position {
        let mut next = Position {
            stones: self.stones + 1,
            to_move: !self.to_move,
            ..*self
        };
        let rows = &mut next.rows[self.to_move as usize];
        rows[usize::from(point.y)] |= 1 << point.x;
        next.winner = has_five(rows, game.rule.is_exact(self.to_move)).then_some(self.to_move);
        if game.is_foul(self, point) {
            next.winner = Some(Color::White);
        }
        next
    }

    /// Whether White has won by Black's last move. The stones alone do not show that.
    pub(super) fn ends_in_foul(&self) -> bool {
        self.winner == Some(Color::White) && !has_five(&self.rows[1], false)
    }
}

/// Whether five or more stones are in a row.
fn has_run(rows: &Rows) -> bool {
    let mut padded = [0; MAX_SIZE + 4];
    padded[..MAX_SIZE].copy_from_slice(rows);
    let mut runs = 0;
    for y in 0..MAX_SIZE {
        let [a, b, c, d, e] = [0, 1, 2, 3, 4].map(|step| padded[y + step]);
        runs |= a & (a >> 1) & (a >> 2) & (a >> 3) & (a >> 4);
        runs |= a & b & c & d & e;
        runs |= a & (b >> 1) & (c >> 2) & (d >> 3) & (e >> 4);
        runs |= a & (b << 1) & (c << 2) & (d << 3) & (e << 4);
    }
    runs != 0
}

fn has_five(rows: &Rows, is_exact: bool) -> bool {
    has_run(rows) && (!is_exact || has_exactly_five(rows))
}

fn has_exactly_five(rows: &Rows) -> bool {
    let mut padded = [0; MAX_SIZE + 6];
    padded[1..=MAX_SIZE]
        .iter_mut()
        .zip(rows)
        .for_each(|(padded, row)| *padded = row << 6);
    let mut fives = 0;
    for y in 1..=MAX_SIZE {
        for &(dx, dy) in &[(1, 0), (0, 1), (1, 1), (-1, 1)] {
            let along = |steps: i32| {
                padded[(y as i32 + steps * dy) as usize].rotate_right((steps * dx) as u32)
            };
            fives |= along(0) & along(1) & along(2) & along(3) & along(4) & !(along(-1) | along(5));
        }
    }
    fives != 0
}
