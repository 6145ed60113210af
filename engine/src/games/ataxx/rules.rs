//! Moves, positions, and how a game ends.

use super::board::{ALL, Square, reach, spread};
use super::repeats::Repeats;
use crate::{Color, Scale};

/// The empty squares at the start.
pub(super) const MAX_PLY: usize = 45;
/// Botzone's judge counts the stones after so many plies.
const LONGEST_GAME: usize = 401;
/// Under the standard rule, so many plies with no new stone are a draw.
const LONGEST_STALL: usize = 100;

/// How a game ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Rule {
    /// When either side has no move, and the other then gets the empty squares; when a move repeats an earlier step,
    /// and so loses; or after 401 plies.
    #[default]
    Botzone,
    /// When neither side can move, or one has no stones. Until then a side with no move passes. A hundred plies with
    /// no new stone are a draw. Squares may be blocked.
    Standard,
}

/// The game of Ataxx. The default is Botzone's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ataxx(pub Rule);

/// A new stone beside an own one, a jump, or the pass. All ways to put a new stone on a square are one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    /// For a new stone, the same as `to`.
    pub(super) from: Square,
    pub(super) to: Square,
}

impl Move {
    pub(super) const PASS: Move = Move::adding(Square(63));

    #[inline(always)]
    pub(super) const fn adding(to: Square) -> Move {
        Move { from: to, to }
    }

    /// The move of a stone, unless the squares are more than two steps apart.
    pub(super) fn between(from: Square, to: Square) -> Option<Move> {
        if to.far() & from.bit() != 0 {
            return Some(Move { from, to });
        }
        (spread(to.bit()) & from.bit() != 0).then_some(Move::adding(to))
    }

    #[inline(always)]
    pub(super) fn is_jump(self) -> bool {
        self.from != self.to
    }

    /// The square that a jump leaves, and the one that gets the stone. The pass has neither.
    pub fn squares(self) -> Vec<Square> {
        let from = Some(self.from).filter(|_| self.is_jump());
        let to = Some(self.to).filter(|_| self != Move::PASS);
        from.into_iter().chain(to).collect()
    }
}

/// The stones and the side to move, and what the rules remember of earlier moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub(super) mover: u64,
    pub(super) opponent: u64,
    /// A square that is in none of the three is blocked.
    pub(super) empty: u64,
    pub(super) to_move: Color,
    /// The plies of the game, or under the standard rule those since the last new stone.
    pub(super) clock: u16,
    pub(super) repeats: Repeats,
}

impl Position {
    pub(super) const START: Position = {
        let black = 1 | 1 << 54;
        let white = 1 << 6 | 1 << 48;
        Position::new(black, white, ALL & !(black | white), Color::Black)
    };

    /// A position with no past.
    #[inline]
    pub(super) const fn new(mover: u64, opponent: u64, empty: u64, to_move: Color) -> Position {
        Position {
            mover,
            opponent,
            empty,
            to_move,
            clock: 0,
            repeats: Repeats::NONE,
        }
    }

    #[inline]
    pub(super) fn blocked(&self) -> u64 {
        ALL & !(self.mover | self.opponent | self.empty)
    }

    /// The squares that the mover can move to.
    #[inline(always)]
    pub(super) fn targets(&self) -> u64 {
        reach(self.mover) & self.empty
    }

    /// Whether the stones allow a move. The game may be over all the same.
    #[inline]
    pub(super) fn allows(&self, played: Move) -> bool {
        if played == Move::PASS {
            return self.targets() == 0;
        }
        let sources = if played.is_jump() {
            played.from.bit()
        } else {
            played.to.near()
        };
        self.empty & played.to.bit() != 0 && self.mover & sources != 0
    }

    /// Appends the moves that the stones allow, those to one square together. Jumps go only to `landings`.
    #[inline]
    pub(super) fn list_moves(&self, landings: u64, out: &mut Vec<Move>) {
        let targets = self.targets();
        if targets == 0 {
            out.push(Move::PASS);
        }
        for to in Square::each(targets) {
            if to.near() & self.mover != 0 {
                out.push(Move::adding(to));
            }
            let jumpers = if landings & to.bit() == 0 {
                0
            } else {
                self.mover
            };
            for from in Square::each(to.far() & jumpers) {
                out.push(Move { from, to });
            }
        }
    }

    /// The mover's stones after a move, before any change colour.
    #[inline(always)]
    pub(super) fn moved(&self, played: Move) -> u64 {
        ((self.mover & !played.from.bit()) | played.to.bit()) & ALL
    }
}

impl Ataxx {
    /// The position after a move that the stones allow.
    #[inline]
    pub(super) fn after(self, position: &Position, played: Move) -> Position {
        let captured = played.to.near() & position.opponent;
        let moved = position.moved(played);
        let is_new_stone = !played.is_jump() && played != Move::PASS;
        let restarts_clock = is_new_stone && self.0 == Rule::Standard;
        Position {
            mover: position.opponent ^ captured,
            opponent: moved | captured,
            empty: position.empty ^ position.mover ^ moved,
            to_move: !position.to_move,
            clock: if restarts_clock {
                0
            } else {
                position.clock + 1
            },
            repeats: Repeats::NONE,
        }
    }

    /// The plies until the clock ends the game, unless a new stone restarts it.
    #[inline]
    pub(super) fn clock_left(self, position: &Position) -> usize {
        let limit = match self.0 {
            Rule::Botzone => LONGEST_GAME,
            Rule::Standard => LONGEST_STALL,
        };
        limit.saturating_sub(position.clock.into())
    }

    #[inline]
    pub(super) fn most_plies_left(self, position: &Position) -> usize {
        let restarts = match self.0 {
            Rule::Botzone => 0,
            Rule::Standard => position.empty.count_ones() as usize,
        };
        self.clock_left(position) + restarts * LONGEST_STALL
    }

    /// The final score for the side to move, once the game is over.
    #[inline]
    pub(super) fn outcome(self, position: &Position) -> Option<i32> {
        let Position {
            mover,
            opponent,
            empty,
            ..
        } = *position;
        let can_move = position.targets() != 0;
        let can_answer = reach(opponent) & empty != 0;
        let is_out_of_time = self.clock_left(position) == 0;
        let lead = || mover.count_ones() as i32 - opponent.count_ones() as i32;
        let margin = match self.0 {
            Rule::Botzone if position.repeats.has_ended_the_game => 1,
            Rule::Botzone if can_move && can_answer && !is_out_of_time => return None,
            Rule::Botzone => {
                let taker = i32::from(can_move) - i32::from(can_answer);
                lead() + taker * empty.count_ones() as i32
            }
            Rule::Standard if mover == 0 || opponent == 0 || !(can_move || can_answer) => lead(),
            Rule::Standard if is_out_of_time => 0,
            Rule::Standard => return None,
        };
        Some(margin.signum() * Scale::DECIDED)
    }
}
