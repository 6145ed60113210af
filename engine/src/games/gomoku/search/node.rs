//! Principal variation search. Moves that the fitted order thinks unlikely are searched less deep, or not at all.

use super::history::{HISTORY, LOGIT, Memory};
use super::settings::Settings;
use crate::games::gomoku::board::{Board, CELLS, in_line, stone_key};
use crate::games::gomoku::evaluator::{MOST, Sums, Unpacked, cell_and_rank};
use crate::games::gomoku::shapes::threat;
use crate::search::time::NodeCounter;
use crate::search::transposition::{Bound, Entry, TranspositionTable};

/// The score of a five on the board. One that is so many plies away scores that much less.
pub(super) const WIN: i32 = 30_000;
/// Depths count in eighths of a ply.
pub(super) const PLY: i32 = 8;
const MAX_PLY: usize = 120;
/// Fours in a row that the quiescence search looks at.
const QUIESCENCE_FOURS: u32 = 10;
/// The further depth that a four uses if it makes nothing else. A crowded board has many, and they can come in any order.
const BARE_FOUR: i32 = 3 * PLY / 8;

pub(super) fn is_decided(score: i32) -> bool {
    score.abs() > MOST
}

pub(super) struct Search<'a> {
    model: &'a Unpacked,
    settings: &'a Settings,
    board: Board,
    sums: Sums,
    table: &'a TranspositionTable,
    memory: &'a mut Memory,
    pub(super) counter: NodeCounter,
    /// The root's best move so far.
    pub(super) best: usize,
    /// The moves that the root leaves out.
    pub(super) excluded: Vec<usize>,
    /// The moves of all open nodes, each as its rank times `CELLS` plus its cell.
    moves: Vec<i32>,
    /// Along the current line, from two plies before the root: the static value, and the move or 0.
    path: [(i32, usize); MAX_PLY + 3],
}

/// A node's moves in `Search::moves`, and how far they have been searched.
struct MovePicker {
    first: usize,
    next: usize,
    listed: bool,
    /// It is tried before any others are listed; or 0.
    hash_move: usize,
    top_rank: i32,
}

/// The move that the table gives for a node, or 0, and what to do with it.
#[derive(Clone, Copy)]
enum HashMove {
    Plain(usize),
    /// It is far better than all others, and so is searched deeper.
    Singular(usize),
    LeftOut(usize),
}

impl<'a> Search<'a> {
    pub(super) fn new(
        model: &'a Unpacked,
        settings: &'a Settings,
        board: Board,
        table: &'a TranspositionTable,
        memory: &'a mut Memory,
        counter: NodeCounter,
    ) -> Search<'a> {
        let sums = model.sums(&board);
        let path = [(0, 0); MAX_PLY + 3];
        Search {
            model,
            settings,
            board,
            sums,
            table,
            memory,
            counter,
            best: 0,
            excluded: Vec::new(),
            moves: Vec::new(),
            path,
        }
    }

    pub(super) fn evaluate(&mut self) -> i32 {
        let Search {
            model,
            ref board,
            ref mut sums,
            ..
        } = *self;
        self.memory
            .values
            .get_or(board.hash, || model.score(sums, board))
    }

    /// The moves worth a look, the likeliest first.
    pub(super) fn choices(&mut self) -> Vec<usize> {
        let mut keys = Vec::with_capacity(64);
        self.model
            .rank_choices(&mut self.sums, &self.board, &mut keys);
        keys.sort_unstable();
        let last_resort = keys.is_empty().then(|| self.board.last_resort());
        keys.iter()
            .rev()
            .map(|&key| cell_and_rank(key).0)
            .chain(last_resort)
            .collect()
    }

    /// The line that begins with `first`: up to `depth` moves, each forced or the table's.
    pub(super) fn principal_variation(&mut self, first: usize, mut depth: u32) -> Vec<usize> {
        let mut line = vec![first];
        let mut played = 0;
        while self.board.threats[self.board.mover][line[played]] != threat::FIVE
            && !self.board.is_foul(line[played])
        {
            self.board.play(line[played]);
            played += 1;
            depth = depth.saturating_sub(1);
            let Some(next) = self
                .expected_move()
                .filter(|_| depth > 0 && !self.board.is_full())
            else {
                break;
            };
            line.push(next);
        }
        (0..played).for_each(|_| self.board.take_back());
        line
    }

    fn expected_move(&self) -> Option<usize> {
        let board = &self.board;
        let own = self.board.mover;
        let threat = |kind: u8| (board.count(own, kind) > 0).then(|| board.find_threat(own, kind));
        // A node that failed low keeps its earlier move, which still carries the line of a stopped iteration.
        let stored = || self.table.probe(board.hash);
        let hash_move = || {
            stored()
                .map(|entry| entry.best as usize % CELLS)
                .filter(|&cell| board.is_empty(cell))
        };
        threat(threat::FIVE)
            .or_else(|| self.forced_block())
            .or_else(|| threat(threat::OPEN_FOUR))
            .or_else(hash_move)
    }

    #[inline]
    fn play(&mut self, cell: usize, ply: usize) {
        self.table
            .prefetch(self.board.hash ^ stone_key(self.board.mover, cell));
        self.path[ply + 2].1 = cell;
        self.board.play(cell);
        self.counter.count();
    }

    #[inline]
    fn take_back(&mut self) {
        self.board.take_back();
        self.sums.retreat(&self.board);
    }

    /// The score if the threats on the board settle it, or the line is at its end.
    #[inline]
    fn verdict(&mut self, ply: usize) -> Option<i32> {
        let board = &self.board;
        let own = self.board.mover;
        let other = 1 - self.board.mover;
        let win = WIN - ply as i32;
        let forks = board.count(own, threat::DOUBLE_THREE) | board.count(own, threat::FOUR_THREE);
        match board.count(other, threat::FIVE) {
            _ if board.is_full() => Some(0),
            _ if board.count(own, threat::FIVE) > 0 => Some(win - 1),
            2.. if board.room() >= 2 => Some(2 - win),
            1 if board.room() >= 2
                && board.has_fouls()
                && board.is_foul(board.find_threat(other, threat::FIVE)) =>
            {
                Some(2 - win)
            }
            0 if board.room() >= 3 && board.count(own, threat::OPEN_FOUR) > 0 => Some(win - 3),
            // Black's three may be one that only a foul would make an open four.
            0 if board.room() >= 5
                && forks > 0
                && !board.can_make_four(other)
                && !board.has_fouls() =>
            {
                Some(win - 5)
            }
            _ if board.room() < 2 => Some(0),
            _ => (ply >= MAX_PLY).then(|| self.evaluate()),
        }
    }

    /// The point on which the opponent would make five, if there is one.
    #[inline]
    fn forced_block(&self) -> Option<usize> {
        let other = 1 - self.board.mover;
        (self.board.count(other, threat::FIVE) > 0)
            .then(|| self.board.find_threat(other, threat::FIVE))
    }

    /// The static value, or more if a run of fours gives it. `fours` have been played already.
    fn quiescence(&mut self, mut alpha: i32, beta: i32, ply: usize, fours: u32) -> i32 {
        if let Some(score) = self.verdict(ply) {
            return score;
        }
        if let Some(block) = self.forced_block() {
            self.play(block, ply);
            let score = -self.quiescence(-beta, -alpha, ply + 1, fours);
            self.take_back();
            return score;
        }
        let mut best = self.evaluate();
        if best >= beta || fours >= QUIESCENCE_FOURS {
            return best;
        }
        let first = self.moves.len();
        let last = self.path[ply].1;
        let moves = &mut self.moves;
        let board = &self.board;
        // Under renju any of White's fours may force a foul.
        let weakest = if board.is_renju && board.mover == 1 {
            threat::FOUR
        } else {
            threat::FOUR_PLUS
        };
        board.each_threat(board.mover, weakest, |cell| {
            moves.extend((fours == 0 || in_line(cell, last)).then_some(cell as i32))
        });
        for index in first..self.moves.len() {
            alpha = alpha.max(best);
            self.play(self.moves[index] as usize, ply);
            best = best.max(-self.quiescence(-beta, -alpha, ply + 1, fours + 1));
            self.take_back();
            if best >= beta {
                break;
            }
        }
        self.moves.truncate(first);
        best
    }

    /// The score if it is inside the window, and otherwise a bound beyond it. `cut` expects a fail high.
    pub(super) fn node(
        &mut self,
        mut depth: i32,
        alpha: i32,
        beta: i32,
        ply: usize,
        cut: bool,
    ) -> i32 {
        if depth <= 0 {
            return self.quiescence(alpha, beta, ply, 0);
        }
        if ply > 0 {
            if let Some(score) = self.verdict(ply) {
                return score;
            }
            if WIN - (ply as i32) <= alpha || self.counter.stopped {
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
        let known = self.table.probe(self.board.hash);
        let stored = known.map(|entry| (entry, shift_win(entry.score.into(), -(ply as i32))));
        if let Some((entry, score)) = stored {
            let deep_enough = i32::from(entry.depth) * 2 >= depth || is_decided(score);
            if !pv && ply > 0 && deep_enough && entry.bound.settles(score, alpha, beta) {
                return score;
            }
        }
        let mut value = self.evaluate();
        self.path[ply + 2].0 = value;
        if let Some((entry, score)) = stored {
            if !is_decided(score) && entry.bound.settles(score, value, value) {
                value = score;
            }
        }
        if !pv && ply > 0 && !is_decided(beta) {
            if let Some(score) = self.prune(depth, beta, ply, value) {
                return score;
            }
        }
        let hash_move = if ply == 0 {
            self.best
        } else {
            known.map_or(0, |entry| entry.best as usize % CELLS)
        };
        if hash_move == 0 && depth >= 4 * PLY && (pv || cut) {
            depth -= PLY;
        }
        let mut first = HashMove::Plain(hash_move);
        if let Some(bar) = known
            .filter(|_| ply > 0 && hash_move != 0)
            .and_then(|entry| self.singular_bar(entry, depth))
        {
            let others = self
                .try_moves(
                    depth / 2,
                    (bar - 1, bar),
                    ply,
                    cut,
                    HashMove::LeftOut(hash_move),
                )
                .0;
            if others < bar {
                first = HashMove::Singular(hash_move);
            } else if bar >= beta && !pv {
                // Two moves seem to refute the node (multi-cut).
                return bar;
            }
        }
        let (score, best) = self.try_moves(depth, (alpha, beta), ply, cut, first);
        if !self.counter.stopped && (ply > 0 || self.excluded.is_empty()) {
            let bound = Bound::of(score, alpha, beta);
            let stored = shift_win(score, ply as i32) as i16;
            self.table.store(
                self.board.hash,
                Entry {
                    best: best as u32,
                    score: stored,
                    depth: (depth / 2) as u8,
                    bound,
                },
            );
        }
        score
    }

    /// The score that no other move may reach if the hash move is to count as singular, where that is worth a test.
    #[inline]
    fn singular_bar(&self, entry: Entry, depth: i32) -> Option<i32> {
        let is_trusted =
            entry.bound != Bound::Upper && i32::from(entry.depth) * 2 >= depth - 3 * PLY;
        let is_worth_it =
            self.settings.singular > 0 && depth >= 6 * PLY && !is_decided(entry.score.into());
        (is_trusted && is_worth_it)
            .then(|| (i32::from(entry.score) - self.settings.singular * depth / PLY).max(-MOST))
    }

    /// A score that makes a null-window search needless, for a position whose `value` is far outside it.
    fn prune(&mut self, depth: i32, beta: i32, ply: usize, value: i32) -> Option<i32> {
        let score = self.razoring(depth, beta, ply, value);
        if score.is_some() || self.board.is_threatened() {
            return score;
        }
        self.futility(depth, beta, ply, value)
            .or_else(|| self.null_move(depth, beta, ply, value))
    }

    /// Far below the window, only a run of fours can help.
    #[inline]
    fn razoring(&mut self, depth: i32, beta: i32, ply: usize, value: i32) -> Option<i32> {
        let margin = self.settings.razoring + self.settings.razoring * depth / PLY;
        (depth <= 3 * PLY && value + margin < beta).then(|| self.quiescence(beta - 1, beta, ply, 0))
    }

    /// Far above the window, the node is not searched (reverse futility pruning). Only a quarter of its lead is passed on,
    /// since the table would take all of it for a searched bound.
    #[inline]
    fn futility(&self, depth: i32, beta: i32, ply: usize, value: i32) -> Option<i32> {
        let improving = self.path[ply + 2].0 > self.path[ply].0;
        let margin = self.settings.futility * (depth - i32::from(improving) * PLY / 2) / PLY;
        (value - margin >= beta).then_some(beta + (value - beta) / 4)
    }

    #[inline]
    fn null_move(&mut self, depth: i32, beta: i32, ply: usize, value: i32) -> Option<i32> {
        if depth < 5 * PLY || value < beta + self.settings.null_move || self.path[ply + 1].1 == 0 {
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
    fn next_move(&mut self, picker: &mut MovePicker, ply: usize) -> Option<(usize, i32)> {
        if picker.next == self.moves.len() && !std::mem::replace(&mut picker.listed, true) {
            let own = self.board.mover;
            let first = self.moves.len();
            self.model
                .rank_choices(&mut self.sums, &self.board, &mut self.moves);
            let history = &self.memory.history[own];
            let countermove = self.memory.countermoves[own][self.path[ply + 1].1];
            let mut hashed = None;
            for (index, key) in self.moves[first..].iter_mut().enumerate() {
                let (cell, rank) = cell_and_rank(*key);
                let bonus = i32::from(history[cell]) / 64
                    + i32::from(cell == usize::from(countermove)) * LOGIT;
                *key += bonus * CELLS as i32;
                picker.top_rank = picker.top_rank.max(rank + bonus);
                hashed = if cell == picker.hash_move {
                    Some(first + index)
                } else {
                    hashed
                };
            }
            if let Some(index) = hashed {
                self.moves.swap_remove(index);
            }
            if ply == 0 {
                let excluded = &self.excluded;
                self.moves
                    .retain(|&key| !excluded.contains(&(key as usize % CELLS)));
            }
        }
        let rest = self.moves.get_mut(picker.next..)?;
        // Most nodes need only the first few, so moves are picked and never sorted.
        let best = rest.iter().fold(*rest.first()?, |best, &key| best.max(key));
        let first = rest[0];
        rest.iter_mut()
            .for_each(|key| *key = if *key == best { first } else { *key });
        rest[0] = best;
        picker.next += 1;
        Some(cell_and_rank(best))
    }

    /// The node's score, and its best move or else the hash move.
    fn try_moves(
        &mut self,
        depth: i32,
        (mut alpha, beta): (i32, i32),
        ply: usize,
        cut: bool,
        hashed: HashMove,
    ) -> (i32, usize) {
        let (HashMove::Plain(hash_move)
        | HashMove::Singular(hash_move)
        | HashMove::LeftOut(hash_move)) = hashed;
        let settings = self.settings;
        let own = self.board.mover;
        let first = self.moves.len();
        let pv = beta - alpha > 1;
        let threatened = self.board.is_threatened();
        let plies = (depth / PLY).min(63) as usize;
        let improving = self.path[ply + 2].0 > self.path[ply].0;
        // Another position may share this one's entry.
        let hash_move = if self.board.is_empty(hash_move) && !self.board.is_foul(hash_move) {
            hash_move
        } else {
            0
        };
        self.moves.extend(
            (hash_move != 0 && !matches!(hashed, HashMove::LeftOut(_))).then_some(hash_move as i32),
        );
        let mut picker = MovePicker {
            first,
            next: first,
            listed: false,
            hash_move,
            top_rank: i32::MIN / 2,
        };
        // With no move to try, Black has only fouls against a threat.
        let mut best = ply as i32 + 2 - WIN;
        let mut best_move = hash_move;
        // An answer to a three is nearly forced, so it uses less depth.
        let below = depth - PLY + if threatened { settings.defence } else { 0 };
        while let Some((cell, rank)) = self.next_move(&mut picker, ply) {
            let place = picker.next - picker.first;
            let behind = (picker.top_rank - rank).max(0);
            let made = self.board.threats[own][cell];
            let mut reduction = settings.reductions[plies][place.min(63)]
                + settings.unlikely * behind / (16 * LOGIT);
            if ply > 0 && best >= -MOST {
                let breadth =
                    settings.breadth[plies] * (2 + usize::from(improving) + usize::from(pv)) / 3;
                if place > breadth || reduction > depth + 2 * PLY {
                    break;
                }
            }
            reduction += (i32::from(cut) - i32::from(pv)) * PLY * 3 / 4;
            // A four that answers a three only puts off the answer.
            let below = if threatened && made >= threat::FOUR {
                depth - PLY
            } else {
                below
            };
            let below = if cell == hash_move && matches!(hashed, HashMove::Singular(_)) {
                depth
            } else {
                below
            };
            let below = below - i32::from(made == threat::FOUR) * BARE_FOUR;
            self.play(cell, ply);
            let mut score = alpha + 1;
            if place > 1 && reduction > 0 && below > 0 {
                score = -self.node(below - reduction, -alpha - 1, -alpha, ply + 1, true);
            }
            if score > alpha && (place > 1 || !pv) {
                score = -self.node(below, -alpha - 1, -alpha, ply + 1, !cut);
            }
            if score > alpha && pv && (place == 1 || score < beta) {
                score = -self.node(below, -beta, -alpha, ply + 1, false);
            }
            self.take_back();
            if self.counter.stopped {
                break;
            }
            best = best.max(score);
            if score > alpha {
                alpha = score;
                best_move = cell;
                if ply == 0 {
                    self.best = cell;
                }
                if score >= beta {
                    self.learn(&picker, plies as i32, ply);
                    break;
                }
            }
        }
        self.moves.truncate(first);
        (best, best_move)
    }

    /// Credits the move that has just refuted a node, and blames those before it.
    fn learn(&mut self, picker: &MovePicker, plies: i32, ply: usize) {
        let own = self.board.mover;
        let bonus = (60 * plies * (plies + 2)).min(HISTORY / 4);
        for index in picker.first..picker.next {
            let cell = self.moves[index] as usize % CELLS;
            self.memory.credit(
                own,
                cell,
                if index + 1 == picker.next {
                    bonus
                } else {
                    -bonus / 2
                },
            );
            self.memory.countermoves[own][self.path[ply + 1].1] = cell as u16;
        }
    }
}

/// The table counts a win's distance from the node, and the search from the root.
#[inline]
fn shift_win(score: i32, plies: i32) -> i32 {
    if is_decided(score) {
        score + score.signum() * plies
    } else {
        score
    }
}
