//! Iterative deepening over the best-looking moves of each position, and over all once that is too narrow.

use super::{Judge, Verdict};
use crate::games::amazons::board::{Board, Steps};
use crate::games::amazons::evaluator::{POINT, Scored, WON};
use crate::search::transposition::{Bound, Found, Transpositions};

/// The depth of an entry whose result is proven.
const PROVEN: u8 = u8::MAX;

pub(super) struct AlphaBeta<'a, 'b> {
    judge: &'a mut Judge<'b>,
    table: &'a mut Transpositions,
    /// How many slides get their arrows judged, and how many moves are searched.
    beam: usize,
    /// By depth, the move that last refuted a node.
    killers: [Steps; 256],
}

fn is_legal<S: Scored>(board: Board<S>, [from, to, arrow]: Steps) -> bool {
    let has = |squares: S, square: u8| !(squares & S::of(square)).is_empty();
    has(board.mover, from) && has(board.empty.reach_from(from), to) && has(board.targets(from, to), arrow)
}

impl<'a, 'b> AlphaBeta<'a, 'b> {
    pub(super) fn new(judge: &'a mut Judge<'b>, table: &'a mut Transpositions, beam: usize) -> AlphaBeta<'a, 'b> {
        AlphaBeta { judge, table, beam, killers: [[0; 3]; 256] }
    }

    pub(super) fn deepen<S: Scored>(&mut self, board: Board<S>) -> Verdict {
        let (score, best) = self.ranked(board, i32::MAX).0[0];
        let mut verdict = Verdict { best, score, depth: 1, exact: score == WON };
        while !verdict.exact && !self.judge.watch.is_late() {
            let depth = (verdict.depth + 1).min(board.empty.len() as u32 + 1);
            let (score, best) = self.try_moves(board, depth as u8, -WON, WON, Some(verdict.best));
            verdict.best = best.unwrap_or(verdict.best);
            if !self.judge.watch.stopped {
                // Where the beam hides the result, a wider one has to find it.
                if score.abs() == WON - 1 || depth == verdict.depth {
                    self.beam = self.beam.saturating_mul(2);
                    self.table.forget();
                }
                (verdict.score, verdict.depth, verdict.exact) = (score, depth, score.abs() == WON);
            }
        }
        if !verdict.exact {
            verdict.score = verdict.score.clamp(POINT - WON, WON - POINT);
        }
        verdict
    }

    /// The best-looking moves with their static values, best first, and whether they are all there are.
    /// The list ends early at a move that is worth `enough`.
    fn ranked<S: Scored>(&mut self, board: Board<S>, enough: i32) -> (Vec<(i32, Steps)>, bool) {
        let (mut slides, mut moves) = (Vec::with_capacity(64), Vec::with_capacity(128));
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
                let judged = (self.judge.after(board, [from, to, arrow]), [from, to, arrow]);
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
    fn node<S: Scored>(&mut self, board: Board<S>, depth: u8, alpha: i32, beta: i32) -> i32 {
        if !board.can_move() {
            return -WON;
        }
        let hash = board.hash();
        let known = self.table.probe(hash);
        if let Some(found) =
            known.filter(|found| found.depth >= depth && found.bound.settles(found.score.into(), alpha, beta))
        {
            return found.score.into();
        }
        let hint = known.map(|found| found.best.to_le_bytes()).map(|bytes| [bytes[0], bytes[1], bytes[2]]);
        let (score, best) = self.try_moves(board, depth, alpha, beta, hint);
        if !self.judge.watch.stopped {
            let [from, to, arrow] = best.or(hint).unwrap_or_default();
            let (depth, bound) =
                if score.abs() == WON { (PROVEN, Bound::Exact) } else { (depth, Bound::of(score, alpha, beta)) };
            self.table.store(
                hash,
                Found { best: u32::from_le_bytes([from, to, arrow, 0]), score: score as i16, depth, bound },
            );
        }
        score
    }

    /// The score, and the best move if it beat `alpha`.
    fn try_moves<S: Scored>(
        &mut self,
        board: Board<S>,
        depth: u8,
        mut alpha: i32,
        beta: i32,
        hint: Option<Steps>,
    ) -> (i32, Option<Steps>) {
        let killer = Some(self.killers[usize::from(depth)]).filter(|&killer| Some(killer) != hint);
        let early: Vec<Steps> = hint.into_iter().chain(killer).filter(|&steps| is_legal(board, steps)).collect();
        let (mut best, mut best_move, mut is_whole) = (-WON, None, false);
        for is_late in [false, true] {
            let mut moves: Vec<(i32, Steps)> = early.iter().map(|&steps| (0, steps)).collect();
            if is_late {
                (moves, is_whole) = self.ranked(board, if depth == 1 { beta } else { WON });
                moves.retain(|ranked| !early.contains(&ranked.1));
            }
            for (glance, steps) in moves {
                let next = board.after(steps);
                let mut score = match (depth, is_late) {
                    (1, true) => glance,
                    (1, false) => self.judge.after(board, steps),
                    _ if best == -WON => -self.node(next, depth - 1, -beta, -alpha),
                    _ => -self.node(next, depth - 1, -alpha - 1, -alpha),
                };
                if depth > 1 && best > -WON && alpha < score && score < beta {
                    score = -self.node(next, depth - 1, -beta, -alpha);
                }
                if self.judge.watch.stopped {
                    return (best, best_move);
                }
                best = best.max(score);
                if score > alpha {
                    (alpha, best_move) = (score, Some(steps));
                }
                if score >= beta {
                    self.killers[usize::from(depth)] = steps;
                    return (best, best_move);
                }
            }
        }
        (if best == -WON && !is_whole { 1 - WON } else { best }, best_move)
    }
}
