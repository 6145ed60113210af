//! Recipes: what to fit and how, in TOML. The keys are described in docs/recipes.md.

mod document;
mod keys;
mod settings;
mod syntax;
#[cfg(test)]
mod tests;
mod unapplied;

pub use document::Recipe;

pub use settings::Kind;
pub(crate) use settings::{Fit, PruningSettings, Schedule};
pub(crate) use unapplied::Circumstances;
