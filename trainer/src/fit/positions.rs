//! Positions as a fit would label them, for other programs.

use super::recipe::Recipe;
use crate::Reporter;
use crate::dataset::file::read;
use crate::dataset::inputs::read_entries;
use crate::dataset::labels::labelled_positions;
use evalsmith_data::{Archived, Input, ReadOptions, Record};
use evalsmith_engine::{Error, Game};
use std::collections::HashSet;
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
        positions.iter().rev().try_for_each(|(position, label)| {
            sink(position, label.score, stored.is_some_and(|stored| stored.1))
        })
    };
    read(game, &Input::new(path), &mut take).map(drop)
}

/// Streams the positions of any inputs likewise. One that a training game has is never for validation, so those of
/// the validation games come last.
pub fn split_positions<G: Archived>(
    game: &G,
    inputs: &[Input],
    recipe: &Recipe,
    report: Reporter,
    sink: PositionSink<G::Position>,
) -> Result<(), Error> {
    let (mut trained, mut held) = (HashSet::new(), Vec::new());
    read_entries(
        game,
        inputs,
        &ReadOptions::default(),
        recipe.fit.validation,
        report,
        &mut |entry| {
            let positions: Vec<_> =
                labelled_positions(game, &entry.record, recipe.td_lambda()).collect();
            for (position, label) in positions.iter().rev() {
                if entry.validation {
                    held.push((Clone::clone(*position), label.score));
                } else {
                    trained.insert(game.key(position));
                    sink(position, label.score, false)?;
                }
            }
            Ok(positions.len() as u64)
        },
    )?;
    held.iter().try_for_each(|(position, score)| {
        sink(position, *score, !trained.contains(&game.key(position)))
    })
}
