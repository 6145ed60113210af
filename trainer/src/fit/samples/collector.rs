//! From samples in any order to samples by ply.

use super::batch::Batch;
use super::layout::{Label, Layout};
use super::merge::{Ply, merge};
use super::store::{Block, Pile, Store};
use crate::fit::extractor::{Extractor, Facts};
use evalsmith_engine::Error;
use rayon::prelude::*;
use std::path::Path;

pub(crate) struct Collector {
    layout: Layout,
    store: Store,
    by_ply: Vec<Pile>,
    memory: usize,
}

impl Collector {
    /// What does not fit in `memory` bytes goes to a nameless file in `folder`.
    pub(crate) fn new(facts: &Facts, has_moves: bool, memory: usize, folder: &Path) -> Collector {
        let layout = Layout::new(facts.packed_len, facts.scale, facts.max_score(), has_moves);
        // A third is left for sorting.
        let store = Store::new(layout.sample_len(), memory / 3 * 2, folder);
        Collector {
            layout,
            store,
            by_ply: facts.stage_by_ply.iter().map(|_| Pile::default()).collect(),
            memory,
        }
    }

    pub(crate) fn add(&mut self, ply: usize, position: &[u8], label: &Label) -> Result<(), Error> {
        self.by_ply[ply].push(&self.store, |out| self.layout.encode(position, label, out))
    }

    /// Shuffles each ply, and merges the positions that are images of each other.
    pub(crate) fn finish(
        self,
        game: &dyn Extractor,
        seed: u64,
        after_ply: &(dyn Fn() -> Result<(), Error> + Sync),
    ) -> Result<Samples, Error> {
        let Collector {
            layout,
            store,
            by_ply,
            memory,
        } = self;
        let sort_memory = memory / 3 / rayon::current_num_threads();
        let merge = |pile| {
            merge(game, layout, &store, pile, seed, sort_memory)
                .and_then(|ply| after_ply().map(|()| ply))
        };
        let plies = by_ply
            .into_par_iter()
            .with_max_len(1)
            .map(merge)
            .collect::<Result<_, _>>()?;
        Ok(Samples {
            layout,
            store,
            plies,
        })
    }
}

pub(crate) struct Samples {
    pub(super) layout: Layout,
    pub(super) store: Store,
    pub(crate) plies: Vec<Ply>,
}

impl Samples {
    /// An empty batch for these samples.
    pub(crate) fn batch(&self) -> Batch {
        Batch::new(self.layout)
    }

    /// Replaces the contents of `out` with a block.
    pub(crate) fn read(&self, block: &Block, out: &mut Batch) -> Result<(), Error> {
        out.clear();
        out.extend(&self.store.read(block)?);
        Ok(())
    }
}
