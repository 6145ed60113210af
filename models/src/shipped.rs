//! The models and recipes inside the program.

use crate::{Model, Provenance};
use evalsmith_engine::reversi;
use std::borrow::Cow;

/// Each game's strongest comes first.
static FITTED: [(&str, &[u8]); 1] = [("reversi-tables", include_bytes!(env!("EVALSMITH_REVERSI_TABLES_PATH")))];
const REVERSI_HAND: &str = "reversi-hand";

/// The names that [`Model::open`] knows.
pub fn shipped_models() -> Vec<&'static str> {
    FITTED.iter().map(|model| model.0).chain([REVERSI_HAND]).collect()
}

/// The name of a game's strongest shipped model.
pub fn default_model(game: &str) -> Option<&'static str> {
    shipped_models().into_iter().find(|name| name.split('-').next() == Some(game))
}

pub(crate) fn model_file(name: &str) -> Option<Cow<'static, [u8]>> {
    if name == REVERSI_HAND {
        let provenance = Provenance { game: "reversi".to_string(), ..Provenance::default() };
        return Model::encode(&provenance, &reversi::hand_weights()).ok().map(Cow::Owned);
    }
    FITTED.iter().find(|model| model.0 == name).map(|model| Cow::Borrowed(model.1))
}

/// The name and text of each shipped recipe. The first line of a text is a comment that sums it up.
pub fn shipped_recipes() -> &'static [(&'static str, &'static str)] {
    &[
        ("reversi-tables", include_str!("../recipes/reversi-tables.toml")),
        ("reversi-net", include_str!("../recipes/reversi-net.toml")),
        ("buro", include_str!("../recipes/buro.toml")),
        ("edax", include_str!("../recipes/edax.toml")),
    ]
}
