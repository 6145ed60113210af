//! Botzone's rule on repeats: a move loses if the game has gone from the last board to the new one before.
//!
//! Its judge records each board as it is before any stones change colour, and without the side to move.

use super::board::transform;
use super::rules::{Move, Position};
use crate::Color;

/// What a position knows of the boards before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Repeats {
    /// Whether the last move has lost.
    pub(super) has_ended_the_game: bool,
    /// Each jump that would lose next is from one of these squares to one of those.
    from: u64,
    to: u64,
}

/// Black's and White's stones, as the judge records them.
type Recorded = [u64; 2];

fn by_color(to_move: Color, mover: u64, opponent: u64) -> Recorded {
    match to_move {
        Color::Black => [mover, opponent],
        Color::White => [opponent, mover],
    }
}

/// The boards since the last new stone, latest first. No earlier one can come back.
fn recorded<I: Iterator<Item = (Position, Move)>>(steps: I) -> Vec<Recorded> {
    let mut boards = Vec::new();
    let mut start = None;
    for (before, played) in steps {
        boards.push(by_color(
            before.to_move,
            before.moved(played),
            before.opponent,
        ));
        if !played.is_jump() {
            return boards;
        }
        start = Some(by_color(before.to_move, before.mover, before.opponent));
    }
    boards.extend(start);
    boards
}

impl Repeats {
    pub(super) const NONE: Repeats = Repeats {
        has_ended_the_game: false,
        from: 0,
        to: 0,
    };

    /// `steps` lead to `position`, and the latest is first.
    pub(super) fn after<I: Iterator<Item = (Position, Move)>>(
        position: &Position,
        steps: I,
    ) -> Repeats {
        let boards = recorded(steps);
        let mut repeats = Repeats::NONE;
        for back in (1..boards.len()).filter(|&back| boards[back] == boards[0]) {
            repeats.has_ended_the_game |= boards.get(back + 1) == Some(&boards[1]);
            let followed = boards[back - 1];
            let own = followed[position.to_move as usize];
            if followed == by_color(position.to_move, own, position.opponent) {
                repeats.from |= position.mover & !own;
                repeats.to |= own & !position.mover;
            }
        }
        repeats
    }

    /// Whether any move may lose.
    #[inline]
    pub(super) fn are_near(self) -> bool {
        self.from != 0
    }

    /// Whether a move may lose. Where several do, this also holds for a jump from the start of one to the end of another.
    pub(super) fn include(self, played: Move) -> bool {
        self.from & played.from.bit() != 0 && self.to & played.to.bit() != 0
    }

    pub(super) fn transform(self, symmetry: usize) -> Repeats {
        Repeats {
            from: transform(self.from, symmetry),
            to: transform(self.to, symmetry),
            ..self
        }
    }
}
