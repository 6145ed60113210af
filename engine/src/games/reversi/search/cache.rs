//! A cache of static values. Ordering, pruning and deepening all ask for the same ones, and a net's are costly.

use super::table::side_hashes;
use crate::games::reversi::board::Board;

/// Small enough to leave most of the processor's second-level cache to the net.
const BITS: u32 = 14;

/// Each entry is 48 bits of a board's hash, and then its value.
pub(super) struct EvaluationCache(Box<[u64]>);

impl EvaluationCache {
    pub(super) fn new() -> EvaluationCache {
        EvaluationCache(vec![0; 1 << BITS].into_boxed_slice())
    }

    #[inline(always)]
    pub(super) fn get_or<F: FnOnce() -> i32>(&mut self, board: Board, evaluate: F) -> i32 {
        let [mover, opponent] = side_hashes(board);
        let hash = mover.wrapping_add(opponent.rotate_left(29));
        let entry = &mut self.0[hash as usize % (1 << BITS)];
        let check = hash >> 16;
        if *entry >> 16 != check {
            *entry = check << 16 | u64::from(evaluate() as u16);
        }
        i32::from(*entry as i16)
    }
}
