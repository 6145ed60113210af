//! UCT with the evaluation in place of playouts. A slide and its arrow are separate steps of the tree,
//! and a node's children join in the order of their static values as its visits grow.

use super::{Judge, Verdict};
use crate::Error;
use crate::games::amazons::board::{Board, Steps};
use crate::games::amazons::evaluator::{POINT, Scored, WON};
use crate::platform::arithmetic::log;

/// More children than one slide and its arrows can have.
const MOST_GROWTH: usize = 256;
/// Below the root, only so many slides and arrows are kept. Widening would hardly reach the others.
const KEPT: [usize; 2] = [24, 12];
/// The score at which a value is 3/4.
const SPAN: f32 = 22.0 * POINT as f32;

/// A score squashed to between 0 and 1. It levels off more slowly than the chance of winning,
/// so that a side that is far ahead or behind still tells its moves apart.
#[inline]
fn value_of(score: i32) -> f32 {
    if score.abs() == WON { f32::from(score > 0) } else { 0.5 + 0.5 * score as f32 / (SPAN + score.abs() as f32) }
}

fn score_of(value: f32) -> i32 {
    let lead = 2.0 * value - 1.0;
    ((SPAN * lead / (1.0 - lead.abs())) as i32).clamp(POINT - WON, WON - POINT)
}

/// A slide, or the arrow that completes a move. Its values are for the side that makes it.
#[derive(Clone, Copy, Default)]
struct Node {
    /// A slide is first judged with its arrow on the square that it left.
    steps: Steps,
    children: u8,
    first_child: u32,
    visits: u32,
    mean: f32,
    /// The value by best play through the tree below. At 0 or 1 it is proven.
    minimax: f32,
}

pub(super) struct Tree {
    /// The arena. It never grows beyond `room`.
    nodes: Vec<Node>,
    room: usize,
    exploration: f32,
    widening: f32,
    /// The share of the minimax value in a node's worth; the rest is its mean.
    minimax: f32,
    path: Vec<usize>,
}

impl Tree {
    pub(super) fn new(megabytes: usize, settings: [f64; 3]) -> Result<Tree, Error> {
        let room =
            (megabytes.saturating_mul(1 << 20) / std::mem::size_of::<Node>()).clamp(4 * MOST_GROWTH, u32::MAX as usize);
        let mut nodes = Vec::new();
        nodes
            .try_reserve_exact(room)
            .map_err(|_| Error::new(format!("there is no memory for a tree of {megabytes} MiB")))?;
        let [exploration, widening, minimax] = settings.map(|setting| setting as f32);
        Ok(Tree { nodes, room, exploration, widening, minimax, path: Vec::new() })
    }

    /// Searches until the time or the arena is used up, or the result is proven.
    pub(super) fn grow<S: Scored>(&mut self, board: Board<S>, judge: &mut Judge) -> Verdict {
        self.nodes.clear();
        self.nodes.push(Node { minimax: 0.5, ..Node::default() });
        let mut depth = 0;
        loop {
            depth = depth.max(self.visit(board, judge));
            let Node { minimax, visits, .. } = self.nodes[0];
            let exact = minimax == 0.0 || minimax == 1.0;
            let is_late = judge.watch.stopped || (visits % 16 == 0 && judge.watch.is_late());
            if exact || is_late || self.nodes.len() + MOST_GROWTH > self.room {
                let best = self.nodes[self.most_trusted(self.most_trusted(0))];
                let score = if exact { WON * (1 - 2 * minimax as i32) } else { score_of(self.worth(&best)) };
                return Verdict { best: best.steps, score, depth, exact };
            }
        }
    }

    fn children(&self, parent: usize) -> &[Node] {
        &self.nodes[self.nodes[parent].first_child as usize..][..self.nodes[parent].children.into()]
    }

    #[inline]
    fn worth(&self, node: &Node) -> f32 {
        node.mean + self.minimax * (node.minimax - node.mean)
    }

    /// The child to play: a proven win, or else the best that has been visited enough to be believed.
    fn most_trusted(&self, parent: usize) -> usize {
        let trust = |node: &Node| match node.minimax {
            _ if node.visits == 0 => f32::MIN,
            1.0 => 3.0,
            0.0 => -100.0 - 1.0 / node.visits as f32,
            _ => 1.0 + self.worth(node) - (0.1 + 2.0 * self.exploration) / (node.visits as f32).sqrt(),
        };
        let ranked = self.children(parent).iter().map(trust);
        let best = ranked.enumerate().rev().max_by(|one, other| one.1.total_cmp(&other.1));
        self.nodes[parent].first_child as usize + best.map_or(0, |best| best.0)
    }

    /// Gives a node its children, the best-looking first.
    fn expand<S: Scored, I: Iterator<Item = Steps>>(
        &mut self,
        parent: usize,
        board: Board<S>,
        moves: I,
        kept: usize,
        judge: &mut Judge,
    ) {
        let first = self.nodes.len();
        moves.for_each(|steps| {
            let value = value_of(judge.after(board, steps));
            self.nodes.push(Node { steps, mean: value, minimax: value, ..Node::default() });
        });
        let key = |node: &Node| {
            (u64::from(!node.mean.to_bits()) << 32)
                | u64::from(u32::from_le_bytes([node.steps[0], node.steps[1], node.steps[2], 0]))
        };
        self.nodes[first..].sort_unstable_by_key(key);
        self.nodes.truncate(first + kept);
        (self.nodes[parent].first_child, self.nodes[parent].children) =
            (first as u32, (self.nodes.len() - first) as u8);
    }

    /// The child to visit. One that has only just joined goes first.
    fn select(&self, parent: usize) -> usize {
        let visits = (self.nodes[parent].visits + 1) as f32;
        let mut width = (1.0 + self.widening * visits.sqrt()) as usize;
        let reach = self.exploration * log(visits).sqrt();
        let (mut best, mut most) = (0, f32::MIN);
        for (index, child) in self.children(parent).iter().enumerate() {
            if index >= width {
                break;
            }
            // A move that is proven to lose makes way for another.
            width += usize::from(child.minimax == 0.0);
            let urge = match child.visits {
                0 => 2.0 - index as f32 / 256.0,
                _ if child.minimax == 0.0 => -1.0,
                visits => self.worth(child) + reach / (visits as f32).sqrt(),
            };
            if urge > most {
                (best, most) = (index, urge);
            }
        }
        self.nodes[parent].first_child as usize + best
    }

    /// Goes down to a slide that is new, judges its arrows, and passes the best one's value up. Returns the plies.
    fn visit<S: Scored>(&mut self, mut board: Board<S>, judge: &mut Judge) -> u32 {
        let mut node = 0;
        self.path.clear();
        self.path.push(node);
        loop {
            let kept = if node == 0 { [MOST_GROWTH; 2] } else { KEPT };
            if self.nodes[node].children == 0 {
                self.expand(node, board, board.slides().map(|(from, to)| [from, to, from]), kept[0], judge);
            }
            let slide = self.select(node);
            let ([from, to, _], is_new) = (self.nodes[slide].steps, self.nodes[slide].children == 0);
            if is_new {
                self.expand(
                    slide,
                    board,
                    board.targets(from, to).each().map(|arrow| [from, to, arrow]),
                    kept[1],
                    judge,
                );
            }
            node = self.select(slide);
            self.path.extend([slide, node]);
            board = board.after(self.nodes[node].steps);
            if is_new || !board.can_move() {
                break;
            }
        }
        let mut value = self.nodes[node].minimax;
        for (level, &index) in self.path.iter().enumerate().rev() {
            let best_below = self.children(index).iter().map(|child| child.minimax).reduce(f32::max);
            let node = &mut self.nodes[index];
            if let Some(best) = best_below {
                // A move that was not kept might have saved the game.
                let best = if usize::from(node.children) == KEPT[level % 2] { best.max(1e-4) } else { best };
                // An arrow ends a move, so its children are the other side's.
                (value, node.minimax) = if level % 2 == 0 { (1.0 - value, 1.0 - best) } else { (value, best) };
            }
            node.visits += 1;
            node.mean += (value - node.mean) / node.visits as f32;
        }
        self.path.len() as u32 / 2
    }
}
