//! `AnyGame`'s part in the exports. A game of the list that lacks its own fails to compile here.

use super::AnyGame;
use crate::export::{Array, Exported, FeatureCode};
use crate::html::page::Page;
use evalsmith_engine::{Error, Shape};
use evalsmith_models::Model;

impl Exported for AnyGame {
    fn feature_code(&self, shape: &Shape) -> Result<FeatureCode, Error> {
        dispatch!(self, game => game.feature_code(shape))
    }

    fn rust_expression(&self) -> Option<String> {
        Some(self.expression())
    }

    fn npz_features(&self, shape: &Shape) -> Result<Vec<Array>, Error> {
        dispatch!(self, game => game.npz_features(shape))
    }

    fn learned(&self, model: &Model, occurrences: &[f32], page: &mut Page) -> Result<(), Error> {
        dispatch!(self, game => game.learned(model, occurrences, page))
    }
}
