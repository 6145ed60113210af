//! The size of a game, its positions and its moves.

use super::board::{Board, Squares, Steps};
use crate::{Color, Error};

/// The Game of the Amazons. The default is Botzone's 8x8, where Black begins; on 10x10 White does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Amazons {
    pub(super) size: usize,
}

/// The column and the row, from the top left, that an amazon leaves, lands on and shoots at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move(pub(super) [(u8, u8); 3]);

/// The amazons, the arrows and the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub(super) board: Board<u128>,
    pub(super) to_move: Color,
}

impl Default for Amazons {
    fn default() -> Amazons {
        Amazons { size: 8 }
    }
}

impl Amazons {
    /// The game on 8x8 or 10x10.
    pub fn new(size: usize) -> Result<Amazons, Error> {
        match size {
            8 | 10 => Ok(Amazons { size }),
            _ => Err(Error::new(format!(
                "amazons is played on size 8 or 10, not {size}"
            ))),
        }
    }

    pub(super) fn position(
        &self,
        mover: u128,
        opponent: u128,
        empty: u128,
        to_move: Color,
    ) -> Option<Position> {
        let apart = mover & opponent == 0 && (mover | opponent) & empty == 0;
        let on_board = (mover | opponent | empty) >> (self.size * self.size) == 0;
        let board = Board {
            mover,
            opponent,
            empty,
        };
        (apart && on_board && mover.len().max(opponent.len()) <= 4)
            .then_some(Position { board, to_move })
    }

    pub(super) fn place(&self, square: u8) -> (u8, u8) {
        (square % self.size as u8, square / self.size as u8)
    }

    pub(super) fn move_of(&self, steps: Steps) -> Move {
        Move(steps.map(|square| self.place(square)))
    }

    pub(super) fn steps(&self, played: Move) -> Option<Steps> {
        let on_board = played
            .0
            .iter()
            .all(|&(x, y)| usize::from(x.max(y)) < self.size);
        on_board.then(|| played.0.map(|(x, y)| y * self.size as u8 + x))
    }

    /// The bytes of a packed set of squares.
    pub(super) fn set_len(&self) -> usize {
        (self.size * self.size).div_ceil(8)
    }
}

/// The number of the first of the three steps that is illegal.
pub(super) fn first_fault<S: Squares>(board: Board<S>, [from, to, arrow]: Steps) -> Option<usize> {
    let steps = [
        (board.mover, from),
        (board.empty.reach_from(from), to),
        (board.targets(from, to), arrow),
    ];
    steps
        .iter()
        .position(|&(allowed, square)| (allowed & S::of(square)).is_empty())
}
