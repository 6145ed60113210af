//! What the two generic searches have in common: their scores, parameters and clock.

use super::limits::Limits;
use super::options::SearchOptions;
use super::parameters::{Parameter, ParameterValues};
use super::progress::is_near_the_end;
use super::time::{NodeCounter, TimeManager};
use crate::{Error, Evaluator, Game};

/// A game and its evaluator, with scores as whole numbers that fit the transposition table.
#[derive(Clone)]
pub(super) struct Scoring<G: Game> {
    pub(super) game: G,
    pub(super) evaluator: G::Evaluator,
    /// One point of the game's score: a power of two.
    pub(super) point: f32,
    /// The best score there is. Only a finished game has it, or its negative.
    pub(super) won: i32,
}

impl<G: Game> Scoring<G> {
    pub(super) fn new(game: &G, evaluator: &G::Evaluator) -> Scoring<G> {
        let best = game.max_score().max(1) as f32;
        let mut point = 128.0;
        while best * point > f32::from(i16::MAX) {
            point /= 2.0;
        }
        Scoring {
            game: game.clone(),
            evaluator: evaluator.clone(),
            point,
            won: (best * point) as i32,
        }
    }

    /// The static value, or the result.
    #[inline]
    pub(super) fn evaluate(&self, position: &G::Position) -> i32 {
        let score = (self.evaluator.evaluate(position) * self.point) as i32;
        if score.abs() < self.won {
            return score;
        }
        let limit = if self.game.result(position).is_some() {
            self.won
        } else {
            self.won - 1
        };
        score.clamp(-limit, limit)
    }

    #[inline]
    pub(super) fn play(&self, position: &G::Position, played: G::Move) -> G::Position {
        self.game
            .play(position, played)
            .expect("`play` takes each of `search_moves`")
    }

    /// The most plies that the game can last from a position in which it goes on.
    #[inline]
    pub(super) fn plies_left(&self, position: &G::Position) -> u32 {
        self.game.plies_left(position).max(1) as u32
    }

    /// Whether the search is to find the result of perfect play.
    pub(super) fn is_solved(&self, position: &G::Position, limits: &Limits) -> bool {
        limits.is_solving() || is_near_the_end(&self.game, position, limits)
    }

    /// Starts the clock.
    pub(super) fn counter(&self, position: &G::Position, limits: &Limits) -> NodeCounter {
        // Half of the plies are the other side's, and a game's last ones take no time.
        NodeCounter::new(TimeManager::new(
            limits,
            (self.plies_left(position) / 3).clamp(2, 30),
        ))
    }

    /// The values of a search's parameters. One that the game does not list keeps its default.
    pub(super) fn settings(
        &self,
        wanted: &[Parameter],
        options: &SearchOptions,
    ) -> Result<ParameterValues, Error> {
        let tuned = self.evaluator.search_parameters();
        Ok(ParameterValues::new(&self.game, tuned, options)?.or_defaults(wanted))
    }
}
