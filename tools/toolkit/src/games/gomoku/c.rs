//! Gomoku's part in the exports.

use super::learned;
use crate::export::{CFeatures, Exported};
use crate::html::page::Page;
use evalsmith_engine::gomoku::{Gomoku, Rule};
use evalsmith_engine::{Error, Shape};
use evalsmith_models::Model;

impl Exported for Gomoku {
    fn c_features(&self, shape: &Shape) -> Result<CFeatures, Error> {
        let features =
            CFeatures::new(include_str!("gomoku.h")).define("EXACTLY_FIVE", u8::from(self.rule() == Rule::Standard));
        Ok(features.switches(shape, &["points", "stones", "threats"]))
    }

    fn learned(&self, model: &Model, _: &[f32], page: &mut Page) -> Result<(), Error> {
        learned::add(&Gomoku::new(15, self.rule())?, model, page)
    }
}
