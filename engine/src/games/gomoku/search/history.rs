//! The history heuristic and countermoves.

use crate::Weights;
use crate::games::gomoku::board::CELLS;
use crate::search::cache::EvaluationCache;

/// A difference in rank at which one move is e times as likely as another.
pub(super) const LOGIT: i32 = Weights::ORDERING_STEPS;
/// The most that history adds to a rank or takes from it, times 64.
pub(super) const HISTORY: i32 = 64 * 2 * LOGIT;

/// What is kept from search to search, beside the table.
pub(super) struct Memory {
    /// How well each point has done for each colour.
    pub(super) history: [[i16; CELLS]; 2],
    /// The move that last refuted each move.
    pub(super) countermoves: [[u16; CELLS]; 2],
    pub(super) values: EvaluationCache,
}

impl Memory {
    pub(super) fn new() -> Memory {
        Memory {
            history: [[0; CELLS]; 2],
            countermoves: [[0; CELLS]; 2],
            values: EvaluationCache::new(),
        }
    }

    pub(super) fn credit(&mut self, color: usize, cell: usize, bonus: i32) {
        let history = &mut self.history[color][cell];
        *history += (bonus - i32::from(*history) * bonus.abs() / HISTORY) as i16;
    }
}
