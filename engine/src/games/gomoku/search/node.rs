//! Principal variation search. Moves that the fitted order thinks unlikely are searched less deep, or not at all.

use super::settings::Settings;
use crate::Weights;
use crate::games::gomoku::board::{Board, CELLS, in_line, stone_key};
use crate::games::gomoku::evaluator::{MOST, Sums, Unpacked};
use crate::games::gomoku::shapes::threat;
use crate::search::transposition::{Bound, Found, Transpositions};
use crate::search::watch::Watch;

/// The score of a five on the board. One that is so many plies away scores that much less.
pub(super) const WIN: i32 = 30_000;
/// Depths count in eighths of a ply.
pub(super) const PLY: i32 = 8;
const MAX_PLY: usize = 120;
/// A difference in rank at which one move is e times as likely as another.
const LOGIT: i32 = Weights::ORDERING_STEPS;
/// The most that history adds to a rank or takes from it, times 64.
const HISTORY: i32 = 64 * 2 * LOGIT;
/// Fours in a row that a leaf looks at.
const LEAF_FOURS: u32 = 10;

pub(super) fn is_decided(score: i32) -> bool {
    score.abs() > MOST
}

/// What is kept from search to search, beside the table.
pub(super) struct Memory {
    /// How well each point has done for each colour.
    history: [[i16; CELLS]; 2],
    /// The move that last refuted each move.
    replies: [[u16; CELLS]; 2],
}

impl Memory {
    pub(super) fn new() -> Box<Memory> {
        Box::new(Memory { history: [[0; CELLS]; 2], replies: [[0; CELLS]; 2] })
    }

    fn credit(&mut self, color: usize, cell: usize, bonus: i32) {
        let history = &mut self.history[color][cell];
        *history += (bonus - i32::from(*history) * bonus.abs() / HISTORY) as i16;
    }
}

pub(super) struct Search<'a> {
    model: &'a Unpacked,
    settings: &'a Settings,
    board: Board,
    sums: Sums,
    table: &'a mut Transpositions,
    memory: &'a mut Memory,
    pub(super) watch: Watch,
    /// The root's best move so far.
    pub(super) best: usize,
    /// The moves of all open nodes, each as its rank times `CELLS` plus its cell.
    moves: Vec<i32>,
    /// Along the current line, from two plies before the root: the static value, and the move or 0.
    path: [(i32, usize); MAX_PLY + 3],
}

/// A node's moves in `Search::moves`, and how far they have been searched.
struct Turn {
    first: usize,
    next: usize,
    listed: bool,
    /// The table's move, which is tried before any others are listed; or 0.
    hint: usize,
    top_rank: i32,
}

impl<'a> Search<'a> {
    pub(super) fn new(
        model: &'a Unpacked,
        settings: &'a Settings,
        board: Board,
        table: &'a mut Transpositions,
        memory: &'a mut Memory,
        watch: Watch,
    ) -> Search<'a> {
        let (sums, path) = (model.sums(&board), [(0, 0); MAX_PLY + 3]);
        Search { model, settings, board, sums, table, memory, watch, best: 0, moves: Vec::new(), path }
    }

    pub(super) fn evaluate(&self) -> i32 {
        self.model.score(&self.sums, &self.board)
    }

    /// Makes the likeliest move the best so far, and returns the number of choices.
    pub(super) fn choose_at_a_glance(&mut self) -> usize {
        let mut choices = Vec::new();
        self.board.each_choice(|cell| choices.push((self.model.ranks(&self.board)(cell), cell)));
        self.best = choices.iter().max().map_or(0, |choice| choice.1);
        choices.len()
    }

    #[inline]
    fn play(&mut self, cell: usize, ply: usize) {
        self.table.prefetch(self.board.hash ^ stone_key(self.board.mover, cell));
        self.path[ply + 2].1 = cell;
        self.board.play(cell);
        self.model.advance(&mut self.sums, &self.board);
        self.watch.count();
    }

    #[inline]
    fn take_back(&mut self) {
        self.board.take_back();
        self.model.retreat(&mut self.sums);
    }

    /// The score if the threats on the board settle it, or the line is at its end.
    #[inline]
    fn verdict(&self, ply: usize) -> Option<i32> {
        let (board, own, other, win) = (&self.board, self.board.mover, 1 - self.board.mover, WIN - ply as i32);
        let forks = board.count(own, threat::DOUBLE_THREE) | board.count(own, threat::FOUR_THREE);
        match board.count(other, threat::FIVE) {
            _ if board.count(own, threat::FIVE) > 0 => Some(win - 1),
            2.. => Some(2 - win),
            0 if board.count(own, threat::OPEN_FOUR) > 0 => Some(win - 3),
            0 if forks > 0 && !board.can_make_four(other) => Some(win - 5),
            _ if board.is_full() => Some(0),
            _ => (ply >= MAX_PLY).then(|| self.evaluate()),
        }
    }

    /// The point on which the opponent would make five, if there is one.
    #[inline]
    fn forced_block(&self) -> Option<usize> {
        let other = 1 - self.board.mover;
        (self.board.count(other, threat::FIVE) > 0).then(|| self.board.find_threat(other, threat::FIVE))
    }

    /// The static value, or more if a run of fours gives it. `fours` have been played already.
    fn leaf(&mut self, mut alpha: i32, beta: i32, ply: usize, fours: u32) -> i32 {
        if let Some(score) = self.verdict(ply) {
            return score;
        }
        if let Some(block) = self.forced_block() {
            self.play(block, ply);
            let score = -self.leaf(-beta, -alpha, ply + 1, fours);
            self.take_back();
            return score;
        }
        let mut best = self.evaluate();
        if best >= beta || fours >= LEAF_FOURS {
            return best;
        }
        let (first, last, moves) = (self.moves.len(), self.path[ply].1, &mut self.moves);
        self.board.each_threat(self.board.mover, threat::FOUR_PLUS, |cell| {
            moves.extend((fours == 0 || in_line(cell, last)).then_some(cell as i32));
        });
        for index in first..self.moves.len() {
            alpha = alpha.max(best);
            self.play(self.moves[index] as usize, ply);
            best = best.max(-self.leaf(-beta, -alpha, ply + 1, fours + 1));
            self.take_back();
            if best >= beta {
                break;
            }
        }
        self.moves.truncate(first);
        best
    }

    /// The score if it is inside the window, and otherwise a bound beyond it. `cut` expects a fail high.
    pub(super) fn node(&mut self, mut depth: i32, alpha: i32, beta: i32, ply: usize, cut: bool) -> i32 {
        if depth <= 0 {
            return self.leaf(alpha, beta, ply, 0);
        }
        if ply > 0 {
            if let Some(score) = self.verdict(ply) {
                return score;
            }
            if WIN - (ply as i32) <= alpha || self.watch.stopped {
                return alpha;
            }
            if let Some(block) = self.forced_block() {
                self.path[ply + 2].0 = -self.path[ply + 1].0;
                self.play(block, ply);
                let score = -self.node(depth + self.settings.forced, -beta, -alpha, ply + 1, !cut);
                self.take_back();
                return score;
            }
        }
        let pv = beta - alpha > 1;
        let mut value = self.evaluate();
        self.path[ply + 2].0 = value;
        let known = self.table.probe(self.board.hash);
        if let Some(found) = known {
            let score = shift_win(found.score.into(), -(ply as i32));
            let deep_enough = i32::from(found.depth) * 2 >= depth || is_decided(score);
            if !pv && ply > 0 && deep_enough && found.bound.settles(score, alpha, beta) {
                return score;
            }
            if !is_decided(score) && found.bound.settles(score, value, value) {
                value = score;
            }
        }
        if !pv && ply > 0 && !is_decided(beta) {
            if let Some(score) = self.shortcut(depth, beta, ply, value) {
                return score;
            }
        }
        let hint = if ply == 0 { self.best } else { known.map_or(0, |found| found.best as usize % CELLS) };
        if hint == 0 && depth >= 4 * PLY && (pv || cut) {
            depth -= PLY;
        }
        let (score, best) = self.try_moves(depth, (alpha, beta), ply, cut, hint);
        if !self.watch.stopped {
            let (bound, stored) = (Bound::of(score, alpha, beta), shift_win(score, ply as i32) as i16);
            self.table
                .store(self.board.hash, Found { best: best as u32, score: stored, depth: (depth / 2) as u8, bound });
        }
        score
    }

    /// A score that makes a null-window search needless, for a position whose `value` is far outside it.
    fn shortcut(&mut self, depth: i32, beta: i32, ply: usize, value: i32) -> Option<i32> {
        let Settings { futility, razor, null, .. } = *self.settings;
        if depth <= 3 * PLY && value + razor + razor * depth / PLY < beta {
            return Some(self.leaf(beta - 1, beta, ply, 0));
        }
        if self.board.is_threatened() {
            return None;
        }
        let improving = self.path[ply + 2].0 > self.path[ply].0;
        if value - futility * (depth - i32::from(improving) * PLY / 2) / PLY >= beta {
            return Some(value);
        }
        if depth < 5 * PLY || value < beta + null || self.path[ply + 1].1 == 0 {
            return None;
        }
        // A stone never harms its owner, so a position that holds without a move holds with one.
        self.path[ply + 2].1 = 0;
        self.board.change_sides();
        let score = -self.node(depth - 3 * PLY - depth / 4, -beta, 1 - beta, ply + 1, false);
        self.board.change_sides();
        (score >= beta).then_some(beta)
    }

    /// The next move and its rank, from the likeliest on.
    #[inline]
    fn next_move(&mut self, turn: &mut Turn, ply: usize) -> Option<(usize, i32)> {
        if turn.next == self.moves.len() && !std::mem::replace(&mut turn.listed, true) {
            let (board, model, moves) = (&self.board, self.model, &mut self.moves);
            let (history, reply) =
                (&self.memory.history[board.mover], self.memory.replies[board.mover][self.path[ply + 1].1]);
            let ranks = model.ranks(board);
            board.each_choice(
                #[inline(always)]
                |cell| {
                    let bonus = i32::from(history[cell % CELLS]) / 64 + i32::from(cell == usize::from(reply)) * LOGIT;
                    let rank = ranks(cell) + bonus;
                    turn.top_rank = turn.top_rank.max(rank);
                    if cell != turn.hint {
                        moves.push(rank * CELLS as i32 + cell as i32);
                    }
                },
            );
        }
        let rest = self.moves.get_mut(turn.next..)?;
        // Most nodes need only the first few, so moves are picked and never sorted.
        let best = rest.iter().fold(*rest.first()?, |best, &key| best.max(key));
        let first = rest[0];
        rest.iter_mut().for_each(|key| *key = if *key == best { first } else { *key });
        rest[0] = best;
        turn.next += 1;
        Some((best as usize % CELLS, best.div_euclid(CELLS as i32)))
    }

    /// The node's score, and its best move or else the hint.
    fn try_moves(
        &mut self,
        depth: i32,
        (mut alpha, beta): (i32, i32),
        ply: usize,
        cut: bool,
        hint: usize,
    ) -> (i32, usize) {
        let (settings, own, first) = (self.settings, self.board.mover, self.moves.len());
        let (pv, threatened) = (beta - alpha > 1, self.board.is_threatened());
        let (plies, improving) = ((depth / PLY).min(63) as usize, self.path[ply + 2].0 > self.path[ply].0);
        // Another position may share this one's entry.
        let hint = if self.board.is_empty(hint) { hint } else { 0 };
        self.moves.extend((hint != 0).then_some(hint as i32));
        let mut turn = Turn { first, next: first, listed: false, hint, top_rank: i32::MIN / 2 };
        let (mut best, mut best_move) = (-WIN, hint);
        // An answer to a three is nearly forced, so it uses less depth.
        let below = depth - PLY + if threatened { settings.defence } else { 0 };
        while let Some((cell, rank)) = self.next_move(&mut turn, ply) {
            let (place, behind) = (turn.next - turn.first, (turn.top_rank - rank).max(0));
            let is_four = self.board.threats[own][cell] >= threat::FOUR;
            let mut reduction = settings.reductions[plies][place.min(63)] + settings.unlikely * behind / (16 * LOGIT);
            if ply > 0 && best >= -MOST {
                let breadth = settings.breadth[plies] * (2 + usize::from(improving) + usize::from(pv)) / 3;
                if place > breadth || reduction > depth + 2 * PLY {
                    break;
                }
            }
            reduction += (i32::from(cut) - i32::from(pv)) * PLY * 3 / 4;
            // A four that answers a three only puts off the answer.
            let below = if threatened && is_four { depth - PLY } else { below };
            self.play(cell, ply);
            let mut score = alpha + 1;
            if place > 1 && reduction > 0 && below > 0 {
                score = -self.node((below - reduction).max(below.min(PLY / 2)), -alpha - 1, -alpha, ply + 1, true);
            }
            if score > alpha && (place > 1 || !pv) {
                score = -self.node(below, -alpha - 1, -alpha, ply + 1, !cut);
            }
            if score > alpha && pv && (place == 1 || score < beta) {
                score = -self.node(below, -beta, -alpha, ply + 1, false);
            }
            self.take_back();
            if self.watch.stopped {
                break;
            }
            best = best.max(score);
            if score > alpha {
                (alpha, best_move) = (score, cell);
                if ply == 0 {
                    self.best = cell;
                }
                if score >= beta {
                    self.learn(&turn, plies as i32, ply);
                    break;
                }
            }
        }
        self.moves.truncate(first);
        (best, best_move)
    }

    /// Credits the move that has just refuted a node, and blames those before it.
    fn learn(&mut self, turn: &Turn, plies: i32, ply: usize) {
        let (own, bonus) = (self.board.mover, (60 * plies * (plies + 2)).min(HISTORY / 4));
        for index in turn.first..turn.next {
            let cell = self.moves[index] as usize % CELLS;
            self.memory.credit(own, cell, if index + 1 == turn.next { bonus } else { -bonus / 2 });
            self.memory.replies[own][self.path[ply + 1].1] = cell as u16;
        }
    }
}

/// The table counts a win's distance from the node, and the search from the root.
#[inline]
fn shift_win(score: i32, plies: i32) -> i32 {
    if is_decided(score) { score + score.signum() * plies } else { score }
}
