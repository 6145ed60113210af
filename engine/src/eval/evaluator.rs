//! The evaluator that every game gets from its features.

use super::network::Moment;
use super::scorer::Scorer;
use crate::{Error, Evaluator, Extracted, Features, Game, Scale, Weights};
use std::cell::Cell;
use std::sync::Arc;

thread_local! {
    /// Keeps its capacity from call to call, so that an evaluation allocates nothing.
    static EXTRACTED: Cell<Extracted> = Cell::new(Extracted::default());
    static MOVE_ROWS: Cell<Vec<[u32; 3]>> = const { Cell::new(Vec::new()) };
}

/// Evaluates any game's [`Features`] with tables or a net. Clones share their weights.
///
/// A game names it as its [`Game::Evaluator`], and returns `ModelEvaluator::new(self, weights)` from
/// [`Game::evaluator`].
///
/// ```
/// use evalsmith_engine::{Evaluator, Game, ModelEvaluator, reversi::{self, Reversi}};
///
/// let evaluator = ModelEvaluator::new(&Reversi, &reversi::hand_weights())?;
/// assert_eq!(evaluator.evaluate(&Reversi.parse_position("d3c3b3d2e1d6d7e3f4")?), -64.0);
/// # Ok::<(), evalsmith_engine::Error>(())
/// ```
#[derive(Clone)]
pub struct ModelEvaluator<G: Game>(Arc<Unpacked<G>>);

struct Unpacked<G: Game> {
    game: G,
    features: G::Features,
    scorer: Scorer,
    /// The largest estimate, in [`Weights::SCORE_STEPS`].
    limit: i32,
    parameters: Vec<(String, f64)>,
}

impl<G: Game> ModelEvaluator<G> {
    /// Checks the weights against the game's features, and lays them out for play.
    pub fn new(game: &G, weights: &Weights) -> Result<ModelEvaluator<G>, Error> {
        let features = game.features(&weights.shape)?;
        let scorer = Scorer::new(weights, features.rows(), features.move_rows())?;
        // An estimate stays below the best result: by a whole point on the scale of odds.
        let gap = if game.scale() == Scale::Odds {
            Weights::SCORE_STEPS
        } else {
            1
        };
        let limit = (game.max_score() * Weights::SCORE_STEPS - gap).max(0);
        let parameters = weights.parameters.clone();
        Ok(ModelEvaluator(Arc::new(Unpacked {
            game: game.clone(),
            features,
            scorer,
            limit,
            parameters,
        })))
    }

    /// The score of a game that is not over. It spares a search that knows so the call of [`Game::result`].
    pub fn estimate(&self, position: &G::Position) -> f32 {
        let Unpacked {
            ref features,
            ref scorer,
            limit,
            ..
        } = *self.0;
        let mut extracted = EXTRACTED.take();
        features.extract(std::slice::from_ref(position), &mut extracted);
        let score = scorer.score(self.moment(position), &extracted);
        EXTRACTED.set(extracted);
        score.clamp(-limit, limit) as f32 / Weights::SCORE_STEPS as f32
    }

    /// Appends the logits of the moves with these rows.
    fn logits(&self, position: &G::Position, rows: &[[u32; 3]], out: &mut Vec<i32>) {
        let Unpacked {
            ref features,
            ref scorer,
            ..
        } = *self.0;
        let extract = |out: &mut Extracted| features.extract(std::slice::from_ref(position), out);
        let mut extracted = EXTRACTED.take();
        scorer.logits(self.moment(position), &extract, &mut extracted, rows, out);
        EXTRACTED.set(extracted);
    }

    fn moment(&self, position: &G::Position) -> Moment {
        let ply = self.0.game.ply(position);
        Moment {
            stage: self.0.features.stage(ply),
            ply,
        }
    }
}

impl<G: Game> Evaluator<G> for ModelEvaluator<G> {
    fn evaluate(&self, position: &G::Position) -> f32 {
        self.0
            .game
            .result(position)
            .map_or_else(|| self.estimate(position), |result| result as f32)
    }

    fn search_parameters(&self) -> &[(String, f64)] {
        &self.0.parameters
    }

    fn policy(&self, position: &G::Position) -> Vec<(G::Move, f32)> {
        if !self.0.scorer.has_policy() {
            return Vec::new();
        }
        let (moves, rows): (Vec<G::Move>, Vec<[u32; 3]>) =
            self.0.features.choices(position).into_iter().unzip();
        let mut logits = Vec::new();
        self.logits(position, &rows, &mut logits);
        let in_logits = |logit: i32| logit as f32 / Weights::ORDERING_STEPS as f32;
        moves
            .into_iter()
            .zip(logits.into_iter().map(in_logits))
            .collect()
    }

    fn rank_moves(&self, position: &G::Position, moves: &[G::Move], logits: &mut Vec<i32>) {
        if !self.0.scorer.has_policy() {
            return;
        }
        let mut rows = MOVE_ROWS.take();
        rows.clear();
        self.0.features.rows_of_moves(position, moves, &mut rows);
        self.logits(position, &rows, logits);
        MOVE_ROWS.set(rows);
    }
}
