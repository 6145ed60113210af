//! The transposition table that all threads of a search share, without locks.

use super::entry::{Draft, Entry, LAST_GENERATION};
use crate::games::reversi::Square;
use crate::games::reversi::board::Board;
use crate::games::reversi::evaluator::WIPEOUT;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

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
    generation: u64,
    /// Entries from before this generation count as empty, so forgetting costs nothing.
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
        Some(Table {
            buckets,
            generation: 0,
            oldest: 1,
        })
    }

    pub(super) fn begin_search(&mut self) {
        if self.generation == LAST_GENERATION {
            self.wipe();
        }
        self.generation += 1;
    }

    pub(super) fn forget(&mut self) {
        // Wiping well before the generations run out keeps a wipe from falling in the middle of a game.
        if self.generation > LAST_GENERATION / 2 {
            self.wipe();
        }
        self.oldest = self.generation + 1;
    }

    fn wipe(&mut self) {
        self.buckets.fill_with(Bucket::default);
        self.generation = 0;
        self.oldest = 1;
    }

    #[inline(always)]
    pub(super) fn place(&self, board: Board) -> Place<'_> {
        let [mover, opponent] = side_hashes(board);
        let index = (u128::from(mover.wrapping_sub(opponent)) * self.buckets.len() as u128) >> 64;
        Place {
            bucket: &self.buckets[index as usize],
            check: mover.wrapping_add(opponent.rotate_left(29)),
        }
    }

    #[inline(always)]
    pub(super) fn probe(&self, place: Place) -> Option<Entry> {
        for pair in &place.bucket.0 {
            let entry = Entry(pair[1].load(Relaxed));
            if pair[0].load(Relaxed) ^ entry.0 == place.check && entry.generation() >= self.oldest {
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
        let mut draft = draft;
        let mut best = best;
        let mut victim = &place.bucket.0[0];
        let mut least_worth = u64::MAX;
        for pair in &place.bucket.0 {
            let old = Entry(pair[1].load(Relaxed));
            let live = old.generation() >= self.oldest;
            if live && pair[0].load(Relaxed) ^ old.0 == place.check {
                victim = pair;
                if score <= alpha {
                    best = old.best().or(best);
                }
                if old.draft() == draft && old.lower() <= upper && lower <= old.upper() {
                    lower = lower.max(old.lower());
                    upper = upper.min(old.upper());
                } else if old.draft().depth() > draft.depth() {
                    lower = old.lower();
                    upper = old.upper();
                    draft = old.draft();
                    best = old.best().or(best);
                }
                break;
            }
            let worth = if live {
                (old.generation() << 10) | u64::from(old.draft().0)
            } else {
                0
            };
            if worth < least_worth {
                victim = pair;
                least_worth = worth;
            }
        }
        let entry = Entry::new(lower, upper, draft, best, self.generation);
        victim[0].store(place.check ^ entry.0, Relaxed);
        victim[1].store(entry.0, Relaxed);
    }
}

/// A hash of each side's discs.
#[inline(always)]
pub(super) fn side_hashes(board: Board) -> [u64; 2] {
    [
        folded_product(board.mover ^ 0x243f_6a88_85a3_08d3, 0x9e37_79b9_7f4a_7c15),
        folded_product(
            board.opponent ^ 0x1319_8a2e_0370_7344,
            0xd6e8_feb8_6659_fd93,
        ),
    ]
}
