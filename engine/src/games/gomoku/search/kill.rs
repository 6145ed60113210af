//! The kill search: a win by continuous fours, or by fours and threes. It tries every defence, so its wins
//! are proven. It leaves out unpromising attacks, so it may miss one.

use crate::games::gomoku::board::{Board, CELLS, in_line};
use crate::games::gomoku::evaluator::Unpacked;
use crate::games::gomoku::shapes::threat;
use crate::search::transposition::{Bound, Found, Transpositions};
use crate::search::watch::Watch;

/// The most threats in one attack.
const LONGEST: u8 = 60;

pub(super) struct Kill<'a> {
    model: &'a Unpacked,
    board: &'a mut Board,
    table: &'a mut Transpositions,
    watch: &'a mut Watch,
    most_nodes: u64,
    /// The weakest threat that the attacker may make.
    weakest: u8,
    /// Whether an attack was cut off by its depth, so that a deeper search may find more.
    cut_off: bool,
}

impl<'a> Kill<'a> {
    pub(super) fn new(
        model: &'a Unpacked,
        board: &'a mut Board,
        table: &'a mut Transpositions,
        watch: &'a mut Watch,
        most_nodes: u64,
    ) -> Kill<'a> {
        Kill { model, board, table, watch, most_nodes, weakest: threat::FOUR, cut_off: false }
    }

    /// A forced win for the mover, against one of the defences. It goes up to the five, unless time runs out.
    pub(super) fn find(mut self) -> Option<Vec<usize>> {
        let all_nodes = self.most_nodes;
        for &(weakest, most_nodes) in &[(threat::FOUR, all_nodes / 2), (threat::THREE, all_nodes)] {
            (self.weakest, self.most_nodes) = (weakest, most_nodes);
            for depth in 1..=LONGEST {
                self.cut_off = false;
                if let Some(first) = self.attack(depth, 0) {
                    return Some(self.line(first, depth));
                }
                if !self.cut_off || self.is_spent() {
                    break;
                }
            }
        }
        None
    }

    fn is_spent(&self) -> bool {
        self.watch.stopped || self.watch.nodes > self.most_nodes
    }

    fn after<R, F: FnOnce(&mut Self) -> R>(&mut self, cell: usize, then: F) -> R {
        self.watch.count();
        self.board.play(cell);
        let result = then(self);
        self.board.take_back();
        result
    }

    /// Cells, the likeliest first.
    fn ranked(&self, mut cells: Vec<usize>) -> Vec<usize> {
        cells.sort_by_key(|&cell| -self.model.ranks(self.board)(cell));
        cells
    }

    /// A move that wins within `depth` more threats. `last` is the attacker's last move, or 0.
    fn attack(&mut self, depth: u8, last: usize) -> Option<usize> {
        let (board, own, other) = (&*self.board, self.board.mover, 1 - self.board.mover);
        match board.count(other, threat::FIVE) {
            _ if board.count(own, threat::FIVE) > 0 => return Some(board.find_threat(own, threat::FIVE)),
            0 if board.count(own, threat::OPEN_FOUR) > 0 => return Some(board.find_threat(own, threat::OPEN_FOUR)),
            0 => {}
            1 => {
                let block = board.find_threat(other, threat::FIVE);
                return self.after(block, |kill| kill.holds(depth, last)).then_some(block);
            }
            _ => return None,
        }
        // Kill searches keep their entries apart from each other's and from alpha-beta's.
        let hash = crate::mix(board.hash, self.weakest.into());
        match self.table.probe(hash) {
            Some(won) if won.bound == Bound::Lower && board.is_empty(won.best as usize % CELLS) => {
                return Some(won.best as usize);
            }
            Some(failed) if failed.depth >= depth => {
                self.cut_off |= failed.depth < LONGEST;
                return None;
            }
            _ if depth == 0 || self.is_spent() => {
                self.cut_off = true;
                return None;
            }
            _ => {}
        }
        let mut attacks = Vec::new();
        board.each_threat(own, if board.is_threatened() { threat::FOUR } else { self.weakest }, |cell| {
            let is_bare = matches!(board.threats[own][cell], threat::THREE | threat::FOUR);
            attacks.extend((!is_bare || last == 0 || in_line(cell, last)).then_some(cell));
        });
        let cut_off_before = std::mem::take(&mut self.cut_off);
        let won = self.ranked(attacks).into_iter().find(|&cell| self.after(cell, |kill| kill.holds(depth - 1, cell)));
        if won.is_some() || !self.is_spent() {
            let (best, bound) = won.map_or((0, Bound::Upper), |cell| (cell as u32, Bound::Lower));
            self.table.store(hash, Found { best, score: 0, depth: if self.cut_off { depth } else { LONGEST }, bound });
        }
        self.cut_off |= cut_off_before;
        won
    }

    /// The defender's answers to a threat, counter-fours included; `None` if the defender is free or wins.
    fn defences(&self) -> Option<Vec<usize>> {
        let (board, mut defences) = (&*self.board, Vec::new());
        let is_bound = board.is_threatened() || board.count(1 - board.mover, threat::FIVE) > 0;
        if !is_bound || board.count(board.mover, threat::FIVE) > 0 {
            return None;
        }
        board.each_choice(|cell| defences.push(cell));
        Some(self.ranked(defences))
    }

    /// Whether the attack goes through against every defence.
    fn holds(&mut self, depth: u8, last: usize) -> bool {
        let Some(defences) = self.defences() else { return false };
        // A defender's fours can come in any order, which only the table keeps from exploding.
        let hash = crate::mix(self.board.hash, 0);
        if defences.len() > 1 && self.table.probe(hash).is_some() {
            return true;
        }
        let holds_against = |kill: &mut Self, cell: usize| {
            !kill.is_spent() && kill.after(cell, |kill| kill.attack(depth, last).is_some())
        };
        let holds = defences.iter().all(|&cell| holds_against(self, cell));
        if holds && defences.len() > 1 {
            self.table.store(hash, Found { depth: LONGEST, ..Found::default() });
        }
        holds
    }

    /// Plays out a proven win against the likeliest defences. The table makes the searches short.
    fn line(&mut self, first: usize, depth: u8) -> Vec<usize> {
        self.most_nodes = self.watch.nodes + self.most_nodes.min(self.watch.nodes) + 1000;
        if self.board.threats[self.board.mover][first] == threat::FIVE {
            return vec![first];
        }
        let rest = self.after(first, |kill| {
            let defence = *kill.defences()?.first()?;
            let rest = kill.after(defence, |kill| kill.attack(depth, 0).map(|next| kill.line(next, depth)));
            Some([vec![defence], rest.unwrap_or_default()].concat())
        });
        [vec![first], rest.unwrap_or_default()].concat()
    }
}
