//! Positions as a fit would label them, for other programs.

use super::loss::Loss;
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

/// A record's labelled positions in the order of play, each with the score that a fit would aim at.
fn targets<G: Game>(game: &G, record: &Record<G>, recipe: &Recipe) -> Vec<(G::Position, f32)> {
    let loss = Loss::new(recipe, game.scale(), game.max_score() as f32);
    let mut targets: Vec<_> = labelled_positions(game, record, recipe.td_lambda())
        .map(|(_, position, scores)| (*position, loss.target_score(scores)))
        .collect();
    targets.reverse();
    targets
}

/// Streams a dataset's positions, with the labels that a fit by `recipe` would give them.
pub fn dataset_positions<G: Game>(
    game: &G,
    path: &Path,
    recipe: &Recipe,
    sink: PositionSink<G::Position>,
) -> Result<(), Error> {
    let mut take = |record: Record<G>, stored: Option<(f32, bool)>| {
        let validation = stored.is_some_and(|(_, validation)| validation);
        targets(game, &record, recipe)
            .iter()
            .try_for_each(|(position, score)| sink(position, *score, validation))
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
    split(
        game,
        inputs,
        recipe,
        report,
        |record| targets(game, record, recipe),
        sink,
    )
}

/// Streams the positions in which a move was chosen, each with that move, and split likewise. Random openings are left out.
pub fn split_moves<G: Archived>(
    game: &G,
    inputs: &[Input],
    recipe: &Recipe,
    report: Reporter,
    sink: Sink<G::Position, G::Move>,
) -> Result<(), Error> {
    let chosen = |record: &Record<G>| {
        let positions = record.line.positions().iter().copied();
        let played = positions.zip(record.line.moves().iter().copied());
        let is_trusted =
            |(position, _): &(G::Position, G::Move)| game.ply(position) >= record.trusted_from;
        played.filter(is_trusted).collect()
    };
    split(game, inputs, recipe, report, chosen, sink)
}

/// Takes a position, what is known of it, and whether it is for validation.
type Sink<'a, P, T> = &'a mut dyn FnMut(&P, T, bool) -> Result<(), Error>;

fn split<G: Archived, T: Copy>(
    game: &G,
    inputs: &[Input],
    recipe: &Recipe,
    report: Reporter,
    of_record: impl Fn(&Record<G>) -> Vec<(G::Position, T)>,
    sink: Sink<G::Position, T>,
) -> Result<(), Error> {
    let (mut trained, mut held) = (HashSet::new(), Vec::new());
    read_entries(
        game,
        inputs,
        &ReadOptions::default(),
        recipe.fit.validation,
        report,
        &mut |entry| {
            let positions = of_record(&entry.record);
            for &(position, known) in &positions {
                if entry.validation {
                    held.push((position, known));
                } else {
                    trained.insert(game.key(&position));
                    sink(&position, known, false)?;
                }
            }
            Ok(positions.len() as u64)
        },
    )?;
    held.iter().try_for_each(|(position, known)| {
        sink(position, *known, !trained.contains(&game.key(position)))
    })
}
