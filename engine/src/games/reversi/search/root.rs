//! The iterations: ever deeper searches, then ever less selective solves.

use super::node::{Best, INFINITY, Node};
use super::ordering::MoveList;
use super::probcut::UNPRUNED;
use super::worker::Worker;
use crate::games::reversi::board::Board;
use crate::games::reversi::evaluator::{DISC, WIPEOUT};
use crate::games::reversi::kernel::Kernel;
use crate::games::reversi::{Move, Square};
use crate::search::deepening::{Iteration, Outcome, Root, RootMove, deepen};
use crate::search::progress::Progress;
use crate::{Analysis, Limits, Variation};

/// One iteration.
#[derive(Clone, Copy)]
struct Step {
    depth: u32,
    level: u8,
}

/// The iterations of a search of `depth` plies, which is at most the number of empties.
fn schedule(depth: u32, empties: u32, budgeted: bool, prune: bool) -> Vec<Step> {
    let first_level = if prune { 0 } else { UNPRUNED };
    let solving = depth == empties;
    // A selective solve costs about as much as a midgame search that stops ten plies short of the end.
    let deepest = match (solving, budgeted) {
        (false, _) => depth,
        (true, true) => empties.saturating_sub(10),
        (true, false) => empties.saturating_sub(12).min(empties / 2),
    };
    let mut steps: Vec<Step> = (1..=deepest)
        .filter(|depth| budgeted || (deepest - depth) % 2 == 0)
        .map(|depth| Step {
            depth,
            level: first_level,
        })
        .collect();
    if solving {
        // A selective solve pays only if the exact one costs far more.
        let least_empties = if budgeted {
            [14, 18, 20, 22]
        } else {
            [14, 17, 25, 30]
        };
        steps.extend(
            (first_level..UNPRUNED)
                .filter(|&level| empties as i32 >= least_empties[usize::from(level)])
                .map(|level| Step {
                    depth: empties,
                    level,
                }),
        );
        steps.push(Step {
            depth: empties,
            level: UNPRUNED,
        });
    }
    steps
}

struct ReversiRoot<'a, 'b, K> {
    worker: &'b mut Worker<'a, K>,
    board: Board,
    /// The moves, with the best of the last iterations in front.
    order: Vec<Square>,
    steps: std::vec::IntoIter<Step>,
    limits: &'b Limits,
    /// Whether the lines are filled in by search. Before the end that would change what the caches hold.
    searches_lines: bool,
}

impl<'a, 'b, K: Kernel> ReversiRoot<'a, 'b, K> {
    /// Orders the moves and plans the iterations up to `depth`. The result stands until the first of them is over.
    fn prepare(&mut self, depth: u32) -> Iteration<Square> {
        let (score, order) = self.worker.rank_root(self.board);
        let unsearched = order.iter().take(self.limits.root_moves());
        let moves = unsearched
            .map(|&played| RootMove {
                played,
                score,
                exact: false,
            })
            .collect();
        let prune = self.worker.shared.margins.prune();
        self.steps = schedule(
            depth,
            self.board.empties(),
            self.limits.is_budgeted(),
            prune,
        )
        .into_iter();
        self.order = order;
        Iteration { depth: 0, moves }
    }
}

impl<'a, 'b, K: Kernel> Root<Square, Move> for ReversiRoot<'a, 'b, K> {
    fn next_depth(&mut self, last: &Iteration<Square>) -> Option<u32> {
        let is_forced = self.order.len() == 1 && self.limits.is_hurried() && last.depth >= 4;
        let step = self.steps.next().filter(|_| !is_forced)?;
        self.worker.level = step.level;
        Some(step.depth)
    }

    fn search_root(
        &mut self,
        depth: u32,
        guess: RootMove<Square>,
        ranked: &[RootMove<Square>],
    ) -> Outcome<Square> {
        // Each search leaves its move in front of those that it chose among, so the ranked ones come first.
        let order = &mut self.order[ranked.len()..];
        let cuts_before = self.worker.selective_cuts;
        let Some(score) = self.worker.aspire(self.board, order, depth, guess.score) else {
            return Outcome::Stopped(order[0]);
        };
        let exact = depth == self.board.empties() && self.worker.selective_cuts == cuts_before;
        let found = RootMove {
            played: order[0],
            score,
            exact,
        };
        if exact && ranked.is_empty() {
            self.worker.remember(self.board, found);
        }
        Outcome::Finished(found)
    }

    fn variation(&mut self, root_move: RootMove<Square>, depth: u32) -> Variation<Move> {
        Variation {
            played: Move::Place(root_move.played),
            score: root_move.score as f32 / DISC as f32,
            exact: root_move.exact,
            pv: self
                .worker
                .principal_variation(self.board, root_move, depth, self.searches_lines),
        }
    }

    fn end(&mut self) {
        self.searches_lines = self.limits.multi_pv > 0;
    }

    fn is_late(&self) -> bool {
        self.worker
            .shared
            .time
            .is_late(self.worker.memory.solver.nodes)
    }

    fn nodes(&self) -> u64 {
        self.worker.nodes_so_far()
    }
}

impl<'a, K: Kernel> Worker<'a, K> {
    /// Searches a board on which the mover has a move. `depth` is at most the number of empties.
    pub(super) fn deepen(
        &mut self,
        board: Board,
        depth: u32,
        limits: &Limits,
        progress: &mut Progress<Move>,
    ) -> Analysis<Move> {
        self.level = UNPRUNED;
        let wants_one_perfect_move = depth == board.empties() && limits.root_moves() == 1;
        let solved = wants_one_perfect_move
            .then(|| self.play_on(board))
            .flatten();
        let mut root = ReversiRoot {
            worker: self,
            board,
            order: Vec::new(),
            steps: Vec::new().into_iter(),
            limits,
            searches_lines: false,
        };
        let first = match solved {
            Some(solved) => Iteration {
                depth,
                moves: vec![solved],
            },
            None => root.prepare(depth),
        };
        deepen(&mut root, first, limits, progress)
    }

    /// The static value of `board`, and its moves from the best-looking on.
    fn rank_root(&mut self, board: Board) -> (i32, Vec<Square>) {
        let kernel = self.kernel;
        let node = Node {
            board,
            depth: 1,
            alpha: -INFINITY,
            beta: INFINITY,
        };
        let mut ranked = MoveList::new();
        let score = kernel.run(
            #[inline(always)]
            || {
                self.enter(board);
                self.rank(node, kernel.moves(board), &mut ranked);
                self.evaluate(board)
            },
        );
        let mut order = Vec::with_capacity(ranked.len());
        order.extend(std::iter::from_fn(|| ranked.take_cheapest()).map(|choice| choice.0));
        (score, order)
    }

    /// One iteration, in a window around `guess` that moves until it holds the score.
    /// A move shown to be better goes to the front of `order`, even if the search is then stopped.
    fn aspire(
        &mut self,
        board: Board,
        order: &mut [Square],
        depth: u32,
        guess: i32,
    ) -> Option<i32> {
        let solving = depth == board.empties();
        let (centre, mut reach) = match depth {
            _ if solving => ((guess + DISC) & -(2 * DISC), DISC),
            0..=3 => (0, INFINITY),
            _ => (guess, DISC),
        };
        let mut alpha = centre - reach;
        let mut beta = centre + reach;
        loop {
            let node = Node {
                board,
                depth,
                alpha: alpha.max(-INFINITY),
                beta: beta.min(INFINITY),
            };
            let mut list = MoveList::new();
            order
                .iter()
                .zip(0..)
                .for_each(|(&square, rank)| list.push(square, rank));
            let best = self.try_moves(node, &mut list, Best::NONE);
            if best.score > alpha || best.score == -WIPEOUT {
                let rank = order
                    .iter()
                    .position(|&square| Some(square) == best.square)
                    .unwrap_or(0);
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
                alpha = if sure { best.score - 1 } else { alpha };
                beta = best.score + reach;
            } else {
                alpha = best.score - reach;
                beta = if sure { best.score + 1 } else { beta };
            }
        }
    }
}
