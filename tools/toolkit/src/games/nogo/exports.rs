//! The part of NoGo in the exports.

use crate::export::{Exported, FeatureCode};
use evalsmith_engine::nogo::NoGo;
use evalsmith_engine::{Error, Shape};

impl Exported for NoGo {
    fn feature_code(&self, shape: &Shape) -> Result<FeatureCode, Error> {
        Ok(
            FeatureCode::new(include_str!("nogo.h"), include_str!("nogo.js"))
                .switches(shape, &["crosses", "blocks", "counts"]),
        )
    }
}
