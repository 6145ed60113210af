//! Which move to try first: killer moves, countermoves and the history heuristic.

use crate::Color;

/// Moves whose codes are equal modulo this share their history and their countermove.
const CODES: usize = 4093;
/// The most that a move's history comes to, either way.
pub(super) const MOST_HISTORY: i32 = 1 << 14;
/// Plies from the root that are equal modulo this share their killers.
const PLIES: usize = 128;

/// A move in a node's list.
#[derive(Clone, Copy)]
pub(super) struct Choice<M> {
    pub(super) played: M,
    pub(super) rank: i32,
    /// How far the policy ranks it below the best, or 0 if there is no policy.
    pub(super) behind: i32,
    /// Its static value for the mover, if that has been asked for.
    pub(super) value: Option<i32>,
}

/// Moves the best-ranked choice to the front, and returns it. Most nodes need only the first few.
#[inline]
pub(super) fn pick<M: Copy>(choices: &mut [Choice<M>]) -> Choice<M> {
    let best = (1..choices.len()).fold(0, |best, index| {
        if choices[index].rank > choices[best].rank {
            index
        } else {
            best
        }
    });
    choices.swap(0, best);
    choices[0]
}

/// What is kept from search to search, beside the table.
pub(super) struct History<M> {
    /// How well each move has done for each colour.
    scores: Vec<[i16; 2]>,
    /// By ply, the two moves that last refuted a node.
    killers: [[Option<M>; 2]; PLIES],
    /// The move that last refuted each move.
    countermoves: Vec<Option<M>>,
}

impl<M: Copy + Eq> History<M> {
    pub(super) fn new() -> History<M> {
        History {
            scores: vec![[0; 2]; CODES],
            killers: [[None; 2]; PLIES],
            countermoves: vec![None; CODES],
        }
    }

    #[inline]
    pub(super) fn score(&self, color: Color, code: u32) -> i32 {
        self.scores[code as usize % CODES][color as usize].into()
    }

    /// More than any history for a killer move, and otherwise 0.
    #[inline]
    pub(super) fn killer_bonus(&self, ply: usize, played: M) -> i32 {
        let [newer, older] = self.killers[ply % PLIES];
        MOST_HISTORY * (4 * i32::from(newer == Some(played)) + 2 * i32::from(older == Some(played)))
    }

    /// The nearer a score is to its limit, the less it grows (history gravity).
    #[inline]
    pub(super) fn credit(&mut self, color: Color, code: u32, bonus: i32) {
        let score = &mut self.scores[code as usize % CODES][color as usize];
        *score += (bonus - i32::from(*score) * bonus.abs() / MOST_HISTORY) as i16;
    }

    #[inline]
    pub(super) fn countermove(&self, last_move: u32) -> Option<M> {
        self.countermoves[last_move as usize % CODES]
    }

    /// Notes a move that has refuted the one with the code `last_move`.
    #[inline]
    pub(super) fn add_refutation(&mut self, ply: usize, last_move: u32, played: M) {
        self.countermoves[last_move as usize % CODES] = Some(played);
        let killers = &mut self.killers[ply % PLIES];
        if killers[0] != Some(played) {
            *killers = [Some(played), killers[0]];
        }
    }
}
