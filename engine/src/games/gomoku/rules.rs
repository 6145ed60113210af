//! The size and rule of a game.

use super::position::{MAX_SIZE, Point, Position, Rule};
use crate::{Color, Error, Game};

/// The stones on the board when White may swap.
pub(super) const SWAP_STONES: u16 = 3;

/// The game of Gomoku. The default is Botzone's: freestyle on 15x15.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gomoku {
    pub(super) size: usize,
    pub(super) rule: Rule,
    pub(super) has_swap: bool,
}

impl Default for Gomoku {
    fn default() -> Gomoku {
        Gomoku {
            size: 15,
            rule: Rule::Freestyle,
            has_swap: false,
        }
    }
}

impl Gomoku {
    /// The game on a board of 5x5 to 20x20.
    pub fn new(size: usize, rule: Rule) -> Result<Gomoku, Error> {
        if !(5..=MAX_SIZE).contains(&size) {
            return Err(Error::new(format!(
                "gomoku is played on sizes 5 to {MAX_SIZE}, not {size}"
            )));
        }
        Ok(Gomoku {
            size,
            rule,
            has_swap: false,
        })
    }

    /// Freestyle, in which White may answer the third stone by a swap: all stones change colour, and Black moves next.
    pub fn with_swap(size: usize) -> Result<Gomoku, Error> {
        Ok(Gomoku {
            has_swap: true,
            ..Gomoku::new(size, Rule::Freestyle)?
        })
    }

    /// Whether it is the game of [`Gomoku::with_swap`].
    pub fn has_swap(&self) -> bool {
        self.has_swap
    }

    /// Whether the side to move may swap.
    #[inline]
    pub(super) fn may_swap(&self, position: &Position) -> bool {
        self.has_swap && position.stones == SWAP_STONES && position.to_move == Color::White
    }

    /// What wins.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// The position with these stones, each on a point of its own on the board.
    pub fn set_up(&self, stones: &[(Point, Color)], to_move: Color) -> Result<Position, Error> {
        let mut position = Position::EMPTY;
        for &(point, color) in stones {
            if !self.is_free(&position, point) {
                return Err(Error::new(format!(
                    "{} {}",
                    point,
                    self.objection(&position, point)
                )));
            }
            position.rows[color as usize][usize::from(point.y)] |= 1 << point.x;
        }
        Ok(Position::new(position.rows, to_move, self.rule))
    }

    /// Whether the mover would lose by a stone on this point: it is forbidden to Black under renju.
    pub fn is_foul(&self, position: &Position, point: Point) -> bool {
        self.rule == Rule::Renju
            && position.to_move == Color::Black
            && self.is_free(position, point)
            && super::fouls::is_foul(&position.rows, self.size, point.x.into(), point.y.into())
    }

    /// The same position, as one that Black's foul has ended, if it can be that.
    pub(super) fn after_foul(&self, position: Position) -> Option<Position> {
        let is_possible = self.rule == Rule::Renju
            && position.to_move == Color::White
            && position.winner.is_none();
        is_possible.then_some(Position {
            winner: Some(Color::White),
            ..position
        })
    }

    pub(super) fn points(&self) -> impl Iterator<Item = Point> + Clone {
        let last = self.size as u8 - 1;
        let next = move |&Point { x, y }: &Point| {
            if x < last {
                Some(Point { x: x + 1, y })
            } else {
                (y < last).then_some(Point { x: 0, y: y + 1 })
            }
        };
        std::iter::successors(Some(Point { x: 0, y: 0 }), next)
    }

    pub(super) fn is_free(&self, position: &Position, point: Point) -> bool {
        let x = usize::from(point.x);
        let y = usize::from(point.y);
        x < self.size && y < self.size && position.stone(x, y).is_none()
    }

    /// The bytes of one row of both colours, when packed.
    pub(super) fn row_len(&self) -> usize {
        self.size.div_ceil(4)
    }
}
