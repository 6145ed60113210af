//! A node that threads share without locks. An update that is lost in a race only blurs its statistics.

use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU32};

/// The value of a step that has not been evaluated yet. It is below all others.
pub(super) const UNJUDGED: f32 = -1.0;

/// A step. Its values are for the side that makes it.
#[derive(Default)]
pub(super) struct Node {
    step: AtomicU32,
    /// Not 0 from the moment that a thread sets out to list the children.
    first_child: AtomicU32,
    visits: AtomicU32,
    mean: AtomicU32,
    minimax: AtomicU32,
    children: AtomicU8,
    /// Whether the children are all the steps there are.
    is_whole: AtomicBool,
    /// The threads that are on their way through it.
    pub(super) pending: AtomicU8,
}

impl Node {
    #[inline]
    pub(super) fn reset(&self, step: u32, value: f32) {
        self.step.store(step, Relaxed);
        self.visits.store(0, Relaxed);
        self.mean.store(value.to_bits(), Relaxed);
        self.set_minimax(value);
        self.drop_children();
    }

    pub(super) fn copy_from(&self, other: &Node) {
        self.step.store(other.step(), Relaxed);
        self.visits.store(other.visits(), Relaxed);
        self.mean.store(other.mean().to_bits(), Relaxed);
        self.set_minimax(other.minimax());
        self.adopt(other.children(), other.is_whole());
    }

    #[inline]
    pub(super) fn step(&self) -> u32 {
        self.step.load(Relaxed)
    }

    #[inline]
    pub(super) fn visits(&self) -> u32 {
        self.visits.load(Relaxed)
    }

    #[inline]
    pub(super) fn mean(&self) -> f32 {
        f32::from_bits(self.mean.load(Relaxed))
    }

    /// The value by best play through the tree below. At 0 or 1 it is proven.
    #[inline]
    pub(super) fn minimax(&self) -> f32 {
        f32::from_bits(self.minimax.load(Relaxed))
    }

    #[inline]
    pub(super) fn set_minimax(&self, value: f32) {
        self.minimax.store(value.to_bits(), Relaxed);
    }

    #[inline]
    pub(super) fn is_proven(&self) -> bool {
        let minimax = self.minimax();
        minimax == 0.0 || minimax == 1.0
    }

    #[inline]
    pub(super) fn add_visit(&self, value: f32) {
        let visits = self.visits().saturating_add(1);
        let mean = self.mean();
        self.mean
            .store((mean + (value - mean) / visits as f32).to_bits(), Relaxed);
        self.visits.store(visits, Relaxed);
    }

    /// Where its children stand.
    #[inline]
    pub(super) fn children(&self) -> Range<usize> {
        let count = usize::from(self.children.load(Acquire));
        let first = if count == 0 {
            0
        } else {
            self.first_child.load(Relaxed) as usize
        };
        first..first + count
    }

    #[inline]
    pub(super) fn is_whole(&self) -> bool {
        self.is_whole.load(Relaxed)
    }

    /// Whether this thread is the one to list the children.
    #[inline]
    pub(super) fn claim(&self) -> bool {
        self.first_child
            .compare_exchange(0, 1, Relaxed, Relaxed)
            .is_ok()
    }

    #[inline]
    pub(super) fn adopt(&self, children: Range<usize>, is_whole: bool) {
        self.first_child.store(children.start as u32, Relaxed);
        self.is_whole.store(is_whole, Relaxed);
        self.children.store(children.len() as u8, Release);
    }

    #[inline]
    pub(super) fn drop_children(&self) {
        self.adopt(0..0, false);
    }
}
