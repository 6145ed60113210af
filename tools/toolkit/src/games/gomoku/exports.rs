//! Gomoku's part in the exports.

use super::learned;
use crate::export::{Exported, FeatureCode, SearchCode};
use crate::html::page::Page;
use evalsmith_engine::gomoku::{Gomoku, Rule, hand_ordering};
use evalsmith_engine::{Error, Game, Shape};
use evalsmith_models::Model;

impl Exported for Gomoku {
    fn feature_code(&self, shape: &Shape) -> Result<FeatureCode, Error> {
        let c = [
            include_str!("shapes.h"),
            include_str!("board.h"),
            include_str!("fouls.h"),
            include_str!("choices.h"),
            include_str!("rows.h"),
            if shape.terms.iter().any(|term| term == "lines") {
                include_str!("lines.h")
            } else {
                include_str!("accumulator.h")
            },
            include_str!("game.h"),
        ];
        let mut bot = vec![include_str!("../selective.cpp"), include_str!("search.cpp")];
        bot.extend(self.has_swap().then_some(include_str!("swap.cpp")));
        let search = SearchCode::new(include_str!("key.h"), &bot);
        let features = FeatureCode::new(c.join("\n"), include_str!("gomoku.js"))
            .for_search(search)
            .default_ordering(hand_ordering())
            .define("EXACTLY_FIVE", self.rule() == Rule::Standard)
            .define("RENJU", self.rule() == Rule::Renju)
            .define("MOST_STONES", self.max_ply() as i64);
        Ok(features.switches(
            shape,
            &["points", "stones", "threats", "regions", "white", "lines"],
        ))
    }

    fn learned(&self, model: &Model, _: &[f32], page: &mut Page) -> Result<(), Error> {
        learned::add(&Gomoku::new(15, self.rule())?, model, page)
    }
}
