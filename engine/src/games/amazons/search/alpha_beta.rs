//! Alpha-beta over the best-looking moves of each position, and over all once that is too narrow.

use super::judge::{Judge, code_of, steps_of};
use crate::games::amazons::Move;
use crate::games::amazons::board::{Board, Steps};
use crate::games::amazons::evaluator::{POINT, Scored, WON};
use crate::search::deepening::{Iteration, Outcome, Root, RootMove, deepen};
use crate::search::progress::Progress;
use crate::search::transposition::{Bound, Entry, TranspositionTable};
use crate::{Analysis, Limits, Variation};

/// The depth of an entry whose result is proven.
const PROVEN: u8 = u8::MAX;

pub(super) struct BeamSearch<'a, 'b, S> {
    root: Board<S>,
    judge: &'a mut Judge<'b, S>,
    table: &'a TranspositionTable,
    /// How many slides get their arrows judged, and how many moves are searched.
    beam: usize,
    /// Whether this iteration is no deeper than the last, which already reached the end of the game.
    is_repeating: bool,
    /// By depth, the move that last refuted a node.
    killers: [Steps; 256],
}

fn is_legal<S: Scored>(board: Board<S>, [from, to, arrow]: Steps) -> bool {
    let has = |squares: S, square: u8| !(squares & S::of(square)).is_empty();
    has(board.mover, from)
        && has(board.empty.reach_from(from), to)
        && has(board.targets(from, to), arrow)
}

impl<'a, 'b, S: Scored> Root<Steps, Move> for BeamSearch<'a, 'b, S> {
    fn next_depth(&mut self, last: &Iteration<Steps>) -> Option<u32> {
        // Where the beam hides the result, a wider one has to find it.
        if self.is_repeating || last.moves.iter().any(|known| known.score.abs() == WON - 1) {
            self.beam = self.beam.saturating_mul(2);
        }
        self.is_repeating = last.depth > self.root.empty.len() as u32;
        Some(last.depth + u32::from(!self.is_repeating))
    }

    fn search_root(
        &mut self,
        depth: u32,
        guess: RootMove<Steps>,
        ranked: &[RootMove<Steps>],
    ) -> Outcome<Steps> {
        let (score, best) = self.try_moves(
            self.root,
            depth as u8,
            -WON,
            WON,
            Some(guess.played),
            ranked,
        );
        let played = best.unwrap_or(guess.played);
        if self.judge.counter.stopped {
            return Outcome::Stopped(played);
        }
        Outcome::Finished(RootMove {
            played,
            score,
            exact: score.abs() == WON,
        })
    }

    fn variation(
        &mut self,
        RootMove {
            played,
            score,
            exact,
        }: RootMove<Steps>,
        depth: u32,
    ) -> Variation<Move> {
        let game = self.judge.game();
        let mut board = self.root;
        let line = std::iter::successors(Some(played), |&steps| {
            board = board.after(steps);
            let entry = self
                .table
                .probe(self.hash(board))
                .filter(|entry| entry.bound != Bound::Upper);
            entry
                .map(|entry| steps_of(entry.best))
                .filter(|&steps| is_legal(board, steps))
        });
        let pv = line
            .take(depth as usize)
            .map(|steps| game.move_of(steps))
            .collect();
        let score = if exact {
            score
        } else {
            score.clamp(POINT - WON, WON - POINT)
        };
        Variation {
            played: game.move_of(played),
            score: score as f32 / POINT as f32,
            exact,
            pv,
        }
    }

    fn is_late(&self) -> bool {
        self.judge.counter.is_late()
    }

    fn nodes(&self) -> u64 {
        self.judge.counter.nodes
    }
}

impl<'a, 'b, S: Scored> BeamSearch<'a, 'b, S> {
    pub(super) fn new(
        root: Board<S>,
        judge: &'a mut Judge<'b, S>,
        table: &'a TranspositionTable,
        beam: usize,
    ) -> BeamSearch<'a, 'b, S> {
        BeamSearch {
            root,
            judge,
            table,
            beam,
            is_repeating: false,
            killers: [[0; 3]; 256],
        }
    }

    pub(super) fn think(
        mut self,
        limits: &Limits,
        progress: &mut Progress<Move>,
    ) -> Analysis<Move> {
        self.beam = self.beam.max(limits.root_moves());
        let best_looking = self
            .ranked(self.root, i32::MAX)
            .0
            .into_iter()
            .take(limits.root_moves());
        let moves = best_looking
            .map(|(score, played)| RootMove {
                played,
                score,
                exact: score == WON,
            })
            .collect();
        deepen(&mut self, Iteration { depth: 1, moves }, limits, progress)
    }

    /// What a narrower beam has found is no use to a wider one.
    fn hash(&self, board: Board<S>) -> u64 {
        crate::mix(board.hash(), self.beam as u64)
    }

    /// Searches the root's likely moves from the last on, for the sake of the table alone, until it is stopped or
    /// finds a win.
    pub(super) fn help(mut self, number: usize) {
        let mut moves = self.ranked(self.root, i32::MAX).0;
        let count = moves.len();
        for depth in 1..=self.root.empty.len() as u8 {
            let mut best = -WON;
            let mut leader = 0;
            let others = (1..count)
                .rev()
                .map(|index| 1 + (index - 1 + number) % (count - 1));
            for index in std::iter::once(0).chain(others) {
                let ceiling = if index == 0 { WON } else { best + 1 };
                let score = -self.node(self.root.after(moves[index].1), depth, -ceiling, -best);
                // No window lies above a win.
                if self.judge.counter.stopped || score == WON {
                    return;
                }
                if score > best {
                    best = score;
                    leader = index;
                }
            }
            moves[..=leader].rotate_right(1);
        }
    }

    /// The best-looking moves with their static values, best first, and whether they are all there are.
    /// The list ends early at a move that is worth `enough`.
    fn ranked(&mut self, board: Board<S>, enough: i32) -> (Vec<(i32, Steps)>, bool) {
        let mut slides = Vec::with_capacity(64);
        let mut moves = Vec::with_capacity(128);
        for (from, to) in board.slides() {
            let slide = (self.judge.after(board, [from, to, from]), [from, to, from]);
            if slide.0 >= enough {
                return (vec![slide], false);
            }
            slides.push(slide);
        }
        slides.sort_unstable_by(|one, other| other.cmp(one));
        for &(score, [from, to, _]) in slides.iter().take(self.beam) {
            moves.push((score, [from, to, from]));
            for arrow in (board.targets(from, to) ^ S::of(from)).each() {
                let judged = (
                    self.judge.after(board, [from, to, arrow]),
                    [from, to, arrow],
                );
                if judged.0 >= enough {
                    return (vec![judged], false);
                }
                moves.push(judged);
            }
        }
        moves.sort_unstable_by(|one, other| other.cmp(one));
        let is_whole = moves.len() <= self.beam;
        moves.truncate(self.beam);
        (moves, is_whole && slides.len() <= self.beam)
    }

    /// The score if it is inside the window, and otherwise a bound beyond it. Only a proof gives `WON` or its negative.
    fn node(&mut self, board: Board<S>, depth: u8, alpha: i32, beta: i32) -> i32 {
        // In any other window, a cut-off after one losing move would pass for a proof.
        debug_assert!(-WON <= alpha && alpha < beta && beta <= WON);
        if !board.can_move() {
            return -WON;
        }
        let hash = self.hash(board);
        let known = self.table.probe(hash);
        if let Some(entry) = known.filter(|entry| {
            entry.depth >= depth && entry.bound.settles(entry.score.into(), alpha, beta)
        }) {
            return entry.score.into();
        }
        let hash_move = known.map(|entry| steps_of(entry.best));
        let (score, best) = self.try_moves(board, depth, alpha, beta, hash_move, &[]);
        if !self.judge.counter.stopped {
            let best = code_of(best.or(hash_move).unwrap_or_default());
            let (depth, bound) = if score.abs() == WON {
                (PROVEN, Bound::Exact)
            } else {
                (depth, Bound::of(score, alpha, beta))
            };
            self.table.store(
                hash,
                Entry {
                    best,
                    score: score as i16,
                    depth,
                    bound,
                },
            );
        }
        score
    }

    /// The score, and the best move if it beat `alpha`.
    fn try_moves(
        &mut self,
        board: Board<S>,
        depth: u8,
        mut alpha: i32,
        beta: i32,
        hash_move: Option<Steps>,
        excluded: &[RootMove<Steps>],
    ) -> (i32, Option<Steps>) {
        let is_allowed = |steps: Steps| excluded.iter().all(|known| known.played != steps);
        let killer = Some(self.killers[usize::from(depth)])
            .filter(|&killer| Some(killer) != hash_move && is_allowed(killer));
        let early: Vec<Steps> = hash_move
            .into_iter()
            .chain(killer)
            .filter(|&steps| is_legal(board, steps))
            .collect();
        let mut best = -WON;
        let mut best_move = None;
        let mut is_whole = false;
        for is_late in [false, true] {
            let mut moves: Vec<(i32, Steps)> = early.iter().map(|&steps| (0, steps)).collect();
            if is_late {
                let enough = match depth {
                    // The move that ends the list might be one that is left out.
                    _ if !excluded.is_empty() => i32::MAX,
                    1 => beta,
                    _ => WON,
                };
                (moves, is_whole) = self.ranked(board, enough);
                moves.retain(|ranked| !early.contains(&ranked.1) && is_allowed(ranked.1));
            }
            for (static_value, steps) in moves {
                let next = board.after(steps);
                let mut score = match (depth, is_late) {
                    (1, true) => static_value,
                    (1, false) => self.judge.after(board, steps),
                    _ if best == -WON => -self.node(next, depth - 1, -beta, -alpha),
                    _ => -self.node(next, depth - 1, -alpha - 1, -alpha),
                };
                if depth > 1 && best > -WON && alpha < score && score < beta {
                    score = -self.node(next, depth - 1, -beta, -alpha);
                }
                if self.judge.counter.stopped {
                    return (best, best_move);
                }
                best = best.max(score);
                if score > alpha {
                    alpha = score;
                    best_move = Some(steps);
                }
                if score >= beta {
                    self.killers[usize::from(depth)] = steps;
                    return (best, best_move);
                }
            }
        }
        // A move outside the beam might have saved the game.
        if !is_whole {
            best = best.max(1 - WON);
        }
        (best, best_move)
    }
}
