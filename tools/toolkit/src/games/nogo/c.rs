//! The part of NoGo in the exports.

use crate::export::{CFeatures, Exported};
use evalsmith_engine::nogo::NoGo;
use evalsmith_engine::{Error, Shape};

impl Exported for NoGo {
    fn c_features(&self, shape: &Shape) -> Result<CFeatures, Error> {
        Ok(CFeatures::new(include_str!("nogo.h")).switches(shape, &["crosses", "blocks", "counts"]))
    }
}
