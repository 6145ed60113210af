//! The models, recipes and plans inside the program.

mod names;

pub use names::{Named, SHIPPED_PREFIX};

use evalsmith_engine::{Game, Variant};

// `MODELS`, `RECIPES` and `PLANS`, by name in the order of the alphabet, with the hand-set models last.
include!(concat!(env!("OUT_DIR"), "/shipped.rs"));

/// The names that [`Model::shipped`](crate::Model::shipped) knows.
pub fn shipped_models() -> Vec<&'static str> {
    MODELS.iter().map(|model| model.0).collect()
}

/// The name of a game's strongest shipped model: the one that is called as its variant or its rule, or else its first.
pub fn default_model<G: Game>(game: &G) -> Option<&'static str> {
    let names = shipped_models();
    let variant = Variant::of(game);
    let called = |wanted: String| names.iter().find(|&&name| name == wanted);
    let of_rule = || called(Variant::new(&variant.name, None, variant.rule.as_deref()).to_string());
    let first = || {
        names
            .iter()
            .find(|name| name.split('-').next() == Some(game.name()))
    };
    called(game.variant())
        .or_else(of_rule)
        .or_else(first)
        .copied()
}

pub(crate) fn model_file(name: &str) -> Option<&'static [u8]> {
    MODELS
        .iter()
        .find(|model| model.0 == name)
        .map(|model| model.1)
}

/// The name and text of each shipped recipe. The first line of a text is a comment that sums it up.
pub fn shipped_recipes() -> &'static [(&'static str, &'static str)] {
    RECIPES
}

/// The name and text of each shipped plan, likewise. Each is called as the model that it makes.
pub fn shipped_plans() -> &'static [(&'static str, &'static str)] {
    PLANS
}
