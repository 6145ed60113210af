//! Sorting a ply by a seeded hash of its positions does three jobs at once. It shuffles them, it brings
//! duplicates together, and it puts each validation position beside its twin in training, if it has one.

use super::layout::{Label, Layout};
use super::store::{BLOCK, Block, Pile, Store, count};
use crate::fit::extractor::Extractor;
use evalsmith_data::LabelKind;
use evalsmith_engine::{Error, Scale, mix};

/// A pile that is too large to sort is dealt into 16 by the next bits of the hash.
const DEALT_BITS: u32 = 4;

/// The samples of one ply. No validation position is among the training ones, in any orientation.
#[derive(Default)]
pub(crate) struct Ply {
    pub(crate) training: Vec<Block>,
    pub(crate) validation: Vec<Block>,
    /// Validation positions that were left out because training has them.
    pub(crate) leaked: u64,
    /// The summed weight of the training samples.
    pub(crate) weight: f64,
    /// The sum of the squares of the labels of the inputs' training positions.
    pub(crate) squared_scores: f64,
    /// Training positions that only the built-in opening has.
    pub(crate) built_in: u64,
    /// Training positions whose label is better than a game's result.
    pub(crate) searched: u64,
    /// Training samples before their duplicates were merged.
    pub(crate) occurrences: u64,
}

pub(super) fn merge(
    game: &dyn Extractor,
    layout: Layout,
    store: &Store,
    pile: Pile,
    seed: u64,
    memory: usize,
) -> Result<Ply, Error> {
    let mut merger = Merger {
        game,
        scale: game.facts().scale,
        layout,
        store,
        seed,
        sortable: (memory / (layout.sample_len() + size_of::<(u64, usize)>())).max(BLOCK) as u64,
        twins: None,
        position: vec![0; layout.sample_len()],
        piles: Default::default(),
        ply: Ply::default(),
    };
    merger.sort(pile.close(store)?, u64::BITS)?;
    merger.flush()?;
    let [training, validation] = merger.piles;
    Ok(Ply {
        training: training.close(store)?,
        validation: validation.close(store)?,
        ..merger.ply
    })
}

/// The samples of one position so far.
struct Twins {
    key: u64,
    /// Training outranks validation, a better kind of label a worse, and the user's a built-in one.
    /// Only the top rank is averaged.
    best: Label,
    weighted_scores: f64,
    weights: f64,
    in_validation: bool,
    in_inputs: bool,
}

struct Merger<'a> {
    game: &'a dyn Extractor,
    scale: Scale,
    layout: Layout,
    store: &'a Store,
    seed: u64,
    sortable: u64,
    twins: Option<Twins>,
    /// The sample whose image of the position is kept.
    position: Vec<u8>,
    /// Training and validation.
    piles: [Pile; 2],
    ply: Ply,
}

impl Merger<'_> {
    fn key(&self, sample: &[u8]) -> u64 {
        mix(self.seed, self.game.key(sample))
    }

    /// Feeds the samples to `add` in the order of their keys, which differ in their low `bits` only.
    fn sort(&mut self, blocks: Vec<Block>, bits: u32) -> Result<(), Error> {
        let length = self.layout.sample_len();
        if count(&blocks) <= self.sortable {
            let mut bytes = Vec::with_capacity(count(&blocks) as usize * length);
            for block in blocks {
                bytes.extend(self.store.take(block)?);
            }
            let mut order: Vec<(u64, usize)> = bytes
                .chunks_exact(length)
                .map(|sample| self.key(sample))
                .zip(0..)
                .collect();
            order.sort_unstable();
            let mut samples = Vec::new();
            for batch in order.chunks(256) {
                // Fetching in a loop of its own lets the cache misses overlap.
                samples.clear();
                batch.iter().for_each(|&(_, index)| {
                    samples.extend_from_slice(&bytes[index * length..][..length])
                });
                batch
                    .iter()
                    .zip(samples.chunks_exact(length))
                    .try_for_each(|(&(key, _), sample)| self.add(key, sample))?;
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
                    None => self.add(key, sample)?,
                }
            }
        }
        // Copies of one position, such as the start, cannot be dealt apart and need no sorting.
        let bits = if differing_bits == 0 {
            0
        } else {
            bits - DEALT_BITS
        };
        piles
            .into_iter()
            .filter(|pile| !pile.is_empty())
            .try_for_each(|pile| self.sort(pile.close(self.store)?, bits))
    }

    fn add(&mut self, key: u64, sample: &[u8]) -> Result<(), Error> {
        if self.twins.as_ref().is_some_and(|twins| twins.key != key) {
            self.flush()?;
        }
        let label = self.layout.label(sample);
        let rank = |label: &Label| (!label.validation, label.kind, !label.built_in);
        self.ply.occurrences += u64::from(!label.validation);
        let in_inputs = !(label.validation || label.built_in)
            || self.twins.as_ref().is_some_and(|twins| twins.in_inputs);
        let in_validation =
            label.validation || self.twins.as_ref().is_some_and(|twins| twins.in_validation);
        self.twins.take_if(|twins| rank(&label) > rank(&twins.best));
        let twins = self.twins.get_or_insert_with(|| {
            self.position.copy_from_slice(sample);
            Twins {
                key,
                best: label,
                weighted_scores: 0.0,
                weights: 0.0,
                in_validation,
                in_inputs,
            }
        });
        twins.in_validation = in_validation;
        twins.in_inputs = in_inputs;
        if rank(&label) == rank(&twins.best) {
            twins.weighted_scores +=
                f64::from(label.weight) * f64::from(self.scale.expectation(label.score));
            twins.weights += f64::from(label.weight);
            twins.best.weight = twins.best.weight.max(label.weight);
            // A move belongs to its own image of the position.
            if twins.best.played.is_none() && label.played.is_some() {
                twins.best.played = label.played;
                self.position.copy_from_slice(sample);
            }
        }
        Ok(())
    }

    fn flush(&mut self) -> Result<(), Error> {
        let Some(twins) = self.twins.take() else {
            return Ok(());
        };
        let label = Label {
            score: self
                .scale
                .score((twins.weighted_scores / twins.weights) as f32),
            ..twins.best
        };
        if !label.validation {
            self.ply.leaked += u64::from(twins.in_validation);
            self.ply.weight += f64::from(label.weight);
            self.ply.searched += u64::from(label.kind != LabelKind::Result);
            if twins.in_inputs {
                self.ply.squared_scores += f64::from(label.score).powi(2);
            } else {
                self.ply.built_in += 1;
            }
        }
        self.piles[usize::from(label.validation)].push(self.store, |out| {
            self.layout.encode(&self.position, &label, out)
        })
    }
}
