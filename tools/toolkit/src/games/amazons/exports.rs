//! The part of Amazons in the exports.

use super::learned;
use crate::export::{Exported, FeatureCode};
use crate::html::page::Page;
use evalsmith_engine::amazons::Amazons;
use evalsmith_engine::{Error, Shape};
use evalsmith_models::Model;

impl Exported for Amazons {
    fn feature_code(&self, shape: &Shape) -> Result<FeatureCode, Error> {
        Ok(
            FeatureCode::new(include_str!("amazons.h"), include_str!("amazons.js"))
                .switches(
                    shape,
                    &[
                        "mover",
                        "queen",
                        "king",
                        "queen-closeness",
                        "king-closeness",
                        "mobility",
                    ],
                )
                .switches(
                    shape,
                    &[
                        "ties",
                        "confinement",
                        "distances",
                        "leads",
                        "amazons",
                        "squares",
                    ],
                )
                .value_bits(10),
        )
    }

    fn learned(&self, model: &Model, _: &[f32], page: &mut Page) -> Result<(), Error> {
        learned::add(self, model, page)
    }
}
