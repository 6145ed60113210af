//! From archives to a dataset.

use crate::games::AnyGame;
use evalsmith_data::{Input, ReadOptions};
use evalsmith_engine::Error;
use evalsmith_trainer::{InputReport, Reporter};
use serde::Serialize;
use std::path::Path;

/// What [`import`] read and wrote.
#[derive(Clone, Debug, Serialize)]
pub struct Imported {
    /// Sound records, duplicates included.
    pub games: u64,
    pub rejected: u64,
    pub distinct: u64,
    pub positions: u64,
    pub validation_games: u64,
    pub inputs: Vec<InputReport>,
}

/// Writes the distinct records of the inputs as a dataset, with `validation_share` of them set aside.
pub fn import(
    game: &AnyGame,
    inputs: &[Input],
    options: &ReadOptions,
    validation_share: f64,
    out: &Path,
    report: Reporter,
) -> Result<Imported, Error> {
    let (info, inputs) = dispatch!(game, game => evalsmith_trainer::import(game, inputs, options, validation_share, out, report))?;
    Ok(Imported {
        games: inputs.iter().map(|input| input.games).sum(),
        rejected: inputs.iter().map(|input| input.rejected).sum(),
        distinct: info.games,
        positions: info.positions,
        validation_games: info.validation_games,
        inputs,
    })
}
