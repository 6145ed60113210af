//! A table entry, packed into one word.

use crate::games::reversi::Square;

/// How thorough a search was: by depth first, and then by how little it pruned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Draft(pub(super) u16);

impl Draft {
    #[inline(always)]
    pub(super) fn new(depth: u32, level: u8) -> Draft {
        Draft(((depth as u16) << 3) | u16::from(level))
    }

    #[inline(always)]
    pub(super) fn depth(self) -> u32 {
        u32::from(self.0 >> 3)
    }

    #[inline(always)]
    pub(super) fn level(self) -> u8 {
        self.0 as u8 & 7
    }
}

/// What is known about a position: bounds (16 bits each), draft (10), move (7) and generation (15).
#[derive(Clone, Copy)]
pub(super) struct Entry(pub(super) u64);

pub(super) const LAST_GENERATION: u64 = (1 << 15) - 1;

impl Entry {
    #[inline(always)]
    pub(super) fn new(
        lower: i32,
        upper: i32,
        draft: Draft,
        best: Option<Square>,
        generation: u64,
    ) -> Entry {
        let best = best.map_or(64, |square| square.index() as u64);
        Entry(
            u64::from(lower as u16)
                | (u64::from(upper as u16) << 16)
                | (u64::from(draft.0) << 32)
                | (best << 42)
                | (generation << 49),
        )
    }

    #[inline(always)]
    pub(super) fn lower(self) -> i32 {
        i32::from(self.0 as i16)
    }

    #[inline(always)]
    pub(super) fn upper(self) -> i32 {
        i32::from((self.0 >> 16) as i16)
    }

    #[inline(always)]
    pub(super) fn draft(self) -> Draft {
        Draft((self.0 >> 32) as u16 & 1023)
    }

    #[inline(always)]
    pub(super) fn best(self) -> Option<Square> {
        let index = (self.0 >> 42) as u32 & 127;
        (index < 64).then(|| Square::from_index(index))
    }

    #[inline(always)]
    pub(super) fn generation(self) -> u64 {
        self.0 >> 49
    }
}
