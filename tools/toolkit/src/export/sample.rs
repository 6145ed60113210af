//! A sample of a stream, the same on every run.

use evalsmith_engine::mix;
use std::collections::BTreeMap;

/// Each item draws a lot by its place in the stream, and those with the lowest are kept.
pub(super) struct Sample<T> {
    /// By lot: the item's place, its size, and the item.
    kept: BTreeMap<u64, (u64, usize, T)>,
    seen: u64,
    size: usize,
    most: usize,
    /// The lowest lot that was dropped. No higher one is taken after that, or small items would be preferred.
    bar: u64,
}

impl<T> Sample<T> {
    /// For items whose sizes add up to at most `most`. One item is kept whatever its size.
    pub(super) fn new(most: usize) -> Sample<T> {
        Sample {
            kept: BTreeMap::new(),
            seen: 0,
            size: 0,
            most,
            bar: u64::MAX,
        }
    }

    /// `make` is called only if the item has a chance. It gives the item with its size, or `None` to leave it out.
    pub(super) fn offer(&mut self, make: impl FnOnce() -> Option<(usize, T)>) {
        self.seen += 1;
        let lot = mix(self.seen, 0);
        let Some((size, item)) = (lot < self.bar).then(make).flatten() else {
            return;
        };
        self.kept.insert(lot, (self.seen, size, item));
        self.size += size;
        while self.size > self.most && self.kept.len() > 1 {
            if let Some((lot, (_, size, _))) = self.kept.pop_last() {
                self.size -= size;
                self.bar = lot;
            }
        }
    }

    /// In the order of the stream.
    pub(super) fn items(self) -> impl Iterator<Item = T> {
        let mut kept: Vec<_> = self.kept.into_values().collect();
        kept.sort_by_key(|own| own.0);
        kept.into_iter().map(|own| own.2)
    }
}
