//! Gomoku's part in the exports.

use super::learned;
use crate::export::{Exported, FeatureCode};
use crate::html::page::Page;
use evalsmith_engine::gomoku::{Gomoku, Rule};
use evalsmith_engine::{Error, Game, Shape};
use evalsmith_models::Model;

impl Exported for Gomoku {
    fn feature_code(&self, shape: &Shape) -> Result<FeatureCode, Error> {
        let features = FeatureCode::new(include_str!("gomoku.h"), include_str!("gomoku.js"))
            .define("EXACTLY_FIVE", self.rule() == Rule::Standard)
            .define("RENJU", self.rule() == Rule::Renju)
            .define("MOST_STONES", self.max_ply() as i64);
        Ok(features.switches(shape, &["points", "stones", "threats", "regions", "white"]))
    }

    fn learned(&self, model: &Model, _: &[f32], page: &mut Page) -> Result<(), Error> {
        learned::add(&Gomoku::new(15, self.rule())?, model, page)
    }
}
