//! One shuffled pass over a set of blocks.

use super::batch::Batch;
use super::collector::Samples;
use super::store::{Block, count};
use evalsmith_engine::{Error, Random};
use std::borrow::Cow;

/// Samples that a block gives in its turn.
const DEALT: usize = 32;

pub(crate) struct Stream<'a> {
    samples: &'a Samples,
    waiting: Vec<&'a Block>,
    /// Blocks that are read at a time and dealt out in turn.
    interleaved: usize,
    /// Open blocks, each with the offset of its next sample.
    open: Vec<(Cow<'a, [u8]>, usize)>,
    turn: usize,
}

impl<'a> Stream<'a> {
    pub(crate) fn new(
        samples: &'a Samples,
        mut blocks: Vec<&'a Block>,
        interleaved: usize,
        random: &mut Random,
    ) -> Stream<'a> {
        random.shuffle(&mut blocks);
        Stream {
            samples,
            waiting: blocks,
            interleaved,
            open: Vec::new(),
            turn: 0,
        }
    }

    /// The number of samples, before any is taken.
    pub(crate) fn samples(&self) -> usize {
        count(self.waiting.iter().copied()) as usize
    }

    /// Replaces the contents of `out` with the next `count` samples, or as many as are left.
    pub(crate) fn fill(&mut self, count: usize, out: &mut Batch) -> Result<(), Error> {
        let length = self.samples.layout.sample_len();
        out.clear();
        while out.labels.len() < count {
            if self.turn >= self.open.len() {
                self.turn = 0;
                self.open.retain(|(bytes, offset)| *offset < bytes.len());
                if self.open.is_empty() {
                    // Even shares, so that the last handful of blocks is as mixed as the others.
                    let share = self
                        .waiting
                        .len()
                        .div_ceil(self.waiting.len().div_ceil(self.interleaved).max(1));
                    for block in self.waiting.split_off(self.waiting.len() - share) {
                        self.open.push((self.samples.store.read(block)?, 0));
                    }
                }
            }
            let Some((bytes, offset)) = self.open.get_mut(self.turn) else {
                break;
            };
            let dealt = (length * DEALT.min(count - out.labels.len())).min(bytes.len() - *offset);
            out.extend(&bytes[*offset..][..dealt]);
            *offset += dealt;
            self.turn += 1;
        }
        Ok(())
    }
}
