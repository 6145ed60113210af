//! A transposition table for searches on one thread.

use crate::{Error, ErrorKind};

/// How a stored score relates to the true one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Bound {
    #[default]
    Upper,
    Lower,
    Exact,
}

impl Bound {
    pub(crate) fn of(score: i32, alpha: i32, beta: i32) -> Bound {
        match score {
            _ if score >= beta => Bound::Lower,
            _ if score <= alpha => Bound::Upper,
            _ => Bound::Exact,
        }
    }

    /// Whether `score` with this bound is all that a search in the window needs to know.
    pub(crate) fn settles(self, score: i32, alpha: i32, beta: i32) -> bool {
        self == Bound::Exact || self == Bound::of(score, alpha, beta)
    }
}

/// What a search of a position found.
#[derive(Clone, Copy, Default)]
pub(crate) struct Entry {
    /// The game's code of the best move.
    pub(crate) best: u32,
    pub(crate) score: i16,
    pub(crate) depth: u8,
    pub(crate) bound: Bound,
}

#[derive(Clone, Copy, Default)]
struct Slot {
    check: u32,
    generation: u32,
    entry: Entry,
}

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Bucket([Slot; 4]);

pub(crate) struct TranspositionTable {
    buckets: Vec<Bucket>,
    /// Counts the searches.
    generation: u32,
    /// Entries from before this generation count as empty, so forgetting costs nothing.
    oldest: u32,
}

impl TranspositionTable {
    pub(crate) fn new(megabytes: usize) -> Result<TranspositionTable, Error> {
        let mut buckets = Vec::new();
        let count = megabytes.checked_mul((1 << 20) / 64).filter(|&count| buckets.try_reserve_exact(count).is_ok());
        let count = count.ok_or_else(|| {
            Error::new(format!("there is no memory for a table of {megabytes} MiB")).with_kind(ErrorKind::Resource)
        })?;
        crate::prefer_huge_pages(&mut buckets);
        buckets.resize(count.max(1), Bucket::default());
        Ok(TranspositionTable { buckets, generation: 1, oldest: 1 })
    }

    pub(crate) fn begin_search(&mut self) {
        self.generation = self.generation.saturating_add(1);
    }

    pub(crate) fn forget(&mut self) {
        self.begin_search();
        self.oldest = self.generation;
    }

    #[inline]
    fn place(&self, hash: u64) -> usize {
        ((u128::from(hash) * self.buckets.len() as u128) >> 64) as usize
    }

    #[inline]
    pub(crate) fn prefetch(&self, hash: u64) {
        crate::prefetch(&self.buckets[self.place(hash)]);
    }

    #[inline]
    pub(crate) fn probe(&self, hash: u64) -> Option<Entry> {
        let mut slots = self.buckets[self.place(hash)].0.iter();
        slots.find(|slot| slot.check == hash as u32 && slot.generation >= self.oldest).map(|slot| slot.entry)
    }

    #[inline]
    pub(crate) fn store(&mut self, hash: u64, entry: Entry) {
        let (place, check, generation, oldest) = (self.place(hash), hash as u32, self.generation, self.oldest);
        let worth = |slot: &&mut Slot| match slot.generation {
            stale if stale < oldest => 1,
            _ if slot.check == check => 0,
            stored => 2 + 32 * u64::from(stored) + u64::from(slot.entry.depth),
        };
        if let Some(victim) = self.buckets[place].0.iter_mut().min_by_key(worth) {
            *victim = Slot { check, generation, entry };
        }
    }
}
