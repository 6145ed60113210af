//! A dataset's positions as CSV.

use evalsmith_data::CsvWriter;
use evalsmith_engine::{Error, Features, Game};
use evalsmith_models::Output;
use evalsmith_trainer::{EXPORTED_COLUMNS, Recipe, dataset_positions};
use std::path::Path;

/// Writes a row for each labelled position, and returns their number. No cell needs quotes.
pub fn write<G: Game>(game: &G, dataset: &Path, recipe: &Recipe, out: &Path) -> Result<u64, Error> {
    let failed = |error| Output::failure(out, &error);
    let features = recipe.features(game)?;
    let mut writer = CsvWriter::new(Output::create(out)?);
    let mut rows = 0;
    writer.row(EXPORTED_COLUMNS).map_err(failed)?;
    dataset_positions(game, dataset, recipe, &mut |position, score, is_validation| {
        let stage = features.stage(game.ply(position)).to_string();
        let label = ((game.scale().expectation(score) * 1e4).round() / 1e4 + 0.0).to_string();
        let split = if is_validation { "validation" } else { "training" };
        rows += 1;
        writer.row([&game.board_text(position), game.to_move(position).name(), &stage, &label, split]).map_err(failed)
    })?;
    writer.finish().map_err(failed)?.finish()?;
    Ok(rows)
}
