//! `AnyGame`'s part in the exports. A game of the list that lacks its own fails to compile here.

use super::AnyGame;
use crate::export::{Array, CFeatures, Exported};
use crate::html::page::Page;
use evalsmith_engine::{Error, Shape};
use evalsmith_models::Model;

impl Exported for AnyGame {
    fn c_features(&self, shape: &Shape) -> Result<CFeatures, Error> {
        dispatch!(self, game => game.c_features(shape))
    }

    fn npz_features(&self, shape: &Shape) -> Result<Vec<Array>, Error> {
        dispatch!(self, game => game.npz_features(shape))
    }

    fn learned(&self, model: &Model, occurrences: &[f32], page: &mut Page) -> Result<(), Error> {
        dispatch!(self, game => game.learned(model, occurrences, page))
    }
}
