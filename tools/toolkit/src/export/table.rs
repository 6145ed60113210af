//! A dataset's positions as CSV.

use anyhow::Result;
use evalsmith_engine::{Features, Game};
use evalsmith_models::Output;
use evalsmith_trainer::{Recipe, dataset_positions};
use std::io::Write;
use std::path::Path;

/// The columns that `fit` does not take for features.
pub const COLUMNS: [&str; 5] = ["position", "to_move", "stage", "label", "split"];

/// Writes a row for each labelled position, and returns their number. No cell needs quotes.
pub fn write<G: Game>(game: &G, dataset: &Path, recipe: &Recipe, out: &Path) -> Result<u64> {
    let features = recipe.features(game)?;
    let (mut output, mut rows) = (Output::create(out)?, 0);
    writeln!(output, "{}", COLUMNS.join(",")).map_err(|error| Output::failure(out, &error))?;
    dataset_positions(game, dataset, recipe, &mut |position, score, is_validation| {
        let (board, mover, stage) =
            (game.board_text(position), game.to_move(position).name(), features.stage(game.ply(position)));
        let label = (game.scale().expectation(score) * 1e4).round() / 1e4 + 0.0;
        rows += 1;
        writeln!(output, "{board},{mover},{stage},{label},{}", if is_validation { "validation" } else { "training" })
            .map_err(|error| Output::failure(out, &error))
    })?;
    output.finish()?;
    Ok(rows)
}
