//! The nodes' memory: growing it, freeing some when it is full, and keeping a branch for the next search.

use super::node::Node;
use crate::{Error, ErrorKind};
use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

/// Nodes that are made ready at a time. A short search then touches little memory.
const GROWTH: usize = 1 << 15;

/// The root, and then each node's children in a run.
pub(super) struct Arena {
    pub(super) nodes: Vec<Node>,
    used: AtomicUsize,
    /// The most nodes there may be.
    room: usize,
}

impl Arena {
    /// With room for at least `least` nodes.
    pub(super) fn new(megabytes: usize, least: usize) -> Result<Arena, Error> {
        let room =
            (megabytes.saturating_mul(1 << 20) / size_of::<Node>()).clamp(least, u32::MAX as usize);
        let mut nodes = Vec::new();
        nodes.try_reserve_exact(room).map_err(|_| {
            Error::new(format!("there is no memory for a tree of {megabytes} MiB"))
                .with_kind(ErrorKind::Resource)
        })?;
        nodes.resize_with(least, Node::default);
        Ok(Arena {
            nodes,
            used: AtomicUsize::new(0),
            room,
        })
    }

    /// Leaves only a root.
    pub(super) fn clear(&mut self) {
        self.nodes[0].reset(0, 0.5);
        *self.used.get_mut() = 1;
    }

    /// Whether so many nodes are ready for use.
    #[inline]
    pub(super) fn has(&self, count: usize) -> bool {
        self.used.load(Relaxed) + count <= self.nodes.len()
    }

    /// A run of nodes, unless too few are ready.
    #[inline]
    pub(super) fn allocate(&self, count: usize) -> Option<Range<usize>> {
        let take = |used: usize| Some(used + count).filter(|&end| end <= self.nodes.len());
        self.used
            .fetch_update(Relaxed, Relaxed, take)
            .ok()
            .map(|first| first..first + count)
    }

    /// Makes more nodes ready, if there is room for any.
    pub(super) fn extend(&mut self) -> bool {
        let before = self.nodes.len();
        self.nodes
            .resize_with(self.room.min(before + GROWTH), Node::default);
        self.nodes.len() > before
    }

    /// Frees at least half of the room, by dropping the children of the least visited nodes.
    pub(super) fn collect_garbage(&mut self) {
        let mut sizes = [0; 32];
        self.nodes[..self.used.load(Relaxed)]
            .iter()
            .for_each(|node| sizes[class(node)] += node.children().len());
        self.compact(
            (0..32)
                .find(|&least| sizes[least..].iter().sum::<usize>() < self.room / 2)
                .unwrap_or(32),
        );
    }

    /// Makes this node the root, and frees all that is not below it.
    pub(super) fn keep_only(&mut self, root: usize) {
        self.nodes[0].copy_from(&self.nodes[root]);
        self.compact(0);
    }

    /// Moves the root's children to the front, and those of each node below whose class is at least `least`.
    fn compact(&mut self, least: usize) {
        let nodes = &self.nodes;
        let mut runs = vec![nodes[0].children()];
        let mut next = 0;
        while let Some(run) = runs.get(next).cloned() {
            for node in nodes[run].iter().filter(|node| !node.children().is_empty()) {
                if class(node) < least {
                    node.drop_children()
                } else {
                    runs.push(node.children())
                }
            }
            next += 1;
        }
        runs.sort_unstable_by_key(|run| run.start);
        let mut places = Vec::with_capacity(runs.len());
        let mut end = 1;
        for run in &runs {
            places.push(end);
            nodes[run.clone()]
                .iter()
                .zip(&nodes[end..])
                .for_each(|(from, to)| to.copy_from(from));
            end += run.len();
        }
        for node in nodes[..end]
            .iter()
            .filter(|node| !node.children().is_empty())
        {
            let run = runs.partition_point(|run| run.start < node.children().start);
            node.adopt(places[run]..places[run] + runs[run].len(), node.is_whole());
        }
        *self.used.get_mut() = end;
    }
}

fn class(node: &Node) -> usize {
    (node.visits() | 1).ilog2() as usize
}
