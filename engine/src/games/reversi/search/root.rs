//! Iterative deepening: ever deeper searches, then ever less selective solves.

use super::node::{Best, INFINITY, Node};
use super::ordering::MoveList;
use super::probcut::UNPRUNED;
use super::worker::Worker;
use crate::Analysis;
use crate::games::reversi::board::Board;
use crate::games::reversi::evaluator::{DISC, WIPEOUT};
use crate::games::reversi::kernel::Kernel;
use crate::games::reversi::{Move, Square};
use std::time::Instant;

/// What the root is asked for.
pub(super) struct Goal {
    /// At most the number of empties.
    pub(super) depth: u32,
    /// No iteration starts after this. With it, each iteration should be worth playing from.
    pub(super) last_start: Option<Instant>,
}

/// The depth and level of each iteration.
fn schedule(goal: &Goal, empties: u32, prune: bool) -> Vec<(u32, u8)> {
    let first_level = if prune { 0 } else { UNPRUNED };
    let timed = goal.last_start.is_some();
    let solving = goal.depth == empties;
    // A selective solve costs about as much as a midgame search that stops ten plies short of the end.
    let deepest = match (solving, timed) {
        (false, _) => goal.depth,
        (true, true) => empties.saturating_sub(10),
        (true, false) => empties.saturating_sub(12).min(empties / 2),
    };
    let mut steps: Vec<(u32, u8)> =
        (1..=deepest).filter(|depth| timed || (deepest - depth) % 2 == 0).map(|depth| (depth, first_level)).collect();
    if solving {
        // A selective solve pays only if the exact one costs far more.
        let least_empties = if timed { [14, 18, 20, 22] } else { [17, 27, 24, 30] };
        steps.extend(
            (first_level..UNPRUNED)
                .filter(|&level| empties as i32 >= least_empties[usize::from(level)])
                .map(|level| (empties, level)),
        );
        steps.push((empties, UNPRUNED));
    }
    steps
}

impl<'a, K: Kernel> Worker<'a, K> {
    /// Searches a board on which the mover has a move.
    pub(super) fn deepen(&mut self, board: Board, goal: &Goal) -> Analysis<Move> {
        let empties = board.empties();
        self.enter(board);
        self.level = UNPRUNED;
        let mut ranked = MoveList::new();
        self.rank(Node { board, depth: 1, alpha: -INFINITY, beta: INFINITY }, self.kernel.moves(board), &mut ranked);
        let mut order: Vec<Square> = std::iter::from_fn(|| ranked.take_cheapest()).map(|choice| choice.0).collect();
        let mut score = self.evaluate(board);
        let (mut reached, mut exact) = (0, false);
        for (depth, level) in schedule(goal, empties, self.shared.margins.prune()) {
            let forced = order.len() == 1 && goal.last_start.is_some() && reached >= 4;
            if exact || forced || (reached > 0 && goal.last_start.is_some_and(|last| Instant::now() >= last)) {
                break;
            }
            self.level = level;
            let guesses = self.guesses;
            let Some(found) = self.aspire(board, &mut order, depth, score) else { break };
            (score, reached) = (found, depth);
            exact = depth == empties && self.guesses == guesses;
        }
        Analysis {
            best: Some(Move::Place(order[0])),
            score: score as f32 / DISC as f32,
            depth: reached,
            exact,
            nodes: 0,
            line: Vec::new(),
        }
    }

    /// One iteration, in a window around `guess` that moves until it holds the score.
    /// A move shown to be better goes to the front of `order`, even if the search is then stopped.
    fn aspire(&mut self, board: Board, order: &mut [Square], depth: u32, guess: i32) -> Option<i32> {
        let solving = depth == board.empties();
        let (centre, mut reach) = match depth {
            _ if solving => ((guess + DISC) & -(2 * DISC), DISC),
            0..=3 => (0, INFINITY),
            _ => (guess, DISC),
        };
        let (mut alpha, mut beta) = (centre - reach, centre + reach);
        loop {
            let node = Node { board, depth, alpha: alpha.max(-INFINITY), beta: beta.min(INFINITY) };
            let mut list = MoveList::new();
            order.iter().zip(0..).for_each(|(&square, rank)| list.push(square, rank));
            let best = self.try_moves(node, &mut list, Best::NONE);
            if best.score > alpha || best.score == -WIPEOUT {
                let rank = order.iter().position(|&square| Some(square) == best.square).unwrap_or(0);
                order[..=rank].rotate_right(1);
            }
            if self.halted() {
                return None;
            }
            if (alpha < best.score && best.score < beta) || best.score.abs() == WIPEOUT {
                return Some(best.score);
            }
            reach = (reach + if solving { 2 * DISC } else { reach }).min(INFINITY);
            // An exact solve's bounds are true, so they close in. Others may contradict each other, through
            // pruning or deeper entries in the table, so their window only grows.
            let sure = solving && self.level == UNPRUNED;
            if best.score >= beta {
                (alpha, beta) = (if sure { best.score - 1 } else { alpha }, best.score + reach);
            } else {
                (alpha, beta) = (best.score - reach, if sure { best.score + 1 } else { beta });
            }
        }
    }
}
