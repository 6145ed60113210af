//! A transposition table for searches on one thread.

use crate::Error;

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
pub(crate) struct Found {
    /// The game's code of the best move.
    pub(crate) best: u32,
    pub(crate) score: i16,
    pub(crate) depth: u8,
    pub(crate) bound: Bound,
}

#[derive(Clone, Copy, Default)]
struct Entry {
    check: u32,
    date: u32,
    found: Found,
}

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Bucket([Entry; 4]);

pub(crate) struct Transpositions {
    buckets: Vec<Bucket>,
    /// Counts the searches.
    date: u32,
    /// Entries from before this date count as empty, so forgetting costs nothing.
    oldest: u32,
}

impl Transpositions {
    pub(crate) fn new(megabytes: usize) -> Result<Transpositions, Error> {
        let mut buckets = Vec::new();
        let count = megabytes.checked_mul((1 << 20) / 64).filter(|&count| buckets.try_reserve_exact(count).is_ok());
        let count = count.ok_or_else(|| Error::new(format!("there is no memory for a table of {megabytes} MiB")))?;
        crate::prefer_huge_pages(&mut buckets);
        buckets.resize(count.max(1), Bucket::default());
        Ok(Transpositions { buckets, date: 1, oldest: 1 })
    }

    pub(crate) fn begin_search(&mut self) {
        self.date = self.date.saturating_add(1);
    }

    pub(crate) fn forget(&mut self) {
        self.begin_search();
        self.oldest = self.date;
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
    pub(crate) fn probe(&self, hash: u64) -> Option<Found> {
        let mut entries = self.buckets[self.place(hash)].0.iter();
        entries.find(|entry| entry.check == hash as u32 && entry.date >= self.oldest).map(|entry| entry.found)
    }

    #[inline]
    pub(crate) fn store(&mut self, hash: u64, found: Found) {
        let (place, check, date, oldest) = (self.place(hash), hash as u32, self.date, self.oldest);
        let worth = |entry: &&mut Entry| match entry.date {
            stale if stale < oldest => 1,
            _ if entry.check == check => 0,
            stored => 2 + 32 * u64::from(stored) + u64::from(entry.found.depth),
        };
        if let Some(victim) = self.buckets[place].0.iter_mut().min_by_key(worth) {
            *victim = Entry { check, date, found };
        }
    }
}
