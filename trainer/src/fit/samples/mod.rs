//! Labelled positions, filed by ply in shuffled blocks that overflow from memory to disk.

mod merge;
mod store;
mod stream;

pub(crate) use store::Block;
pub(crate) use stream::Stream;

use evalsmith_data::{Label, LabelKind, Record};
use evalsmith_engine::{Error, Game};
use rayon::prelude::*;
use std::path::Path;
use store::{Pile, Store};

/// The positions of a record that have a label, last first.
///
/// What followed a position counts from the trusted move on. Where a search score is there too,
/// `hindsight` is the share of what followed, so labels are the returns of TD(lambda).
pub(crate) fn labelled_positions<'a, G: Game>(
    game: &'a G,
    record: &'a Record<G>,
    hindsight: f32,
) -> impl Iterator<Item = (&'a G::Position, Label)> {
    let line = &record.line;
    let result = game.result(line.end());
    // The label of the next position, as Black sees it.
    let mut later = record.result(game).map(|score| Label { kind: LabelKind::Result, score: score as f32 });
    let count = line.positions().len() - usize::from(result.is_some());
    line.positions()[..count].iter().enumerate().rev().filter_map(move |(index, position)| {
        let sign = game.to_move(position).sign() as f32;
        let trusted = game.ply(position) >= record.trusted_from || line.moves().get(index).copied() == game.pass();
        let followed = later.filter(|_| trusted).map(|later| sign * later.score);
        let label = match (record.label(index), followed) {
            (Some(own), Some(followed)) if own.kind != LabelKind::Exact => {
                let [searched, followed] = [own.score, followed].map(|score| game.scale().expectation(score));
                Some(Label { score: game.scale().score(searched + hindsight * (followed - searched)), ..own })
            }
            (own, followed) => own.or(followed.map(|score| Label { kind: LabelKind::Result, score })),
        };
        later = label.map(|label| Label { score: sign * label.score, ..label });
        Some((position, label?))
    })
}

/// A position with its label.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sample<P> {
    pub(crate) position: P,
    pub(crate) score: f32,
    pub(crate) weight: f32,
    pub(crate) kind: LabelKind,
    pub(crate) validation: bool,
}

const SCORE_STEPS: f32 = 16384.0;
const WEIGHT_STEPS: f32 = 256.0;
/// The bytes that follow the packed position.
const TAIL: usize = 5;

fn sample_len<G: Game>(game: &G) -> usize {
    game.packed_len() + TAIL
}

fn encode<G: Game>(game: &G, sample: &Sample<G::Position>, out: &mut Vec<u8>) {
    game.pack(&sample.position, out);
    let score = ((sample.score / game.max_score() as f32 + 1.0) * SCORE_STEPS + 0.5) as u16;
    let weight = ((sample.weight * WEIGHT_STEPS + 0.5) as u16).max(1);
    let ([a, b], [c, d]) = (score.to_le_bytes(), weight.to_le_bytes());
    out.extend_from_slice(&[a, b, c, d, 2 * sample.kind as u8 + u8::from(sample.validation)]);
}

#[inline]
fn decode<G: Game>(game: &G, bytes: &[u8]) -> Sample<G::Position> {
    let (position, &[a, b, c, d, flags]) = bytes.split_last_chunk::<TAIL>().expect("a sample has its tail");
    Sample {
        position: game.unpack(position).expect("a packed position unpacks"),
        score: (f32::from(u16::from_le_bytes([a, b])) / SCORE_STEPS - 1.0) * game.max_score() as f32,
        weight: f32::from(u16::from_le_bytes([c, d])) / WEIGHT_STEPS,
        kind: [LabelKind::Result, LabelKind::Search, LabelKind::Exact][usize::from(flags / 2)],
        validation: flags % 2 == 1,
    }
}

/// Takes samples in any order.
pub(crate) struct Collector<G: Game> {
    game: G,
    store: Store,
    by_ply: Vec<Pile>,
    memory: usize,
}

impl<G: Game> Collector<G> {
    /// What does not fit in `memory` bytes goes to a nameless file in `folder`.
    pub(crate) fn new(game: &G, memory: usize, folder: &Path) -> Collector<G> {
        // A third is left for sorting.
        let store = Store::new(sample_len(game), memory / 3 * 2, folder);
        Collector { game: game.clone(), store, by_ply: (0..=game.max_ply()).map(|_| Pile::default()).collect(), memory }
    }

    pub(crate) fn add(&mut self, sample: &Sample<G::Position>) -> Result<(), Error> {
        self.by_ply[self.game.ply(&sample.position)].push(&self.store, |out| encode(&self.game, sample, out))
    }

    /// Shuffles each ply, and merges the positions that are images of each other.
    pub(crate) fn finish(self, seed: u64, step: &(dyn Fn() + Sync)) -> Result<Samples<G>, Error> {
        let Collector { game, store, by_ply, memory } = self;
        let sort_memory = memory / 3 / rayon::current_num_threads();
        let merged = by_ply
            .into_par_iter()
            .with_max_len(1)
            .map(|pile| merge::merge(&game, &store, pile, seed, sort_memory).inspect(|_| step()));
        let plies = merged.collect::<Result<_, _>>()?;
        Ok(Samples { game, store, plies })
    }
}

/// The samples of one ply. No validation position is among the training ones, in any orientation.
#[derive(Default)]
pub(crate) struct Ply {
    pub(crate) training: Vec<Block>,
    pub(crate) validation: Vec<Block>,
    /// Validation positions that were left out because training has them.
    pub(crate) leaked: u64,
    /// The summed weight of the training samples.
    pub(crate) weight: f64,
    /// The sum of the squares of the training labels.
    pub(crate) squared_scores: f64,
}

pub(crate) struct Samples<G: Game> {
    pub(crate) game: G,
    store: Store,
    pub(crate) plies: Vec<Ply>,
}

impl<G: Game> Samples<G> {
    pub(crate) fn read(&self, block: &Block) -> Result<Vec<Sample<G::Position>>, Error> {
        let bytes = self.store.read(block)?;
        Ok(bytes.chunks_exact(sample_len(&self.game)).map(|sample| decode(&self.game, sample)).collect())
    }
}

pub(crate) fn count<'a>(blocks: impl IntoIterator<Item = &'a Block>) -> u64 {
    blocks.into_iter().map(|block| block.samples as u64).sum()
}
