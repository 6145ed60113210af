//! What the solver has proven lately. It is small enough to stay near the core, so each thread has its own.

use crate::games::reversi::Square;
use crate::games::reversi::board::Board;

const BITS: u32 = 13;

/// Bounds on a board's margin.
#[derive(Clone, Copy, Default)]
pub(super) struct Solved {
    board: Board,
    pub(super) lower: i8,
    pub(super) upper: i8,
    /// The move that reaches `lower`.
    pub(super) best: Option<Square>,
    /// The entry counts only while this is the cache's generation.
    generation: u32,
}

pub(super) struct SolvedCache {
    entries: Box<[Solved; 1 << BITS]>,
    generation: u32,
}

#[inline(always)]
fn slot_of(board: Board) -> usize {
    let mover = board.mover.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let opponent = board
        .opponent
        .swap_bytes()
        .wrapping_mul(0xd6e8_feb8_6659_fd93);
    ((mover ^ opponent) >> (64 - BITS)) as usize
}

impl SolvedCache {
    pub(super) fn new() -> SolvedCache {
        // By way of a vector, since the array is too large for a small stack.
        let entries = vec![Solved::default(); 1 << BITS];
        let Ok(entries) = std::convert::TryFrom::try_from(entries) else {
            unreachable!("the lengths are equal");
        };
        SolvedCache {
            entries,
            generation: 1,
        }
    }

    pub(super) fn forget(&mut self) {
        self.generation = self.generation.wrapping_add(1);
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, board: Board) {
        crate::prefetch(&self.entries[slot_of(board)]);
    }

    /// What is known of `board`, which may be nothing but the widest bounds.
    #[inline(always)]
    pub(super) fn get(&self, board: Board) -> Solved {
        let entry = self.entries[slot_of(board)];
        if entry.board == board && entry.generation == self.generation {
            return entry;
        }
        Solved {
            board,
            lower: -64,
            upper: 64,
            best: None,
            generation: self.generation,
        }
    }

    /// Stores an entry that came from `get`.
    #[inline(always)]
    pub(super) fn put(&mut self, entry: Solved) {
        self.entries[slot_of(entry.board)] = entry;
    }
}
