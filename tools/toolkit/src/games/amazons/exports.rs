//! The part of Amazons in the exports.

use super::learned;
use crate::export::{Exported, FeatureCode, SearchCode};
use crate::html::page::Page;
use evalsmith_engine::amazons::Amazons;
use evalsmith_engine::{Error, Shape};
use evalsmith_models::Model;

impl Exported for Amazons {
    fn feature_code(&self, shape: &Shape) -> Result<FeatureCode, Error> {
        let c = [
            include_str!("rows.h"),
            "#if defined(__GNUC__) && (EVALSMITH_SIZE == 8 || defined(__SIZEOF_INT128__))",
            include_str!("board.h"),
            include_str!("race.h"),
            include_str!("roles.h"),
            include_str!("terms.h"),
            include_str!("game.h"),
            include_str!("policy.h"),
            "#else",
            include_str!("plain.h"),
            "#endif\n",
        ];
        let bot = [include_str!("alpha_beta.cpp"), include_str!("search.cpp")];
        let search = SearchCode::new(include_str!("key.h"), &bot);
        Ok(FeatureCode::new(c.join("\n"), include_str!("amazons.js"))
            .for_search(search)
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
                    "roles",
                    "blocks",
                ],
            )
            .value_bits(10))
    }

    fn learned(&self, model: &Model, _: &[f32], page: &mut Page) -> Result<(), Error> {
        learned::add(self, model, page)
    }
}
