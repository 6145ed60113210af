//! One shuffled pass over a set of blocks.

use super::{Block, Sample, Samples, decode, sample_len};
use evalsmith_engine::{Error, Game, Random};
use std::borrow::Cow;

/// Blocks that are read at a time and dealt out in turn. Each is a random draw from one ply already.
const INTERLEAVED: usize = 32;
/// Samples that a block gives in its turn.
const DEALT: usize = 32;

pub(crate) struct Stream<'a, G: Game> {
    samples: &'a Samples<G>,
    waiting: Vec<&'a Block>,
    /// Open blocks, each with the offset of its next sample.
    open: Vec<(Cow<'a, [u8]>, usize)>,
    turn: usize,
}

impl<'a, G: Game> Stream<'a, G> {
    pub(crate) fn new(samples: &'a Samples<G>, blocks: &[&'a Block], random: &mut Random) -> Stream<'a, G> {
        let mut waiting = blocks.to_vec();
        random.shuffle(&mut waiting);
        Stream { samples, waiting, open: Vec::new(), turn: 0 }
    }

    /// Replaces the contents of `out` with the next `count` samples, or as many as are left.
    pub(crate) fn fill(&mut self, count: usize, out: &mut Vec<Sample<G::Position>>) -> Result<(), Error> {
        let (game, length) = (&self.samples.game, sample_len(&self.samples.game));
        out.clear();
        while out.len() < count {
            if self.turn >= self.open.len() {
                self.turn = 0;
                self.open.retain(|(bytes, offset)| *offset < bytes.len());
                if self.open.is_empty() {
                    // Even shares, so that the last handful of blocks is as mixed as the others.
                    let share = self.waiting.len().div_ceil(self.waiting.len().div_ceil(INTERLEAVED).max(1));
                    for block in self.waiting.split_off(self.waiting.len() - share) {
                        self.open.push((self.samples.store.read(block)?, 0));
                    }
                }
            }
            let Some((bytes, offset)) = self.open.get_mut(self.turn) else { break };
            let dealt = bytes[*offset..].chunks_exact(length).take(DEALT.min(count - out.len()));
            *offset += dealt.len() * length;
            out.extend(dealt.map(|sample| decode(game, sample)));
            self.turn += 1;
        }
        Ok(())
    }
}
