//! Principal variation search. No move is ever left out, and only a finished game has the best score, so that score
//! is a proof at any depth. A node that is searched to the end of the game neither reduces nor prunes.

use super::ordering::{Choice, History, MOST_HISTORY, pick};
use crate::Game;
use crate::platform::arithmetic::log;
use crate::search::generic::Scoring;
use crate::search::time::NodeCounter;
use crate::search::transposition::{Bound, Entry, TranspositionTable};

/// The depth of an entry whose result is proven.
const PROVEN: u8 = u8::MAX;
pub(super) const MAX_DEPTH: u32 = PROVEN as u32 - 1;
/// Futility pruning applies up to this depth.
const FUTILITY_DEPTH: u32 = 3;

/// The parameters, in the search's own units.
pub(super) struct Settings {
    /// In plies, by depth and by the move's place in the order.
    reductions: Vec<[u8; 64]>,
    futility: i32,
}

impl Settings {
    pub(super) fn new(reduction: f32, futility: i32) -> Settings {
        let plies = |depth: usize, place: usize| {
            (reduction * log(depth.max(1) as f32) * log(place as f32 + 1.0)) as u8
        };
        Settings {
            reductions: (0..64)
                .map(|depth| std::array::from_fn(|place| plies(depth, place)))
                .collect(),
            futility,
        }
    }
}

/// A position with the depth and window of its search.
pub(super) struct Node<'a, G: Game> {
    pub(super) position: &'a G::Position,
    pub(super) depth: u32,
    /// From the root.
    pub(super) ply: usize,
    pub(super) alpha: i32,
    pub(super) beta: i32,
}

/// A node's score, and its best move if that beat `alpha`.
pub(super) struct Best<M> {
    pub(super) score: i32,
    pub(super) played: Option<M>,
}

pub(super) struct Search<'a, G: Game> {
    pub(super) scoring: &'a Scoring<G>,
    settings: &'a Settings,
    pub(super) table: &'a mut TranspositionTable,
    history: &'a mut History<G::Move>,
    pub(super) counter: NodeCounter,
    /// The moves that the root leaves out.
    pub(super) excluded: Vec<G::Move>,
    /// The moves of all open nodes.
    choices: Vec<Choice<G::Move>>,
    listed: Vec<G::Move>,
}

impl<'a, G: Game> Search<'a, G> {
    pub(super) fn new(
        scoring: &'a Scoring<G>,
        settings: &'a Settings,
        table: &'a mut TranspositionTable,
        history: &'a mut History<G::Move>,
        counter: NodeCounter,
    ) -> Search<'a, G> {
        Search {
            scoring,
            settings,
            table,
            history,
            counter,
            excluded: Vec::new(),
            choices: Vec::new(),
            listed: Vec::new(),
        }
    }

    #[inline]
    pub(super) fn evaluate(&mut self, position: &G::Position) -> i32 {
        self.counter.count();
        self.scoring.evaluate(position)
    }

    /// The score if it is inside the window, and otherwise a bound beyond it. `value` is the static one, if known.
    fn search(&mut self, mut node: Node<G>, value: Option<i32>) -> i32 {
        let scoring = self.scoring;
        let position = node.position;
        if node.depth == 0 {
            return value.unwrap_or_else(|| self.evaluate(position));
        }
        self.counter.count();
        if let Some(result) = scoring.game.result(position) {
            return (result as f32 * scoring.point) as i32;
        }
        let left = scoring.plies_left(position);
        node.depth = node.depth.min(left);
        let Node {
            depth, alpha, beta, ..
        } = node;
        let hash = scoring.game.hash(position);
        let known = self.table.probe(hash);
        let settles = |entry: &Entry| {
            u32::from(entry.depth) >= depth && entry.bound.settles(entry.score.into(), alpha, beta)
        };
        if let Some(entry) = known.filter(settles) {
            return entry.score.into();
        }
        if depth < left {
            if let Some(score) = self.futility(&node, value) {
                return score;
            }
        }
        let hash_move = known.and_then(|entry| scoring.game.move_from_code(entry.best));
        let Best { score, played } = self.try_moves(node, hash_move);
        if !self.counter.stopped {
            let best = played
                .or(hash_move)
                .map_or(u32::MAX, |best| scoring.game.move_code(best));
            let entry = Entry {
                best,
                score: score as i16,
                depth: depth as u8,
                bound: Bound::of(score, alpha, beta),
            };
            let is_proven = score.abs() == scoring.won;
            self.table.store(
                hash,
                if is_proven {
                    Entry {
                        depth: PROVEN,
                        bound: Bound::Exact,
                        ..entry
                    }
                } else {
                    entry
                },
            );
        }
        score
    }

    /// The static value, if it is so far outside a null window that a shallow search would hardly bring it back.
    #[inline]
    fn futility(&mut self, node: &Node<G>, value: Option<i32>) -> Option<i32> {
        let margin = self.settings.futility * node.depth as i32;
        let seeks_proof = node.alpha <= -self.scoring.won || node.beta >= self.scoring.won;
        if margin == 0 || node.depth > FUTILITY_DEPTH || node.beta - node.alpha > 1 || seeks_proof {
            return None;
        }
        let value = value.unwrap_or_else(|| self.evaluate(node.position));
        (value - margin >= node.beta || value + margin <= node.alpha).then_some(value)
    }

    /// Lists the node's moves, with the hash move first if it is one of them, and says whether it is.
    fn list(&mut self, node: &Node<G>, hash_move: Option<G::Move>) -> bool {
        let first = self.choices.len();
        self.listed.clear();
        self.scoring
            .game
            .search_moves(node.position, &mut self.listed);
        if node.ply == 0 {
            let excluded = &self.excluded;
            self.listed.retain(|played| !excluded.contains(played));
        }
        self.choices
            .extend(self.listed.iter().map(|&played| Choice {
                played,
                rank: 0,
                value: None,
            }));
        let place = self
            .listed
            .iter()
            .position(|&played| Some(played) == hash_move);
        self.choices.swap(first, first + place.unwrap_or(0));
        place.is_some()
    }

    /// Ranks the choices from `first` on. Above the last ply, the static value of each repays its cost.
    fn rank(&mut self, node: &Node<G>, first: usize) {
        let scoring = self.scoring;
        let color = scoring.game.to_move(node.position);
        for index in first..self.choices.len() {
            let played = self.choices[index].played;
            let history = self.history.score(color, scoring.game.move_code(played))
                + self.history.killer_bonus(node.ply, played);
            let value =
                (node.depth > 1).then(|| -self.evaluate(&scoring.play(node.position, played)));
            // A full history counts as a sixty-fourth of the best score.
            let rank = match value {
                Some(value) if value == scoring.won => i32::MAX,
                Some(value) => value * (64 * MOST_HISTORY / scoring.won) + history,
                None => history,
            };
            self.choices[index] = Choice {
                played,
                rank,
                value,
            };
        }
    }

    pub(super) fn try_moves(
        &mut self,
        mut node: Node<G>,
        hash_move: Option<G::Move>,
    ) -> Best<G::Move> {
        let first = self.choices.len();
        // The hash move usually settles the node, and then the others need no ranking.
        let unranked = usize::from(self.list(&node, hash_move));
        let mut best = Best {
            score: -self.scoring.won,
            played: None,
        };
        for place in 0..self.choices.len() - first {
            if place == unranked {
                self.rank(&node, first + place);
            }
            let choice = if place < unranked {
                self.choices[first]
            } else {
                pick(&mut self.choices[first + place..])
            };
            let score = self.try_move(&node, choice, place);
            if self.counter.stopped {
                break;
            }
            best.score = best.score.max(score);
            if score > node.alpha {
                node.alpha = score;
                best.played = Some(choice.played);
            }
            if score >= node.beta {
                self.learn(&node, first, first + place);
                break;
            }
        }
        self.choices.truncate(first);
        best
    }

    /// Searches one move. Unless it is the first, a null window tries to show that it is no better, and a late move
    /// is searched less deep until it turns out to be (late move reductions).
    #[inline]
    fn try_move(&mut self, node: &Node<G>, choice: Choice<G::Move>, place: usize) -> i32 {
        let scoring = self.scoring;
        let Node {
            alpha, beta, ply, ..
        } = *node;
        let depth = node.depth - u32::from(Some(choice.played) != scoring.game.pass());
        let is_solving = node.depth == scoring.plies_left(node.position);
        let reduction = if is_solving {
            0
        } else {
            self.settings.reductions[node.depth.min(63) as usize][place.min(63)]
        };
        let reduced = depth.saturating_sub(reduction.into());
        if let Some(value) = choice.value.filter(|&value| reduced == 0 && value <= alpha) {
            return value;
        }
        let position = &scoring.play(node.position, choice.played);
        let value = choice.value.map(|value| -value);
        let mut search = |depth: u32, ceiling: i32| {
            -self.search(
                Node {
                    position,
                    depth,
                    ply: ply + 1,
                    alpha: -ceiling,
                    beta: -alpha,
                },
                value,
            )
        };
        if place == 0 || depth == 0 {
            return search(depth, beta);
        }
        let mut score = search(reduced, alpha + 1);
        if score > alpha && reduced < depth {
            score = search(depth, alpha + 1);
        }
        if alpha < score && score < beta {
            search(depth, beta)
        } else {
            score
        }
    }

    /// Credits the choice that has just refuted a node, and blames those before it.
    fn learn(&mut self, node: &Node<G>, first: usize, refutation: usize) {
        let game = &self.scoring.game;
        let color = game.to_move(node.position);
        let bonus = (64 * node.depth as i32 * node.depth as i32).min(MOST_HISTORY / 4);
        for index in first..=refutation {
            let code = game.move_code(self.choices[index].played);
            self.history.credit(
                color,
                code,
                if index == refutation {
                    bonus
                } else {
                    -bonus / 2
                },
            );
        }
        self.history
            .add_killer(node.ply, self.choices[refutation].played);
    }
}
