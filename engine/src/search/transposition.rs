//! A transposition table that the threads of a search share, without locks.

use crate::{Error, ErrorKind};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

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

impl Entry {
    #[inline]
    fn to_bits(self) -> u64 {
        u64::from(self.best)
            | u64::from(self.score as u16) << 32
            | u64::from(self.depth) << 48
            | (self.bound as u64) << 56
    }

    #[inline]
    fn from_bits(bits: u64) -> Entry {
        let bound =
            [Bound::Upper, Bound::Lower, Bound::Exact, Bound::Upper][(bits >> 56) as usize & 3];
        Entry {
            best: bits as u32,
            score: (bits >> 32) as i16,
            depth: (bits >> 48) as u8,
            bound,
        }
    }
}

/// The generation above a check of the hash and the entry, and then the entry. One torn by two writers fails its check.
#[derive(Default)]
struct Slot([AtomicU64; 2]);

#[inline]
fn check(hash: u64, entry: u64) -> u32 {
    (hash ^ entry ^ (entry >> 32)) as u32
}

impl Slot {
    /// The generation, whether the entry is that of `hash`, and the entry.
    #[inline]
    fn read(&self, hash: u64) -> (u32, bool, u64) {
        let head = self.0[0].load(Relaxed);
        let entry = self.0[1].load(Relaxed);
        (
            (head >> 32) as u32,
            head as u32 == check(hash, entry),
            entry,
        )
    }
}

#[derive(Default)]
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
        let count = megabytes
            .checked_mul((1 << 20) / 64)
            .filter(|&count| buckets.try_reserve_exact(count).is_ok());
        let count = count.ok_or_else(|| {
            Error::new(format!("there is no memory for a table of {megabytes} MiB"))
                .with_kind(ErrorKind::Resource)
        })?;
        crate::prefer_huge_pages(&mut buckets);
        buckets.resize_with(count.max(1), Bucket::default);
        Ok(TranspositionTable {
            buckets,
            generation: 1,
            oldest: 1,
        })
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
        let mut slots = self.buckets[self.place(hash)]
            .0
            .iter()
            .map(|slot| slot.read(hash));
        slots
            .find(|&(generation, is_own, _)| is_own && generation >= self.oldest)
            .map(|slot| Entry::from_bits(slot.2))
    }

    #[inline]
    pub(crate) fn store(&self, hash: u64, entry: Entry) {
        let worth = |slot: &&Slot| match slot.read(hash) {
            (stale, ..) if stale < self.oldest => 1,
            (_, true, _) => 0,
            (generation, _, stored) => {
                2 + 32 * u64::from(generation) + u64::from(Entry::from_bits(stored).depth)
            }
        };
        if let Some(victim) = self.buckets[self.place(hash)].0.iter().min_by_key(worth) {
            let entry = entry.to_bits();
            victim.0[0].store(
                u64::from(self.generation) << 32 | u64::from(check(hash, entry)),
                Relaxed,
            );
            victim.0[1].store(entry, Relaxed);
        }
    }
}
