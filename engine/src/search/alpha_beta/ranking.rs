//! Listing a node's moves, each with its rank.

use super::node::{Node, Search};
use super::ordering::{Choice, MOST_HISTORY};
use crate::{Evaluator, Game, Weights};

/// A full history counts as so many logits.
const HISTORY_LOGITS: i32 = 2;
/// What being the countermove adds to a rank.
const COUNTERMOVE: i32 = Weights::ORDERING_STEPS * 5 / 4;
/// Moves that the policy ranks further behind than this are not evaluated.
const EVALUATED_LOGITS: i32 = 4;

impl<'a, G: Game> Search<'a, G> {
    /// Adds the node's moves to `choices`, or only the likely ones, but for those that are
    /// `skipped` or among the choices from `first` on.
    pub(super) fn list(
        &mut self,
        node: &Node<G>,
        only_likely: bool,
        skipped: Option<G::Move>,
        first: usize,
    ) {
        let scoring = self.scoring;
        self.listed.clear();
        if only_likely {
            scoring.game.likely_moves(node.position, &mut self.listed);
        } else {
            scoring.game.search_moves(node.position, &mut self.listed);
        }
        if node.ply == 0 {
            let excluded = &self.excluded;
            self.listed.retain(|played| !excluded.contains(played));
        }
        let searched = self.choices[first..].iter().map(|choice| choice.played);
        for tried in skipped.into_iter().chain(searched) {
            if let Some(place) = self.listed.iter().position(|&played| played == tried) {
                self.listed.swap_remove(place);
            }
        }
        self.logits.clear();
        scoring
            .evaluator
            .rank_moves(node.position, &self.listed, &mut self.logits);
        if self.logits.is_empty() {
            self.rank_by_values(node);
        } else {
            self.has_policy = true;
            self.rank_by_policy(node);
        }
    }

    /// Above the last ply, the static value of each move repays its cost.
    fn rank_by_values(&mut self, node: &Node<G>) {
        let scoring = self.scoring;
        let color = scoring.game.to_move(node.position);
        for index in 0..self.listed.len() {
            let played = self.listed[index];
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
            self.choices.push(Choice {
                played,
                rank,
                behind: 0,
                value,
            });
        }
    }

    /// A rank is a logit.
    fn rank_by_policy(&mut self, node: &Node<G>) {
        let game = &self.scoring.game;
        let color = game.to_move(node.position);
        let first = self.choices.len();
        let history = &*self.history;
        let countermove = history.countermove(node.last_move);
        let choice = |(&played, &logit): (&G::Move, &i32)| {
            let history = history.score(color, game.move_code(played));
            let rank = logit
                + history * HISTORY_LOGITS * Weights::ORDERING_STEPS / MOST_HISTORY
                + i32::from(Some(played) == countermove) * COUNTERMOVE;
            Choice {
                played,
                rank,
                behind: 0,
                value: None,
            }
        };
        self.choices
            .extend(self.listed.iter().zip(&self.logits).map(choice));
        self.compare_ranks(first);
        if node.depth >= self.settings.evaluated_depth {
            self.add_values(node, first);
            self.compare_ranks(first);
        }
    }

    fn compare_ranks(&mut self, first: usize) {
        let choices = &mut self.choices[first..];
        let top = choices.iter().map(|choice| choice.rank).max().unwrap_or(0);
        for choice in choices {
            choice.behind = top - choice.rank;
        }
    }

    /// Far from the leaves, the static values of the likely moves tell them apart better than the policy alone.
    fn add_values(&mut self, node: &Node<G>, first: usize) {
        let scoring = self.scoring;
        let mut worst = scoring.won;
        for index in first..self.choices.len() {
            let Choice { played, behind, .. } = self.choices[index];
            if behind <= EVALUATED_LOGITS * Weights::ORDERING_STEPS {
                let value = -self.evaluate(&scoring.play(node.position, played));
                self.choices[index].value = Some(value);
                worst = worst.min(value);
            }
        }
        for choice in &mut self.choices[first..] {
            let value = choice.value.unwrap_or(worst) as f32;
            choice.rank = choice.rank / 2 + (value * self.settings.value_weight) as i32;
        }
    }
}
