//! Sorting a ply by a seeded hash of its positions does three jobs at once. It shuffles them, it brings
//! duplicates together, and it puts each validation position beside its duplicate in training, if it has one.

use super::layout::{Label, Layout};
use super::store::{BLOCK, Block, Pile, Store, count};
use crate::fit::extractor::Extractor;
use evalsmith_data::LabelKind;
use evalsmith_engine::{Error, mix};

/// A pile that is too large to sort is dealt into 16 by the next bits of the hash.
const DEALT_BITS: u32 = 4;

/// The samples of one ply. No validation position is among the training ones, in any orientation.
#[derive(Default)]
pub(crate) struct Ply {
    pub(crate) training: Vec<Block>,
    /// The inputs' validation positions.
    pub(crate) validation: Vec<Block>,
    /// The built-in games' validation positions.
    pub(crate) held_out: Vec<Block>,
    /// Validation positions that were left out because training has them.
    pub(crate) leaked: u64,
    /// The sum of the squares of the results of the inputs' training positions.
    pub(crate) squared_results: f64,
    /// Training positions that were added, and that the inputs lack.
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
        layout,
        store,
        seed,
        sortable: (memory / (layout.sample_len() + size_of::<(u64, usize)>())).max(BLOCK) as u64,
        current: None,
        position: vec![0; layout.sample_len()],
        piles: Default::default(),
        ply: Ply::default(),
    };
    merger.sort(pile.close(store)?, u64::BITS)?;
    merger.flush()?;
    let [training, validation, held_out] = merger.piles;
    Ok(Ply {
        training: training.close(store)?,
        validation: validation.close(store)?,
        held_out: held_out.close(store)?,
        ..merger.ply
    })
}

/// The samples of one position so far.
struct Duplicates {
    key: u64,
    /// The first of the top [`rank`]. Only samples of that rank are averaged.
    best: Label,
    weighted_searches: f64,
    weighted_results: f64,
    weights: f64,
    /// Whether the inputs have the position on each side of the split.
    in_validation: bool,
    in_training: bool,
}

/// Training outranks validation. In training a better kind of label outranks a worse, and then the user's a built-in one.
/// In validation the user's always comes first, since its error is reported.
fn rank(label: &Label) -> (bool, bool, LabelKind, bool) {
    let is_own = !label.built_in;
    (
        !label.validation,
        label.validation && is_own,
        label.kind,
        is_own,
    )
}

struct Merger<'a> {
    game: &'a dyn Extractor,
    layout: Layout,
    store: &'a Store,
    seed: u64,
    sortable: u64,
    current: Option<Duplicates>,
    /// The sample whose image of the position is kept.
    position: Vec<u8>,
    /// Training, validation and held out.
    piles: [Pile; 3],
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
        if self.current.as_ref().is_some_and(|same| same.key != key) {
            self.flush()?;
        }
        let label = self.layout.label(sample);
        self.ply.occurrences += u64::from(!label.validation);
        let outranked = self.current.take_if(|same| rank(&label) > rank(&same.best));
        let same = self.current.get_or_insert_with(|| {
            self.position.copy_from_slice(sample);
            Duplicates {
                key,
                best: label,
                weighted_searches: 0.0,
                weighted_results: 0.0,
                weights: 0.0,
                in_validation: outranked.as_ref().is_some_and(|same| same.in_validation),
                in_training: outranked.as_ref().is_some_and(|same| same.in_training),
            }
        });
        same.in_validation |= !label.built_in && label.validation;
        same.in_training |= !label.built_in && !label.validation;
        if rank(&label) == rank(&same.best) {
            let weight = f64::from(label.weight);
            same.weighted_searches += weight * f64::from(label.search);
            same.weighted_results += weight * f64::from(label.result);
            same.weights += weight;
            same.best.weight = same.best.weight.max(label.weight);
            // A move belongs to its own image of the position.
            if same.best.played.is_none() && label.played.is_some() {
                same.best.played = label.played;
                self.position.copy_from_slice(sample);
            }
        }
        Ok(())
    }

    fn flush(&mut self) -> Result<(), Error> {
        let Some(same) = self.current.take() else {
            return Ok(());
        };
        let label = Label {
            search: (same.weighted_searches / same.weights) as f32,
            result: (same.weighted_results / same.weights) as f32,
            ..same.best
        };
        if !label.validation {
            self.ply.leaked += u64::from(same.in_validation);
            self.ply.searched += u64::from(label.kind != LabelKind::Result);
            if same.in_training {
                self.ply.squared_results += f64::from(label.result).powi(2);
            } else {
                self.ply.built_in += 1;
            }
        }
        let [training, validation, held_out] = &mut self.piles;
        let pile = match (label.validation, label.built_in) {
            (false, _) => training,
            (true, false) => validation,
            (true, true) => held_out,
        };
        pile.push(self.store, |out| {
            self.layout.encode(&self.position, &label, out)
        })
    }
}
