//! The game, its positions and its moves.

use super::Square;
use super::board::Board;
use crate::Color;

/// The game of Reversi.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Reversi;

/// A Reversi move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    /// Places a disc.
    Place(Square),
    /// Legal only when the mover can place no disc and the opponent can.
    Pass,
}

/// The discs and the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub(super) board: Board,
    pub(super) to_move: Color,
}

impl Position {
    /// The position with these bitboards (bit 0 is a1), unless they overlap.
    #[inline]
    pub fn new(black: u64, white: u64, to_move: Color) -> Option<Position> {
        let board = Board {
            mover: black,
            opponent: white,
        };
        let board = if to_move == Color::Black {
            board
        } else {
            board.passed()
        };
        (black & white == 0).then_some(Position { board, to_move })
    }

    /// One side's discs as a bitboard.
    #[inline]
    pub fn discs(&self, color: Color) -> u64 {
        if color == self.to_move {
            self.board.mover
        } else {
            self.board.opponent
        }
    }
}
