//! The tree of a Monte Carlo tree search (MCTS), with the evaluation in place of playouts.
//!
//! Children are chosen by their UCB score, and join in the order of their static values as their parent's visits grow
//! (progressive widening). Where there is a policy, only the children that it ranks first are evaluated for that.
//! Each node also has a minimax value (implicit minimax backups), which proves wins and losses.

mod analysis;
mod arena;
mod node;
mod squash;
mod visit;

use self::arena::Arena;
use self::node::Node;
pub(crate) use self::squash::Squash;
use self::visit::Visitor;
use super::progress::Progress;
use super::threads::with_helpers;
use super::time::NodeCounter;
use crate::platform::arithmetic::log;
use crate::{Analysis, Error, Limits};
use std::sync::atomic::Ordering::Relaxed;

/// The root's steps keep so many children.
const MOST_CHILDREN: usize = u8::MAX as usize;
/// The most nodes that one visit adds.
const MOST_GROWTH: usize = 2 * MOST_CHILDREN;
/// Progress is reported from so many visits on, each time that they have doubled.
const FIRST_REPORT: u32 = 64;

/// The evaluations that stand for a depth. Each step of depth doubles them, since a whole ply costs too much.
pub(crate) fn effort(depth: u32) -> u64 {
    256 << depth.min(40)
}

/// A game as the tree sees it. A move may be made in two steps, each of which stands for a whole move, by a code.
pub(crate) trait Expansion: Send {
    type Board: Copy + Eq + Sync;
    type Move: Copy;

    /// For each step of a move, how many children a node below the root keeps. Widening would hardly reach more.
    const KEPT: &'static [usize];

    fn has_policy(&self) -> bool;
    /// Visits each first step, or each way to go on from `begun`, with its logit, or without a policy its static score.
    fn rank<F: FnMut(u32, i32)>(&mut self, board: &Self::Board, begun: Option<u32>, visit: F);
    /// A step's static score, for the side that makes it.
    fn judge(&mut self, board: &Self::Board, step: u32) -> i32;
    fn play(&self, board: &Self::Board, step: u32) -> Self::Board;
    fn is_over(&self, board: &Self::Board) -> bool;
    fn to_move(&self, step: u32) -> Self::Move;
    fn counter(&mut self) -> &mut NodeCounter;
}

/// The numbers behind the UCB score.
#[derive(Clone, Copy)]
pub(crate) struct Selection {
    pub(crate) exploration: f32,
    /// Children in play, times the square root of the visits.
    pub(crate) widening: f32,
    /// The share of the minimax value in a node's worth; the rest is its mean.
    pub(crate) minimax: f32,
    /// With a policy, for each step of a move: the children that are evaluated for each two in play.
    pub(crate) judged: [f32; 2],
    /// With a policy, for each step of a move: what a child waiting to be searched loses, times the logarithm of its rank.
    pub(crate) prior: [f32; 2],
    /// The same for a child in play, in which it fades with the visits.
    pub(crate) progressive_bias: f32,
}

pub(crate) struct Tree {
    arena: Arena,
    selection: Selection,
    squash: Squash,
    /// By a child's place, the logarithm of its rank.
    log_ranks: [f32; MOST_CHILDREN],
}

impl Tree {
    pub(crate) fn new(
        megabytes: usize,
        selection: Selection,
        squash: Squash,
    ) -> Result<Tree, Error> {
        let log_ranks = std::array::from_fn(|place| log(1.0 + place as f32));
        Ok(Tree {
            arena: Arena::new(megabytes, 4 * MOST_GROWTH)?,
            selection,
            squash,
            log_ranks,
        })
    }

    #[inline]
    fn worth(&self, node: &Node) -> f32 {
        node.mean() + self.selection.minimax * (node.minimax() - node.mean())
    }

    /// The node of `board` within so many moves below `node`, whose board is `from`.
    fn find<E: Expansion>(
        &self,
        node: usize,
        from: &E::Board,
        board: &E::Board,
        moves: u32,
        game: &E,
    ) -> Option<usize> {
        if from == board || moves == 0 {
            return (from == board).then_some(node);
        }
        let mut ends = vec![node];
        for _ in E::KEPT {
            ends = ends
                .iter()
                .flat_map(|&node| self.arena.nodes[node].children())
                .collect();
        }
        ends.retain(|&end| !self.arena.nodes[end].children().is_empty());
        ends.iter().find_map(|&end| {
            self.find(
                end,
                &game.play(from, self.arena.nodes[end].step()),
                board,
                moves - 1,
                game,
            )
        })
    }

    /// Keeps what the last search, of `last`, has found out about `board`, and lists all steps near the root.
    fn begin<E: Expansion>(&mut self, board: &E::Board, last: Option<&E::Board>, game: &mut E) {
        match last.and_then(|last| self.find(0, last, board, 2, game)) {
            Some(root) => self.arena.keep_only(root),
            None => self.arena.clear(),
        }
        self.make_room();
        Visitor::new(self, game, true).expand(0, 0, board);
        let mut visitor = Visitor::new(self, game, true);
        for (index, node) in self.arena.nodes[0]
            .children()
            .map(|index| (index, &self.arena.nodes[index]))
        {
            if E::KEPT.len() > 1
                && !node.children().is_empty()
                && !node.is_whole()
                && self.arena.has(2 * MOST_GROWTH)
            {
                visitor.expand(index, 1, board);
            }
        }
    }

    fn make_room(&mut self) {
        while !self.arena.has(2 * MOST_GROWTH) && self.arena.extend() {}
        if !self.arena.has(2 * MOST_GROWTH) {
            self.arena.collect_garbage();
        }
    }

    /// Searches a board that has a move, until a limit is reached or the result is proven. `last` is the board of the
    /// last search, unless that is to be forgotten. Each of `helpers` grows the tree on a thread of its own.
    pub(crate) fn grow<E: Expansion>(
        &mut self,
        (board, last): (&E::Board, Option<&E::Board>),
        (game, helpers): (&mut E, &mut [E]),
        limits: &Limits,
        progress: &mut Progress<E::Move>,
    ) -> Analysis<E::Move> {
        self.begin(board, last, game);
        let is_alone = helpers.is_empty();
        let ranks = limits.root_moves();
        let mut depth = 0;
        let mut visits = 0u32;
        loop {
            let tree = &*self;
            let root = &self.arena.nodes[0];
            let help = |_: usize, game: &mut E, limits: &Limits| {
                let mut visitor = Visitor::new(tree, game, false);
                while tree.arena.has(MOST_GROWTH)
                    && limits.stop.as_ref().is_some_and(|stop| !stop.load(Relaxed))
                {
                    visitor.visit(*board, ranks);
                }
            };
            let is_over = with_helpers(helpers, help, || {
                let mut visitor = Visitor::new(tree, game, is_alone);
                while tree.arena.has(MOST_GROWTH) {
                    depth = depth.max(visitor.visit(*board, ranks));
                    visits += 1;
                    let counter = visitor.game.counter();
                    let is_late =
                        counter.stopped || (visits.is_multiple_of(16) && counter.is_late());
                    if root.is_proven()
                        || root.visits() == u32::MAX
                        || visits == u32::MAX
                        || is_late
                    {
                        return true;
                    }
                    if visits >= FIRST_REPORT && visits.is_power_of_two() {
                        progress.report(|| tree.analysis(depth, visitor.game, limits));
                    }
                }
                false
            });
            // Freeing memory takes a moment, which the last of the time would not repay.
            if is_over || (!self.arena.extend() && game.counter().time.is_nearly_out()) {
                let analysis = self.analysis(depth, game, limits);
                let helped: u64 = helpers
                    .iter_mut()
                    .map(|helper| helper.counter().nodes)
                    .sum();
                return Analysis {
                    nodes: analysis.nodes + helped,
                    ..analysis
                };
            }
            self.make_room();
        }
    }
}
