//! The models and recipes inside the program.

use crate::{Model, Provenance};
use evalsmith_engine::{Game, Weights, amazons, gomoku, reversi};
use std::borrow::Cow;

/// Each game's strongest comes first.
static FITTED: &[(&str, &[u8])] = &[
    ("reversi-net", include_bytes!(env!("EVALSMITH_REVERSI_NET_PATH"))),
    ("reversi-tables", include_bytes!(env!("EVALSMITH_REVERSI_TABLES_PATH"))),
    ("gomoku", include_bytes!(env!("EVALSMITH_GOMOKU_PATH"))),
    ("amazons", include_bytes!(env!("EVALSMITH_AMAZONS_PATH"))),
    ("amazons-10", include_bytes!(env!("EVALSMITH_AMAZONS_10_PATH"))),
];

/// The name of each hand-set model, the game that it is for, and its weights.
type Hand = (&'static str, &'static str, fn() -> Weights);
const HAND_SET: [Hand; 3] = [
    ("reversi-hand", "reversi", reversi::hand_weights),
    ("gomoku-hand", "gomoku", gomoku::hand_weights),
    ("amazons-hand", "amazons-any", amazons::hand_weights),
];

/// The names that [`Model::open`] knows.
pub fn shipped_models() -> Vec<&'static str> {
    FITTED.iter().map(|model| model.0).chain(HAND_SET.map(|model| model.0)).collect()
}

/// The name of a game's strongest shipped model.
pub fn default_model<G: Game>(game: &G) -> Option<&'static str> {
    let names = shipped_models();
    let of_variant = names.iter().find(|&&name| name == game.variant());
    of_variant.or_else(|| names.iter().find(|name| name.split('-').next() == Some(game.name()))).copied()
}

pub(crate) fn model_file(name: &str) -> Option<Cow<'static, [u8]>> {
    if let Some((_, game, weights)) = HAND_SET.iter().find(|model| model.0 == name) {
        let provenance = Provenance::new(game.to_string());
        return Model::encode(&provenance, &weights()).ok().map(Cow::Owned);
    }
    FITTED.iter().find(|model| model.0 == name).map(|model| Cow::Borrowed(model.1))
}

/// The name and text of each shipped recipe. The first line of a text is a comment that sums it up.
pub fn shipped_recipes() -> &'static [(&'static str, &'static str)] {
    &[
        ("reversi-tables", include_str!("../../recipes/reversi-tables.toml")),
        ("reversi-net", include_str!("../../recipes/reversi-net.toml")),
        ("buro", include_str!("../../recipes/buro.toml")),
        ("edax", include_str!("../../recipes/edax.toml")),
        ("gomoku-tables", include_str!("../../recipes/gomoku-tables.toml")),
        ("gomoku-net", include_str!("../../recipes/gomoku-net.toml")),
        ("amazons-tables", include_str!("../../recipes/amazons-tables.toml")),
        ("amazons-net", include_str!("../../recipes/amazons-net.toml")),
    ]
}
