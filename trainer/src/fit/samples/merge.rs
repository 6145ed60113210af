//! Sorting a ply by a seeded hash of its positions does three jobs at once. It shuffles them, it brings
//! duplicates together, and it puts each validation position beside its twin in training, if it has one.

use super::store::{BLOCK, Block, Pile, Store};
use super::{Ply, Sample, count, decode, encode, sample_len};
use evalsmith_engine::{Error, Game, mix};

/// A pile that is too large to sort is dealt into 16 by the next bits of the hash.
const DEALT_BITS: u32 = 4;

pub(super) fn merge<G: Game>(game: &G, store: &Store, pile: Pile, seed: u64, memory: usize) -> Result<Ply, Error> {
    let sortable = (memory / (sample_len(game) + size_of::<(u64, usize)>())).max(BLOCK) as u64;
    let mut merger =
        Merger { game, store, seed, sortable, twins: None, piles: Default::default(), ply: Ply::default() };
    merger.sort(pile.close(store)?, u64::BITS)?;
    merger.flush()?;
    let [training, validation] = merger.piles;
    Ok(Ply { training: training.close(store)?, validation: validation.close(store)?, ..merger.ply })
}

/// The samples of one position so far.
struct Twins<P> {
    key: u64,
    /// Training outranks validation, and a better kind of label a worse. Only the top rank is averaged.
    best: Sample<P>,
    weighted_scores: f64,
    weights: f64,
    in_validation: bool,
}

struct Merger<'a, G: Game> {
    game: &'a G,
    store: &'a Store,
    seed: u64,
    sortable: u64,
    twins: Option<Twins<G::Position>>,
    /// Training and validation.
    piles: [Pile; 2],
    ply: Ply,
}

impl<G: Game> Merger<'_, G> {
    fn key(&self, sample: &[u8]) -> u64 {
        mix(self.seed, self.game.key(&decode(self.game, sample).position))
    }

    /// Feeds the samples to `add` in the order of their keys, which differ in their low `bits` only.
    fn sort(&mut self, blocks: Vec<Block>, bits: u32) -> Result<(), Error> {
        let length = sample_len(self.game);
        if count(&blocks) <= self.sortable {
            let mut bytes = Vec::with_capacity(count(&blocks) as usize * length);
            for block in blocks {
                bytes.extend(self.store.take(block)?);
            }
            let mut order: Vec<(u64, usize)> =
                bytes.chunks_exact(length).map(|sample| self.key(sample)).zip(0..).collect();
            order.sort_unstable();
            for batch in order.chunks(256) {
                // Fetching in a loop of its own lets the cache misses overlap.
                let samples: Vec<_> =
                    batch.iter().map(|&(_, index)| decode(self.game, &bytes[index * length..][..length])).collect();
                batch.iter().zip(samples).try_for_each(|(&(key, _), sample)| self.add(key, sample))?;
            }
            return Ok(());
        }
        let mut piles: [Pile; 1 << DEALT_BITS] = Default::default();
        let mut differing_bits = 0;
        let mut first_key = None;
        for block in blocks {
            for sample in self.store.take(block)?.chunks_exact(length) {
                let key = self.key(sample);
                differing_bits |= key ^ *first_key.get_or_insert(key);
                match bits.checked_sub(DEALT_BITS) {
                    Some(shift) => piles[(key >> shift) as usize % piles.len()]
                        .push(self.store, |out| out.extend_from_slice(sample))?,
                    None => self.add(key, decode(self.game, sample))?,
                }
            }
        }
        // Copies of one position, such as the start, cannot be dealt apart and need no sorting.
        let bits = if differing_bits == 0 { 0 } else { bits - DEALT_BITS };
        piles.into_iter().filter(|pile| !pile.is_empty()).try_for_each(|pile| self.sort(pile.close(self.store)?, bits))
    }

    fn add(&mut self, key: u64, sample: Sample<G::Position>) -> Result<(), Error> {
        if self.twins.as_ref().is_some_and(|twins| twins.key != key) {
            self.flush()?;
        }
        let twins = self.twins.get_or_insert(Twins {
            key,
            best: sample,
            weighted_scores: 0.0,
            weights: 0.0,
            in_validation: false,
        });
        twins.in_validation |= sample.validation;
        let rank = |sample: &Sample<G::Position>| (!sample.validation, sample.kind);
        if rank(&sample) > rank(&twins.best) {
            (twins.best, twins.weighted_scores, twins.weights) = (sample, 0.0, 0.0);
        }
        if rank(&sample) == rank(&twins.best) {
            twins.weighted_scores += f64::from(sample.weight) * f64::from(self.game.scale().expectation(sample.score));
            twins.weights += f64::from(sample.weight);
            twins.best.weight = twins.best.weight.max(sample.weight);
        }
        Ok(())
    }

    fn flush(&mut self) -> Result<(), Error> {
        let Some(twins) = self.twins.take() else { return Ok(()) };
        let sample =
            Sample { score: self.game.scale().score((twins.weighted_scores / twins.weights) as f32), ..twins.best };
        if !sample.validation {
            self.ply.leaked += u64::from(twins.in_validation);
            self.ply.weight += f64::from(sample.weight);
            self.ply.squared_scores += f64::from(sample.score).powi(2);
        }
        self.piles[usize::from(sample.validation)].push(self.store, |out| encode(self.game, &sample, out))
    }
}
