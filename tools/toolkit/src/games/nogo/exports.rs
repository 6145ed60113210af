//! The part of NoGo in the exports.

use crate::export::{Exported, FeatureCode, SearchCode};
use evalsmith_engine::nogo::NoGo;
use evalsmith_engine::{Error, Shape};

impl Exported for NoGo {
    fn feature_code(&self, shape: &Shape) -> Result<FeatureCode, Error> {
        let c = [
            include_str!("rows.h"),
            "#if defined(__GNUC__) && defined(__SIZEOF_INT128__)",
            include_str!("board.h"),
            include_str!("terms.h"),
            include_str!("game.h"),
            include_str!("policy.h"),
            "#else",
            include_str!("plain.h"),
            "#endif\n",
        ];
        let bot = [
            include_str!("../selective.cpp"),
            include_str!("search.cpp"),
            include_str!("../by_policy.cpp"),
        ];
        let search = SearchCode::new(include_str!("key.h"), &bot);
        Ok(FeatureCode::new(c.join("\n"), include_str!("nogo.js"))
            .for_search(search)
            .switches(shape, &["crosses", "blocks", "counts", "groups", "margin"]))
    }
}
