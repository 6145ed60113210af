//! Samples on their way through a learner.

use super::layout::{Label, Layout};
use crate::fit::extractor::{Extractor, Packed};
use evalsmith_engine::{Extracted, Lessons};

pub(crate) struct Batch {
    layout: Layout,
    bytes: Vec<u8>,
    pub(crate) labels: Vec<Label>,
    /// Valid after `extract`.
    pub(crate) features: Extracted,
}

impl Batch {
    pub(super) fn new(layout: Layout) -> Batch {
        Batch {
            layout,
            bytes: Vec::new(),
            labels: Vec::new(),
            features: Extracted::default(),
        }
    }

    pub(super) fn clear(&mut self) {
        self.bytes.clear();
        self.labels.clear();
    }

    /// Adds whole samples.
    pub(super) fn extend(&mut self, bytes: &[u8]) {
        let layout = self.layout;
        self.bytes.extend_from_slice(bytes);
        self.labels.extend(
            bytes
                .chunks_exact(layout.sample_len())
                .map(|sample| layout.label(sample)),
        );
    }

    /// Fills it up to `count` samples with weightless copies of the first.
    pub(crate) fn pad(&mut self, count: usize) {
        while self.labels.len() < count {
            self.bytes.extend_from_within(..self.layout.sample_len());
            self.labels.push(Label {
                weight: 0.0,
                ..self.labels[0]
            });
        }
    }

    pub(crate) fn positions(&self) -> Packed<'_> {
        self.bytes.chunks_exact(self.layout.sample_len())
    }

    /// Replaces the contents of `out` with the features, and with the decisions if they are wanted.
    pub(crate) fn lessons(&self, game: &dyn Extractor, with_decisions: bool, out: &mut Lessons) {
        let labels: &[Label] = if with_decisions { &self.labels } else { &[] };
        let played: Vec<_> = labels.iter().map(|label| label.played).collect();
        game.lessons(self.positions(), &played, out);
    }

    pub(crate) fn extract(&mut self, game: &dyn Extractor) {
        game.extract(
            self.bytes.chunks_exact(self.layout.sample_len()),
            &mut self.features,
        );
    }
}
