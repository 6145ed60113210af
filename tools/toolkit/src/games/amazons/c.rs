//! The part of Amazons in the exports.

use super::learned;
use crate::export::{CFeatures, Exported};
use crate::html::page::Page;
use evalsmith_engine::amazons::Amazons;
use evalsmith_engine::{Error, Shape};
use evalsmith_models::Model;

impl Exported for Amazons {
    fn c_features(&self, shape: &Shape) -> Result<CFeatures, Error> {
        Ok(CFeatures::new(include_str!("amazons.h"))
            .switches(shape, &["mover", "queen", "king", "queen-closeness", "king-closeness", "mobility"])
            .switches(shape, &["ties", "confinement", "distances", "leads", "amazons", "squares"])
            .value_bits(10))
    }

    fn learned(&self, model: &Model, _: &[f32], page: &mut Page) -> Result<(), Error> {
        learned::add(self, model, page)
    }
}
