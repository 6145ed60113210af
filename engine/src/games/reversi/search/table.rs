//! The transposition table that all threads of a search share, without locks.

use crate::games::reversi::Square;
use crate::games::reversi::board::Board;
use crate::games::reversi::evaluator::WIPEOUT;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

/// How thorough a search was: by depth first, and then by how little it pruned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Draft(u16);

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

/// What is known about a position: bounds (16 bits each), draft (10), move (7) and date (15).
#[derive(Clone, Copy)]
pub(super) struct Entry(u64);

const LAST_DATE: u64 = (1 << 15) - 1;

impl Entry {
    #[inline(always)]
    fn new(lower: i32, upper: i32, draft: Draft, best: Option<Square>, date: u64) -> Entry {
        let best = best.map_or(64, |square| square.index() as u64);
        Entry(
            u64::from(lower as u16)
                | (u64::from(upper as u16) << 16)
                | (u64::from(draft.0) << 32)
                | (best << 42)
                | (date << 49),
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
    fn date(self) -> u64 {
        self.0 >> 49
    }
}

/// Four pairs of `check ^ entry` and `entry`. A pair torn by two writers fails its check.
#[derive(Default)]
#[repr(align(64))]
pub(super) struct Bucket([[AtomicU64; 2]; 4]);

/// Where a position belongs. The check is independent of the bucket, so a probe errs once in 2^62.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub(super) bucket: &'a Bucket,
    check: u64,
}

pub(super) struct Table {
    buckets: Vec<Bucket>,
    /// Counts the searches.
    date: u64,
    /// Entries from before this date count as empty, so forgetting costs nothing.
    oldest: u64,
}

#[inline(always)]
fn folded_product(one: u64, other: u64) -> u64 {
    let product = u128::from(one) * u128::from(other);
    product as u64 ^ (product >> 64) as u64
}

impl Table {
    /// `None` if there is not that much memory.
    pub(super) fn new(megabytes: usize) -> Option<Table> {
        let count = megabytes.checked_mul((1 << 20) / 64)?.max(1);
        let mut buckets = Vec::new();
        buckets.try_reserve_exact(count).ok()?;
        crate::prefer_huge_pages(&mut buckets);
        buckets.resize_with(count, Bucket::default);
        Some(Table { buckets, date: 0, oldest: 1 })
    }

    pub(super) fn begin_search(&mut self) {
        if self.date == LAST_DATE {
            self.wipe();
        }
        self.date += 1;
    }

    pub(super) fn forget(&mut self) {
        // Wiping well before the dates run out keeps a wipe from falling in the middle of a game.
        if self.date > LAST_DATE / 2 {
            self.wipe();
        }
        self.oldest = self.date + 1;
    }

    fn wipe(&mut self) {
        self.buckets.fill_with(Bucket::default);
        self.date = 0;
        self.oldest = 1;
    }

    #[inline(always)]
    pub(super) fn place(&self, board: Board) -> Place<'_> {
        let mover = folded_product(board.mover ^ 0x243f_6a88_85a3_08d3, 0x9e37_79b9_7f4a_7c15);
        let opponent = folded_product(board.opponent ^ 0x1319_8a2e_0370_7344, 0xd6e8_feb8_6659_fd93);
        let index = (u128::from(mover.wrapping_sub(opponent)) * self.buckets.len() as u128) >> 64;
        Place { bucket: &self.buckets[index as usize], check: mover.wrapping_add(opponent.rotate_left(29)) }
    }

    #[inline(always)]
    pub(super) fn probe(&self, place: Place) -> Option<Entry> {
        for pair in &place.bucket.0 {
            let entry = Entry(pair[1].load(Relaxed));
            if pair[0].load(Relaxed) ^ entry.0 == place.check && entry.date() >= self.oldest {
                return Some(entry);
            }
        }
        None
    }

    /// Records that a search in the window from `alpha` to `beta` gave `score`.
    #[inline(always)]
    pub(super) fn store(
        &self,
        place: Place,
        draft: Draft,
        (alpha, beta): (i32, i32),
        score: i32,
        best: Option<Square>,
    ) {
        let mut lower = if score > alpha { score } else { -WIPEOUT };
        let mut upper = if score < beta { score } else { WIPEOUT };
        let (mut draft, mut best) = (draft, best);
        let (mut victim, mut least_worth) = (&place.bucket.0[0], u64::MAX);
        for pair in &place.bucket.0 {
            let old = Entry(pair[1].load(Relaxed));
            let live = old.date() >= self.oldest;
            if live && pair[0].load(Relaxed) ^ old.0 == place.check {
                victim = pair;
                if score <= alpha {
                    best = old.best().or(best);
                }
                if old.draft() == draft && old.lower() <= upper && lower <= old.upper() {
                    lower = lower.max(old.lower());
                    upper = upper.min(old.upper());
                } else if old.draft().depth() > draft.depth() {
                    (lower, upper, draft, best) = (old.lower(), old.upper(), old.draft(), old.best().or(best));
                }
                break;
            }
            let worth = if live { (old.date() << 10) | u64::from(old.draft().0) } else { 0 };
            if worth < least_worth {
                (victim, least_worth) = (pair, worth);
            }
        }
        let entry = Entry::new(lower, upper, draft, best, self.date);
        victim[0].store(place.check ^ entry.0, Relaxed);
        victim[1].store(entry.0, Relaxed);
    }
}
