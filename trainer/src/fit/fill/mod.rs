//! What is added to the inputs: built-in games where they are thin or narrow, or the starting model's own scores.

mod census;
pub(super) mod opening;
mod reading;
mod rehearsal;

pub use census::Shortage;
pub(super) use reading::{Reading, read};

use super::recipe::Recipe;

/// How much a run may add.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fill {
    Nothing,
    /// For a run that goes on from the checkpoint of a release that added no more than that.
    Opening,
    AnyPly,
}

impl Fill {
    pub(super) fn of(recipe: &Recipe) -> Fill {
        if recipe.fit.built_in {
            Fill::AnyPly
        } else {
            Fill::Nothing
        }
    }
}
