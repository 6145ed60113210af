//! One thread's visits: down by UCB scores, one move further, and back up.

use super::node::{Node, UNJUDGED};
use super::{Expansion, MOST_CHILDREN, Tree};
use crate::platform::arithmetic::log;
use std::sync::atomic::Ordering::Relaxed;

/// What another thread's visit on its way takes from the worth of a node that has had no other (virtual loss).
const VIRTUAL_LOSS: f32 = 0.1;

pub(super) struct Visitor<'a, E> {
    tree: &'a Tree,
    pub(super) game: &'a mut E,
    is_alone: bool,
    path: Vec<usize>,
    /// Steps, each with its rank above its code, so that they sort.
    listed: Vec<i64>,
}

impl<'a, E: Expansion> Visitor<'a, E> {
    pub(super) fn new(tree: &'a Tree, game: &'a mut E, is_alone: bool) -> Visitor<'a, E> {
        Visitor {
            tree,
            game,
            is_alone,
            path: Vec::new(),
            listed: Vec::new(),
        }
    }

    #[inline]
    fn node(&self, index: usize) -> &'a Node {
        &self.tree.arena.nodes[index]
    }

    /// The step that a node's children go on from, if the node is so many steps from the root.
    #[inline]
    fn begun(&self, node: usize, level: usize) -> Option<u32> {
        (!level.is_multiple_of(E::KEPT.len())).then(|| self.node(node).step())
    }

    /// Gives a node the best-ranked steps as its children, beside any that it has. Near the root it keeps them all.
    pub(super) fn expand(&mut self, parent: usize, level: usize, board: &E::Board) -> bool {
        let begun = self.begun(parent, level);
        let old = &self.tree.arena.nodes[self.node(parent).children()];
        let listed = &mut self.listed;
        let game = &mut *self.game;
        listed.clear();
        game.rank(board, begun, |step, rank| {
            listed.push(-(i64::from(rank) << 32) + i64::from(step))
        });
        let all = listed.len();
        let kept = all.min(if level < E::KEPT.len() {
            MOST_CHILDREN
        } else {
            E::KEPT[level % E::KEPT.len()]
        });
        listed.retain(|&key| old.iter().all(|known| known.step() != key as u32));
        listed.sort_unstable();
        let Some(run) = self.tree.arena.allocate(kept) else {
            return false;
        };
        let mut places = self.tree.arena.nodes[run.clone()].iter();
        for (known, place) in old.iter().zip(&mut places) {
            place.copy_from(known);
            known.drop_children();
        }
        for (&key, place) in listed.iter().zip(places) {
            let value = if game.has_policy() {
                UNJUDGED
            } else {
                self.tree.squash.value(-(key >> 32) as i32)
            };
            place.reset(key as u32, value);
        }
        self.node(parent).adopt(run, kept == all);
        true
    }

    /// Visits the children in play with their UCB scores (UCB1). One that has only just joined scores highest.
    /// That is the best-looking among some more children than are in play, which are evaluated for it.
    #[inline]
    fn each_ucb_score<F: FnMut(usize, f32)>(
        &mut self,
        parent: usize,
        least_width: usize,
        board: &E::Board,
        mut visit: F,
    ) {
        let selection = self.tree.selection;
        let level = self.path.len() - 1;
        let visits = self.node(parent).visits() as f32 + 1.0;
        let width = least_width.max((1.0 + selection.widening * visits.sqrt()) as usize);
        let reach = selection.exploration * log(visits).sqrt();
        let mut horizon = match self.game.has_policy() {
            _ if level < E::KEPT.len() => MOST_CHILDREN,
            true => {
                (selection.judged[level % E::KEPT.len()] * (width.max(2) as f32 / 2.0)) as usize
                    + usize::from(width > 1)
            }
            false => width,
        };
        let mut in_play = 0;
        let mut newcomer = None;
        let mut highest = f32::MIN;
        let (prior, bias) = match self.game.has_policy() {
            true => (
                selection.prior[level % E::KEPT.len()],
                selection.progressive_bias,
            ),
            false => (0.0, 0.0),
        };
        let tree = self.tree;
        for (place, (index, log_rank)) in self
            .node(parent)
            .children()
            .zip(&tree.log_ranks)
            .enumerate()
        {
            if place >= horizon {
                break;
            }
            let child = self.node(index);
            if child.minimax() == UNJUDGED {
                child.set_minimax(self.tree.squash.value(self.game.judge(board, child.step())));
            }
            let minimax = child.minimax();
            let visits = child.visits();
            let pending = child.pending.load(Relaxed);
            if minimax == 0.0 || (visits == 0 && pending > 0) {
                // A move that is proven to lose makes way for another, and so does one that another thread has just taken.
                horizon += 1;
                visit(index, minimax - 1.0);
            } else if visits > 0 {
                in_play += 1;
                let bonus = (reach - bias * log_rank) / (visits as f32).sqrt()
                    - VIRTUAL_LOSS * f32::from(pending) / visits as f32;
                visit(index, self.tree.worth(child) + bonus);
            } else {
                let promise = if minimax == 1.0 {
                    1.0
                } else {
                    minimax - prior * log_rank
                };
                if promise > highest {
                    newcomer = Some(index);
                    highest = promise;
                }
            }
        }
        if let Some(index) = newcomer.filter(|_| in_play < width || highest == 1.0) {
            visit(index, 2.0);
        }
    }

    /// The child with the highest UCB score.
    #[inline]
    fn select(&mut self, parent: usize, board: &E::Board) -> usize {
        let mut best = self.node(parent).children().start;
        let mut highest = f32::MIN;
        self.each_ucb_score(parent, 1, board, |child, score| {
            if score > highest {
                best = child;
                highest = score;
            }
        });
        best
    }

    /// The root's child of this rank by UCB score. Going round the first `ranks` gives each of them enough visits.
    fn select_at_root(&mut self, rank: usize, ranks: usize, board: &E::Board) -> usize {
        let mut scored = Vec::new();
        self.each_ucb_score(0, ranks, board, |child, score| scored.push((child, score)));
        scored.sort_by(|one, other| other.1.total_cmp(&one.1));
        let is_new = self.node(scored[0].0).visits() == 0;
        scored[if is_new { 0 } else { rank % scored.len() }].0
    }

    /// Goes down until a move's last step is new, and passes its value up. Returns the plies.
    pub(super) fn visit(&mut self, board: E::Board, ranks: usize) -> u32 {
        self.path.clear();
        self.path.push(0);
        if self.descend(board, ranks) {
            self.back_up();
        }
        if !self.is_alone {
            self.path[1..]
                .iter()
                .for_each(|&index| _ = self.node(index).pending.fetch_sub(1, Relaxed));
        }
        ((self.path.len() - 1) / E::KEPT.len()) as u32
    }

    /// False if another thread is in the way.
    fn descend(&mut self, mut board: E::Board, ranks: usize) -> bool {
        let mut node = 0;
        let rank = self.node(0).visits() as usize % ranks;
        loop {
            let mut is_new = false;
            for _ in E::KEPT {
                is_new = self.node(node).children().is_empty();
                if is_new && !self.node(node).claim() {
                    self.game.counter().count();
                    return false;
                }
                if is_new && !self.expand(node, self.path.len() - 1, &board) {
                    self.node(node).drop_children();
                    return false;
                }
                node = if node == 0 && ranks > 1 {
                    self.select_at_root(rank, ranks, &board)
                } else {
                    self.select(node, &board)
                };
                self.path.push(node);
                if !self.is_alone {
                    self.node(node).pending.fetch_add(1, Relaxed);
                }
            }
            if is_new {
                return true;
            }
            board = self.game.play(&board, self.node(node).step());
            if self.game.is_over(&board) {
                // A tree that can grow no further still has to reach its limit.
                self.game.counter().count();
                return true;
            }
        }
    }

    fn back_up(&self) {
        let mut value = self.node(self.path[self.path.len() - 1]).minimax();
        for (level, &index) in self.path.iter().enumerate().rev() {
            let node = self.node(index);
            let children = &self.tree.arena.nodes[node.children()];
            if !children.is_empty() && level + 1 < self.path.len() {
                // Children are evaluated in their order.
                let mut best = 0.0;
                let mut is_whole = node.is_whole();
                for minimax in children.iter().map(Node::minimax) {
                    if minimax == UNJUDGED {
                        is_whole = false;
                        break;
                    }
                    best = if minimax > best { minimax } else { best };
                }
                // A move that was not looked at might have saved the game.
                let best = if is_whole { best } else { best.max(1e-4) };
                // The children of a move's last step are the other side's.
                let ends_a_move = level % E::KEPT.len() == 0;
                node.set_minimax(if ends_a_move { 1.0 - best } else { best });
                value = if ends_a_move { 1.0 - value } else { value };
            }
            node.add_visit(value);
        }
    }
}
