//! The models, books, recipes and plans inside the program.

mod names;

pub use names::{Named, SHIPPED_PREFIX};

use evalsmith_engine::{Game, Variant};

// `MODELS`, `BOOKS`, `RECIPES` and `PLANS`, by name in the order of the alphabet, with the hand-set models last.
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

/// The names of the shipped books.
pub fn shipped_books() -> Vec<&'static str> {
    BOOKS.iter().map(|book| book.0).collect()
}

/// The name of the shipped book for this very size and rule.
pub fn default_book<G: Game>(game: &G) -> Option<&'static str> {
    let wanted = format!("{}-book", game.variant());
    shipped_books().into_iter().find(|&name| name == wanted)
}

pub(crate) fn model_file(name: &str) -> Option<&'static [u8]> {
    file(MODELS, name)
}

pub(crate) fn book_file(name: &str) -> Option<&'static [u8]> {
    file(BOOKS, name)
}

fn file(files: &[(&str, &'static [u8])], name: &str) -> Option<&'static [u8]> {
    files.iter().find(|file| file.0 == name).map(|file| file.1)
}

/// The name and text of each shipped recipe. The first line of a text is a comment that sums it up.
pub fn shipped_recipes() -> &'static [(&'static str, &'static str)] {
    RECIPES
}

/// The name and text of each shipped plan, likewise. Each is called as the model or book that it makes.
pub fn shipped_plans() -> &'static [(&'static str, &'static str)] {
    PLANS
}
