//! A dataset's positions as a fit would label them, for other programs.

use super::recipe::Recipe;
use crate::dataset::file::read;
use crate::dataset::labels::labelled_positions;
use evalsmith_data::{Input, Record};
use evalsmith_engine::{Error, Game};
use std::path::Path;

/// Takes a position, its label, and whether it is for validation.
type PositionSink<'a, P> = &'a mut dyn FnMut(&P, f32, bool) -> Result<(), Error>;

/// Streams a dataset's positions, with the labels that a fit by `recipe` would give them.
pub fn dataset_positions<G: Game>(
    game: &G,
    path: &Path,
    recipe: &Recipe,
    sink: PositionSink<G::Position>,
) -> Result<(), Error> {
    let mut take = |record: Record<G>, stored: Option<(f32, bool)>| {
        let positions: Vec<_> = labelled_positions(game, &record, recipe.td_lambda()).collect();
        positions
            .iter()
            .rev()
            .try_for_each(|(position, label)| sink(position, label.score, stored.is_some_and(|stored| stored.1)))
    };
    read(game, &Input::new(path), &mut take).map(drop)
}
