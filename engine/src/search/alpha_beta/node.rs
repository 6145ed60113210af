//! Principal variation search. Only a finished game has the best score, and no move is left out while all so far lose,
//! so that score is a proof at any depth. A node that is searched to the end of the game neither reduces nor prunes.

use super::ordering::{Choice, History, MOST_HISTORY, pick};
use super::settings::{PLY, Settings};
use crate::Game;
use crate::search::cache::EvaluationCache;
use crate::search::generic::Scoring;
use crate::search::time::NodeCounter;
use crate::search::transposition::{Bound, Entry, TranspositionTable};

/// The depth of an entry whose result is proven.
const PROVEN: u8 = u8::MAX;
pub(super) const MAX_DEPTH: u32 = PROVEN as u32 - 1;
/// From this depth, a move that is far better than all others is searched deeper.
const SINGULAR_DEPTH: u32 = 6;
/// Its entry may be so many plies shallower than the node.
const SINGULAR_SLACK: u32 = 3;

/// A position with the depth and window of its search.
pub(super) struct Node<'a, G: Game> {
    pub(super) position: &'a G::Position,
    pub(super) depth: u32,
    /// From the root.
    pub(super) ply: usize,
    /// The code of the move that led here.
    pub(super) last_move: u32,
    pub(super) alpha: i32,
    pub(super) beta: i32,
}

/// What a node does with the best move of an earlier search.
#[derive(Clone, Copy)]
pub(super) enum HashMove<M> {
    Unknown,
    /// It goes first, and so many plies deeper.
    First(M, u32),
    Skipped(M),
}

/// A node's score, and its best move if that beat `alpha`.
pub(super) struct Best<M> {
    pub(super) score: i32,
    pub(super) played: Option<M>,
}

pub(super) struct Search<'a, G: Game> {
    pub(super) scoring: &'a Scoring<G>,
    pub(super) settings: &'a Settings,
    pub(super) table: &'a mut TranspositionTable,
    pub(super) history: &'a mut History<G::Move>,
    values: &'a mut EvaluationCache,
    pub(super) counter: NodeCounter,
    /// The depth of the iteration. Extensions end at that many plies from the root.
    pub(super) root_depth: u32,
    /// The moves that the root leaves out.
    pub(super) excluded: Vec<G::Move>,
    /// The moves of all open nodes.
    pub(super) choices: Vec<Choice<G::Move>>,
    /// The moves of the node that is being listed, and their logits.
    pub(super) listed: Vec<G::Move>,
    pub(super) logits: Vec<i32>,
    /// Whether a policy has ranked the moves. Without one, the order is too poor to leave out the late ones.
    pub(super) has_policy: bool,
}

impl<'a, G: Game> Search<'a, G> {
    pub(super) fn new(
        scoring: &'a Scoring<G>,
        settings: &'a Settings,
        table: &'a mut TranspositionTable,
        history: &'a mut History<G::Move>,
        values: &'a mut EvaluationCache,
        counter: NodeCounter,
    ) -> Search<'a, G> {
        Search {
            scoring,
            settings,
            table,
            history,
            values,
            counter,
            root_depth: 0,
            excluded: Vec::new(),
            choices: Vec::new(),
            listed: Vec::new(),
            logits: Vec::new(),
            has_policy: false,
        }
    }

    #[inline]
    pub(super) fn evaluate(&mut self, position: &G::Position) -> i32 {
        self.counter.count();
        let scoring = self.scoring;
        // Whether the game is over may depend on earlier positions, which the hash does not hold.
        if scoring.game.result(position).is_some() {
            return scoring.evaluate(position);
        }
        self.estimate(position, scoring.game.hash(position))
    }

    /// The static value of a position in which the game goes on.
    #[inline]
    fn estimate(&mut self, position: &G::Position, hash: u64) -> i32 {
        let scoring = self.scoring;
        self.values.get_or(hash, || scoring.evaluate(position))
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
        let is_solving = node.depth == left;
        let hash = scoring.game.hash(position);
        // The entry arrives while the position is evaluated.
        self.table.prefetch(hash);
        let value = (!is_solving && self.may_be_futile(&node))
            .then(|| value.unwrap_or_else(|| self.estimate(position, hash)));
        let known = self.table.probe(hash);
        let Node {
            depth, alpha, beta, ..
        } = node;
        let settles = |entry: &Entry| {
            u32::from(entry.depth) >= depth && entry.bound.settles(entry.score.into(), alpha, beta)
        };
        if let Some(entry) = known.filter(settles) {
            return entry.score.into();
        }
        if let Some(score) = value.and_then(|value| self.futility(&node, value, known)) {
            return score;
        }
        let known_move = known
            .and_then(|entry| scoring.game.move_from_code(entry.best))
            .filter(|&played| scoring.game.play(position, played).is_some());
        let mut hash_move =
            known_move.map_or(HashMove::Unknown, |played| HashMove::First(played, 0));
        match known.zip(known_move) {
            _ if is_solving => {}
            Some((entry, played)) => match self.best_of_the_others(&node, entry, played) {
                Some((others, bar)) if others < bar => hash_move = HashMove::First(played, 1),
                // Two moves refute the node (multi-cut).
                Some((_, bar)) if bar >= beta => return bar,
                _ => {}
            },
            // A node that no earlier iteration has reached is seldom important (internal iterative reduction).
            None => node.depth -= u32::from((2..=depth).contains(&self.settings.unexplored_depth)),
        }
        let depth = node.depth;
        let Best { mut score, played } = self.try_moves(node, hash_move);
        if !is_solving && score.abs() < scoring.won {
            score = tempered(score, alpha, beta, depth);
        }
        if !self.counter.stopped {
            self.store(
                hash,
                played.or(known_move),
                score,
                depth,
                Bound::of(score, alpha, beta),
            );
        }
        score
    }

    pub(super) fn store(
        &mut self,
        hash: u64,
        best: Option<G::Move>,
        score: i32,
        depth: u32,
        bound: Bound,
    ) {
        let is_proven = score.abs() == self.scoring.won;
        let entry = Entry {
            best: best.map_or(u32::MAX, |best| self.scoring.game.move_code(best)),
            score: score as i16,
            depth: if is_proven { PROVEN } else { depth as u8 },
            bound: if is_proven { Bound::Exact } else { bound },
        };
        self.table.store(hash, entry);
    }

    #[inline]
    fn may_be_futile(&self, node: &Node<G>) -> bool {
        let seeks_proof = node.alpha <= -self.scoring.won || node.beta >= self.scoring.won;
        self.settings.futility > 0
            && node.depth <= self.settings.futility_depth
            && node.beta - node.alpha == 1
            && !seeks_proof
    }

    /// The best guess at the score, if it is so far outside the window that a shallow search would hardly bring it back.
    #[inline]
    fn futility(&self, node: &Node<G>, value: i32, known: Option<Entry>) -> Option<i32> {
        let guess = known
            .filter(|entry| entry.bound.settles(entry.score.into(), value, value))
            .map_or(value, |entry| entry.score.into());
        let depth = node.depth as i32;
        let is_above = guess - self.settings.reverse_futility * depth >= node.beta;
        let is_below = guess + self.settings.futility * depth <= node.alpha;
        (is_above || is_below).then_some(guess)
    }

    /// For a singular extension: what a shallow search finds for all moves but the table's, and the bar that they have
    /// to reach. `None` where that search is not worth its cost.
    fn best_of_the_others(
        &mut self,
        node: &Node<G>,
        entry: Entry,
        played: G::Move,
    ) -> Option<(i32, i32)> {
        let bar = i32::from(entry.score) - self.settings.singular * node.depth as i32;
        let is_due = self.settings.singular > 0
            && (SINGULAR_DEPTH..MAX_DEPTH).contains(&node.depth)
            && node.ply < self.root_depth as usize
            && u32::from(entry.depth) + SINGULAR_SLACK >= node.depth
            && entry.bound != Bound::Upper
            && bar - 1 > -self.scoring.won;
        if !is_due {
            return None;
        }
        let shallow = Node {
            depth: (node.depth - 1) / 2,
            alpha: bar - 1,
            beta: bar,
            ..*node
        };
        Some((
            self.try_moves(shallow, HashMove::Skipped(played)).score,
            bar,
        ))
    }

    pub(super) fn try_moves(
        &mut self,
        mut node: Node<G>,
        hash_move: HashMove<G::Move>,
    ) -> Best<G::Move> {
        let won = self.scoring.won;
        let first = self.choices.len();
        let is_solving = node.depth == self.scoring.plies_left(node.position);
        let mut extension = 0;
        let mut skipped = None;
        match hash_move {
            HashMove::Unknown => {}
            HashMove::First(played, plies) => {
                self.choices.push(Choice {
                    played,
                    rank: 0,
                    behind: 0,
                    value: None,
                });
                extension = plies;
            }
            HashMove::Skipped(played) => skipped = Some(played),
        }
        // The hash move usually settles the node, and then the others need not be listed.
        let unlisted = self.choices.len() - first;
        let mut only_likely = !is_solving && node.depth <= self.settings.likely_depth;
        let mut best = Best {
            score: -won,
            played: None,
        };
        for place in 0.. {
            if place == unlisted {
                self.list(&node, only_likely, skipped, first);
                extension = 0;
            }
            if first + place == self.choices.len() && only_likely && best.score == -won {
                only_likely = false;
                self.list(&node, only_likely, skipped, first);
            }
            if first + place == self.choices.len() {
                break;
            }
            let choice = pick(&mut self.choices[first + place..]);
            let may_prune = !is_solving && best.score > -won;
            if may_prune
                && self.has_policy
                && self.settings.is_late(node.depth, place, choice.behind)
            {
                break;
            }
            let shortfall = choice.value.map_or(0, |value| node.alpha - value);
            let reduction = if is_solving {
                0
            } else {
                self.settings
                    .reduction(node.depth, place, choice.behind, shortfall)
                    / PLY
            };
            let depth =
                node.depth + extension - u32::from(Some(choice.played) != self.scoring.game.pass());
            let score = self.try_move(
                &node,
                choice,
                place == 0,
                depth,
                depth.saturating_sub(reduction as u32),
            );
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

    /// Searches one move. Unless it is the first, a null window tries to show that it is no better, and it is searched
    /// to the `reduced` depth until it turns out to be (late move reductions).
    #[inline]
    fn try_move(
        &mut self,
        node: &Node<G>,
        choice: Choice<G::Move>,
        is_first: bool,
        depth: u32,
        reduced: u32,
    ) -> i32 {
        let Node {
            alpha, beta, ply, ..
        } = *node;
        if let Some(value) = choice.value.filter(|&value| reduced == 0 && value <= alpha) {
            return value;
        }
        let position = &self.scoring.play(node.position, choice.played);
        let value = choice.value.map(|value| -value);
        let last_move = self.scoring.game.move_code(choice.played);
        let mut search = |depth: u32, ceiling: i32| {
            let child = Node {
                position,
                depth,
                ply: ply + 1,
                last_move,
                alpha: -ceiling,
                beta: -alpha,
            };
            -self.search(child, value)
        };
        if is_first || depth == 0 {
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
            let credit = if index == refutation {
                bonus
            } else {
                -bonus / 2
            };
            self.history.credit(color, code, credit);
        }
        self.history
            .add_refutation(node.ply, node.last_move, self.choices[refutation].played);
    }
}

/// A score outside the window, moved towards it. Where moves were left out, a shallow search says little about how far
/// outside a node is, and a bound that claims too much misleads later searches.
#[inline]
fn tempered(score: i32, alpha: i32, beta: i32, depth: u32) -> i32 {
    let excess = score - score.clamp(alpha, beta);
    score - excess * 3 / (2 * depth as i32 + 2)
}
