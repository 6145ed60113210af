//! The tree of a Monte Carlo tree search (MCTS), with the evaluation in place of playouts.
//!
//! Children are chosen by their UCB score, and join in the order of their static values as their parent's visits grow
//! (progressive widening). Each node also has a minimax value (implicit minimax backups), which proves wins and losses.

use super::analysis::{Analysis, Variation};
use super::limits::Limits;
use super::progress::Progress;
use super::time::NodeCounter;
use crate::platform::arithmetic::log;
use crate::{Error, ErrorKind};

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

/// A game as the tree sees it. A move may be made in several steps, each of which stands for a whole move.
pub(crate) trait Expansion {
    type Board: Copy;
    type Step: Copy;
    type Move: Copy;

    /// For each step of a move, how many children a node below the root keeps. Widening would hardly reach more.
    const KEPT: &'static [usize];

    /// Visits each first step, or each way to go on from `begun`, with its static score for the mover.
    fn judge<F: FnMut(Self::Step, i32)>(&mut self, board: &Self::Board, begun: Option<Self::Step>, visit: F);
    /// Orders steps of equal score.
    fn tie_break(&self, step: Self::Step) -> u32;
    fn play(&self, board: &Self::Board, step: Self::Step) -> Self::Board;
    fn is_over(&self, board: &Self::Board) -> bool;
    fn to_move(&self, step: Self::Step) -> Self::Move;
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
}

/// Squashes scores to values between 0 and 1. It levels off more slowly than the chance of winning,
/// so that a side that is far ahead or behind still tells its moves apart.
#[derive(Clone, Copy)]
pub(crate) struct Squash {
    won: i32,
    point: f32,
    /// The score whose value is 3/4.
    span: f32,
}

impl Squash {
    /// For scores of which `won` is the best, and `point` make one point.
    pub(crate) fn new(won: i32, point: f32) -> Squash {
        Squash { won, point, span: (22 * won) as f32 / 100.0 }
    }

    #[inline]
    fn value(self, score: i32) -> f32 {
        if score.abs() == self.won {
            return f32::from(score > 0);
        }
        0.5 + 0.5 * score as f32 / (self.span + score.abs() as f32)
    }

    /// The score of an estimate, in points.
    fn points(self, value: f32) -> f32 {
        let lead = 2.0 * value - 1.0;
        let most = self.won - self.won / 100;
        ((self.span * lead / (1.0 - lead.abs())) as i32).clamp(-most, most) as f32 / self.point
    }
}

/// A step. Its values are for the side that makes it.
#[derive(Clone, Copy)]
struct Node<S> {
    step: S,
    children: u8,
    first_child: u32,
    visits: u32,
    mean: f32,
    /// The value by best play through the tree below. At 0 or 1 it is proven.
    minimax: f32,
}

impl<S> Node<S> {
    fn new(step: S, value: f32) -> Node<S> {
        Node { step, children: 0, first_child: 0, visits: 0, mean: value, minimax: value }
    }

    fn is_proven(&self) -> bool {
        self.minimax == 0.0 || self.minimax == 1.0
    }

    fn child_range(&self) -> std::ops::Range<usize> {
        self.first_child as usize..self.first_child as usize + usize::from(self.children)
    }
}

pub(crate) struct Tree<S> {
    /// The root, and then each node's children in a run, after their parent. It never grows beyond `room`.
    nodes: Vec<Node<S>>,
    room: usize,
    selection: Selection,
    squash: Squash,
    path: Vec<usize>,
    /// The children of the node that is being expanded, before the worst are dropped.
    judged: Vec<Node<S>>,
}

impl<S: Copy> Tree<S> {
    pub(crate) fn new(megabytes: usize, selection: Selection, squash: Squash) -> Result<Tree<S>, Error> {
        let room = megabytes.saturating_mul(1 << 20) / std::mem::size_of::<Node<S>>();
        let room = room.clamp(4 * MOST_GROWTH, u32::MAX as usize);
        let mut nodes = Vec::new();
        nodes.try_reserve_exact(room).map_err(|_| {
            Error::new(format!("there is no memory for a tree of {megabytes} MiB")).with_kind(ErrorKind::Resource)
        })?;
        Ok(Tree { nodes, room, selection, squash, path: Vec::new(), judged: Vec::new() })
    }

    /// Searches a board that has a move, until a limit is reached or the result is proven.
    pub(crate) fn grow<E: Expansion<Step = S>>(
        &mut self,
        board: &E::Board,
        game: &mut E,
        limits: &Limits,
        progress: &mut Progress<E::Move>,
    ) -> Analysis<E::Move> {
        self.judge(board, None, game);
        self.nodes.clear();
        // The root makes no step, so any will do for it.
        self.nodes.push(Node::new(self.judged[0].step, 0.5));
        self.adopt(0, MOST_CHILDREN);
        let mut depth = 0;
        loop {
            let rank = self.nodes[0].visits as usize % limits.root_moves();
            depth = depth.max(self.visit(*board, rank, limits.root_moves(), game));
            let root = self.nodes[0];
            let counter = game.counter();
            let is_full = self.nodes.len() + MOST_GROWTH > self.room;
            let is_late = counter.stopped || (root.visits.is_multiple_of(16) && counter.is_late());
            if root.is_proven() || root.visits == u32::MAX || is_late || (is_full && counter.time.is_nearly_out()) {
                return self.analysis(depth, game, limits);
            }
            if root.visits >= FIRST_REPORT && root.visits.is_power_of_two() {
                progress.report(|| self.analysis(depth, game, limits));
            }
            if is_full {
                self.collect_garbage();
            }
        }
    }

    fn children(&self, parent: usize) -> &[Node<S>] {
        &self.nodes[self.nodes[parent].child_range()]
    }

    #[inline]
    fn worth(&self, node: &Node<S>) -> f32 {
        node.mean + self.selection.minimax * (node.minimax - node.mean)
    }

    /// Lists the steps that may follow in `judged`, the best-looking first.
    fn judge<E: Expansion<Step = S>>(&mut self, board: &E::Board, begun: Option<S>, game: &mut E) {
        let (judged, squash) = (&mut self.judged, self.squash);
        judged.clear();
        game.judge(board, begun, |step, score| judged.push(Node::new(step, squash.value(score))));
        judged.sort_unstable_by_key(|node| {
            (u64::from(!node.mean.to_bits()) << 32) | u64::from(game.tie_break(node.step))
        });
    }

    /// Makes the first `kept` of `judged` a node's children.
    fn adopt(&mut self, parent: usize, kept: usize) {
        let kept = kept.min(self.judged.len());
        self.nodes[parent].first_child = self.nodes.len() as u32;
        self.nodes[parent].children = kept as u8;
        self.nodes.extend_from_slice(&self.judged[..kept]);
    }

    /// Visits the children in play with their UCB scores (UCB1). One that has only just joined scores highest.
    #[inline]
    fn each_ucb_score<F: FnMut(usize, f32)>(&self, parent: usize, least_width: usize, mut visit: F) {
        let visits = (self.nodes[parent].visits + 1) as f32;
        let mut width = least_width.max((1.0 + self.selection.widening * visits.sqrt()) as usize);
        let reach = self.selection.exploration * log(visits).sqrt();
        for (index, child) in self.children(parent).iter().enumerate() {
            if index >= width {
                break;
            }
            // A move that is proven to lose makes way for another.
            width += usize::from(child.minimax == 0.0);
            let score = match child.visits {
                0 => 2.0 - index as f32 / 256.0,
                _ if child.minimax == 0.0 => -1.0,
                visits => self.worth(child) + reach / (visits as f32).sqrt(),
            };
            visit(self.nodes[parent].first_child as usize + index, score);
        }
    }

    /// The child with the highest UCB score.
    fn select(&self, parent: usize) -> usize {
        let mut best = self.nodes[parent].first_child as usize;
        let mut highest = f32::MIN;
        self.each_ucb_score(parent, 1, |child, score| {
            if score > highest {
                best = child;
                highest = score;
            }
        });
        best
    }

    /// The root's child of this rank by UCB score. Going round the first `ranks` gives each of them enough visits.
    fn select_at_root(&self, rank: usize, ranks: usize) -> usize {
        let mut scored = Vec::new();
        self.each_ucb_score(0, ranks, |child, score| scored.push((child, score)));
        scored.sort_by(|one, other| other.1.total_cmp(&one.1));
        scored[rank % scored.len()].0
    }

    /// How many children a node keeps whose step is so many from the root.
    fn kept<E: Expansion>(level: usize) -> usize {
        if level < E::KEPT.len() { MOST_CHILDREN } else { E::KEPT[level % E::KEPT.len()] }
    }

    /// Goes down until a move's last step is new, and passes its value up. Returns the plies.
    fn visit<E: Expansion<Step = S>>(&mut self, mut board: E::Board, rank: usize, ranks: usize, game: &mut E) -> u32 {
        let mut node = 0;
        self.path.clear();
        self.path.push(node);
        loop {
            let mut is_new = false;
            for step in 0..E::KEPT.len() {
                is_new = self.nodes[node].children == 0;
                if is_new {
                    self.judge(&board, Some(self.nodes[node].step).filter(|_| step > 0), game);
                    self.adopt(node, Self::kept::<E>(self.path.len() - 1));
                }
                node = if node == 0 && ranks > 1 { self.select_at_root(rank, ranks) } else { self.select(node) };
                self.path.push(node);
            }
            if is_new {
                break;
            }
            board = game.play(&board, self.nodes[node].step);
            if game.is_over(&board) {
                // A tree that can grow no further still has to reach its limit.
                game.counter().count();
                break;
            }
        }
        self.back_up::<E>();
        ((self.path.len() - 1) / E::KEPT.len()) as u32
    }

    fn back_up<E: Expansion>(&mut self) {
        let mut value = self.nodes[self.path[self.path.len() - 1]].minimax;
        for (level, &index) in self.path.iter().enumerate().rev() {
            let best_below = self.children(index).iter().map(|child| child.minimax).reduce(f32::max);
            let node = &mut self.nodes[index];
            if let Some(best) = best_below {
                // A move that was not kept might have saved the game.
                let best = if usize::from(node.children) == Self::kept::<E>(level) { best.max(1e-4) } else { best };
                // The children of a move's last step are the other side's.
                let ends_a_move = level % E::KEPT.len() == 0;
                node.minimax = if ends_a_move { 1.0 - best } else { best };
                value = if ends_a_move { 1.0 - value } else { value };
            }
            node.visits += 1;
            node.mean += (value - node.mean) / node.visits as f32;
        }
    }

    /// Frees at least half of the room, by dropping the children of the least visited nodes. No child has more visits
    /// than its parent, so what stays hangs together.
    fn collect_garbage(&mut self) {
        let class = |node: &Node<S>| (node.visits | 1).ilog2() as usize;
        let mut sizes = [0; 32];
        self.nodes.iter().for_each(|node| sizes[class(node)] += usize::from(node.children));
        let least = (0..32).find(|&least| sizes[least..].iter().sum::<usize>() < self.room / 2).unwrap_or(32);
        // Each run of children that stays: where it is, its length, and where it goes.
        let mut runs = vec![[1, u32::from(self.nodes[0].children), 0]];
        for node in &mut self.nodes[1..] {
            if class(node) < least {
                node.children = 0;
            }
            runs.extend((node.children > 0).then_some([node.first_child, node.children.into(), 0]));
        }
        runs.sort_unstable();
        let mut end = 1;
        for [first, length, place] in &mut runs {
            self.nodes.copy_within(*first as usize..(*first + *length) as usize, end);
            *place = end as u32;
            end += *length as usize;
        }
        self.nodes.truncate(end);
        for node in &mut self.nodes {
            let run = runs.binary_search_by_key(&node.first_child, |run| run[0]).ok().filter(|_| node.children > 0);
            node.first_child = run.map_or(0, |run| runs[run][2]);
        }
    }

    /// A proven win comes first, and then the best that has been visited enough to be believed.
    fn trust(&self, node: &Node<S>) -> f32 {
        match node.minimax {
            1.0 => 3.0,
            0.0 => -100.0 - 1.0 / node.visits as f32,
            _ if node.visits == 0 => -50.0,
            _ => 1.0 + self.worth(node) - (0.1 + 2.0 * self.selection.exploration) / (node.visits as f32).sqrt(),
        }
    }

    /// The node that so many `steps` along the most trusted children lead to, as far as there are any.
    fn follow(&self, node: usize, steps: usize) -> usize {
        (0..steps).fold(node, |node, _| {
            let children = self.nodes[node].child_range().rev();
            let by_trust =
                |&one: &usize, &other: &usize| self.trust(&self.nodes[one]).total_cmp(&self.trust(&self.nodes[other]));
            children.max_by(by_trust).unwrap_or(node)
        })
    }

    fn variation<E: Expansion<Step = S>>(&self, first: usize, game: &E) -> Variation<E::Move> {
        let next = |&node: &usize| Some(self.follow(node, E::KEPT.len())).filter(|&next| next != node);
        let line = std::iter::successors(Some(first), next);
        let pv: Vec<E::Move> = line.map(|node| game.to_move(self.nodes[node].step)).collect();
        let (node, squash) = (&self.nodes[first], self.squash);
        let proven = (2.0 * node.minimax - 1.0) * squash.won as f32 / squash.point;
        let score = if node.is_proven() { proven } else { squash.points(self.worth(node)) };
        Variation { played: pv[0], score, exact: node.is_proven(), pv }
    }

    fn analysis<E: Expansion<Step = S>>(&self, depth: u32, game: &mut E, limits: &Limits) -> Analysis<E::Move> {
        let best = self.follow(0, E::KEPT.len());
        let mut others = Vec::new();
        if limits.root_moves() > 1 {
            others.push(0);
            for _ in E::KEPT {
                others = others.iter().flat_map(|&node| self.nodes[node].child_range()).collect();
            }
            others.retain(|&node| node != best && self.nodes[node].visits > 0);
            others.sort_by(|&one, &other| self.trust(&self.nodes[other]).total_cmp(&self.trust(&self.nodes[one])));
            others.truncate(limits.root_moves() - 1);
        }
        let mut variations: Vec<_> = Some(best).iter().chain(&others).map(|&node| self.variation(node, game)).collect();
        variations[1..].sort_by(|one, other| other.score.total_cmp(&one.score));
        let mut analysis = Analysis::of(variations, limits.multi_pv);
        // That the best move so far loses does not prove that all do.
        analysis.exact &= self.nodes[0].is_proven();
        Analysis { depth, nodes: game.counter().nodes, ..analysis }
    }
}
