//! What the exports and the training report ask of a game.

use super::arrays::Array;
use super::source::features::FeatureCode;
use crate::html::page::Page;
use crate::learned;
use evalsmith_engine::{Error, Features, Game, Shape};
use evalsmith_models::Model;

/// A game's part in the exports. Only its source code has no default.
pub trait Exported: Game {
    /// The code that finds the features of this shape, and its constants.
    fn feature_code(&self, shape: &Shape) -> Result<FeatureCode, Error>;

    /// The game as an expression in the engine's folded source, if it is part of that.
    fn rust_expression(&self) -> Option<String> {
        None
    }

    /// The arrays of an `.npz` that say what the rows are.
    fn npz_features(&self, shape: &Shape) -> Result<Vec<Array>, Error> {
        let features = self.features(shape)?;
        let names: Vec<String> = (0..features.rows())
            .map(|row| features.describe(row))
            .collect();
        Ok(vec![Array::texts("row_names", &[names.len()], &names)])
    }

    /// Adds what a model has learned to its training report. `occurrences` says how often each row was seen.
    fn learned(&self, model: &Model, occurrences: &[f32], page: &mut Page) -> Result<(), Error> {
        learned::best_and_worst_rows(self, model, occurrences, page)
    }
}
