//! The threat search: victory by continuous fours (VCF), or by continuous threats, which include threes (VCT).
//! It tries every defence, so its wins are proven. It leaves out unpromising attacks, so it may miss one.

use crate::games::gomoku::board::{Board, CELLS, in_line};
use crate::games::gomoku::evaluator::Unpacked;
use crate::games::gomoku::shapes::threat;
use crate::search::time::NodeCounter;
use crate::search::transposition::{Bound, Entry, TranspositionTable};

/// The most threats in one attack.
const LONGEST: u8 = 60;

pub(super) struct ThreatSearch<'a> {
    model: &'a Unpacked,
    board: &'a mut Board,
    table: &'a TranspositionTable,
    counter: &'a mut NodeCounter,
    max_nodes: u64,
    /// The weakest threat that the attacker may make.
    weakest: u8,
    /// Whether an attack was cut off by its depth, so that a deeper search may find more.
    cut_off: bool,
}

impl<'a> ThreatSearch<'a> {
    pub(super) fn new(
        model: &'a Unpacked,
        board: &'a mut Board,
        table: &'a TranspositionTable,
        counter: &'a mut NodeCounter,
        max_nodes: u64,
    ) -> ThreatSearch<'a> {
        ThreatSearch {
            model,
            board,
            table,
            counter,
            max_nodes,
            weakest: threat::FOUR,
            cut_off: false,
        }
    }

    /// A forced win for the mover, against one of the defences. It goes up to the five or the foul, unless time runs out.
    pub(super) fn find(mut self) -> Option<Vec<usize>> {
        let all_nodes = self.max_nodes;
        for &(weakest, max_nodes) in &[(threat::FOUR, all_nodes / 2), (threat::THREE, all_nodes)] {
            self.weakest = weakest;
            self.max_nodes = max_nodes;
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
        self.counter.stopped || self.counter.nodes > self.max_nodes
    }

    fn after<R, F: FnOnce(&mut Self) -> R>(&mut self, cell: usize, then: F) -> R {
        self.counter.count();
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
        let board = &*self.board;
        let own = self.board.mover;
        let other = 1 - self.board.mover;
        match board.count(other, threat::FIVE) {
            _ if board.is_full() => return None,
            _ if board.count(own, threat::FIVE) > 0 => {
                return Some(board.find_threat(own, threat::FIVE));
            }
            _ if board.room() < 3 => return None,
            0 if board.count(own, threat::OPEN_FOUR) > 0 => {
                return Some(board.find_threat(own, threat::OPEN_FOUR));
            }
            0 => {}
            1 => {
                let block = board.find_threat(other, threat::FIVE);
                return (!board.is_foul(block)
                    && self.after(block, |search| search.holds(depth, last)))
                .then_some(block);
            }
            _ => return None,
        }
        // VCF and VCT keep their entries apart from each other's and from alpha-beta's.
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
        board.each_threat(
            own,
            if board.is_threatened() {
                threat::FOUR
            } else {
                self.weakest
            },
            |cell| {
                let is_bare = matches!(board.threats[own][cell], threat::THREE | threat::FOUR);
                attacks.extend(
                    ((!is_bare || last == 0 || in_line(cell, last)) && !board.is_foul(cell))
                        .then_some(cell),
                );
            },
        );
        let cut_off_before = std::mem::take(&mut self.cut_off);
        let won = self
            .ranked(attacks)
            .into_iter()
            .find(|&cell| self.after(cell, |search| search.holds(depth - 1, cell)));
        if won.is_some() || !self.is_spent() {
            let (best, bound) = won.map_or((0, Bound::Upper), |cell| (cell as u32, Bound::Lower));
            self.table.store(
                hash,
                Entry {
                    best,
                    score: 0,
                    depth: if self.cut_off { depth } else { LONGEST },
                    bound,
                },
            );
        }
        self.cut_off |= cut_off_before;
        won
    }

    /// The defender's answers to a threat, counter-fours included; `None` if the defender is free or wins.
    fn defences(&self) -> Option<Vec<usize>> {
        let board = &*self.board;
        let mut defences = Vec::new();
        let is_bound = board.is_threatened() || board.count(1 - board.mover, threat::FIVE) > 0;
        let plies_to_five = if board.count(1 - board.mover, threat::FIVE) > 0 {
            2
        } else {
            4
        };
        if !is_bound || board.count(board.mover, threat::FIVE) > 0 || board.room() < plies_to_five {
            return None;
        }
        board.each_choice(|cell| defences.push(cell));
        Some(self.ranked(defences))
    }

    /// Whether the attack goes through against every defence.
    fn holds(&mut self, depth: u8, last: usize) -> bool {
        let Some(defences) = self.defences() else {
            return false;
        };
        // A defender's fours can come in any order, which only the table keeps from exploding.
        let hash = crate::mix(self.board.hash, 0);
        if defences.len() > 1 && self.table.probe(hash).is_some() {
            return true;
        }
        let holds_against = |search: &mut Self, cell: usize| {
            !search.is_spent() && search.after(cell, |search| search.attack(depth, last).is_some())
        };
        let holds = defences.iter().all(|&cell| holds_against(self, cell));
        if holds && defences.len() > 1 {
            self.table.store(
                hash,
                Entry {
                    depth: LONGEST,
                    ..Entry::default()
                },
            );
        }
        holds
    }

    /// Plays out a proven win against the likeliest defences. The table makes the searches short.
    fn line(&mut self, first: usize, depth: u8) -> Vec<usize> {
        self.max_nodes = self.counter.nodes + self.max_nodes.min(self.counter.nodes) + 1000;
        if self.board.threats[self.board.mover][first] == threat::FIVE {
            return vec![first];
        }
        let rest = self.after(first, |search| {
            let Some(&defence) = search.defences()?.first() else {
                // Every defence is a foul, and the line ends with one.
                let mut foul = 0;
                search.board.each_candidate(|cell| foul = cell);
                return Some(vec![foul]);
            };
            let rest = search.after(defence, |search| {
                search.attack(depth, 0).map(|next| search.line(next, depth))
            });
            Some([vec![defence], rest.unwrap_or_default()].concat())
        });
        [vec![first], rest.unwrap_or_default()].concat()
    }
}
