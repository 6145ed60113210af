//! The candidate moves of positions as CSV, from which `fit` learns a move order.

use super::positions::{Positions, split_name};
use super::sample::Sample;
use evalsmith_data::{Archived, CsvWriter};
use evalsmith_engine::botzone::{BotzoneGame, Interaction};
use evalsmith_engine::{Error, Features};
use evalsmith_models::Output;
use evalsmith_trainer::{MOVE_COLUMNS, split_moves};
use serde::Serialize;
use std::path::Path;

/// The rows of a sample whose positions are not given. All would take gigabytes.
const DEFAULT_ROWS: usize = 300_000;

/// What was written.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct MoveRows {
    pub positions: u64,
    pub rows: u64,
}

impl Positions<'_> {
    /// Writes a row for each candidate move of a sample of the positions in which there was a choice.
    pub fn write_moves(&self, out: &Path) -> Result<MoveRows, Error> {
        dispatch!(self.game, game => self.write_moves_of(game, out))
    }

    fn write_moves_of<G: Archived + BotzoneGame>(
        &self,
        game: &G,
        out: &Path,
    ) -> Result<MoveRows, Error> {
        let features = self.recipe.features(game)?;
        // Those that our own search would choose among.
        let candidates = |position: &G::Position| match features.choices(position) {
            choices if choices.is_empty() => game.legal_moves(position),
            choices => choices.into_iter().map(|choice| choice.0).collect(),
        };
        let mut sample = Sample::new(self.sample.unwrap_or(DEFAULT_ROWS));
        let mut offer = |position: &G::Position, played, is_validation| {
            sample.offer(|| {
                let moves = candidates(position);
                let size = if self.sample.is_some() {
                    1
                } else {
                    moves.len()
                };
                (moves.len() > 1 && moves.contains(&played))
                    .then_some((size, (*position, played, is_validation)))
            });
            Ok(())
        };
        split_moves(game, self.inputs, self.recipe, self.report, &mut offer)?;

        let failed = |error| Output::failure(out, &error);
        let mut writer = CsvWriter::new(Output::create(out)?);
        writer.row(MOVE_COLUMNS).map_err(failed)?;
        let mut written = MoveRows::default();
        for (position, played, is_validation) in sample.items() {
            written.positions += 1;
            let board = game.board_text(&position);
            let stage = features.stage(game.ply(&position)).to_string();
            let group = written.positions.to_string();
            for candidate in candidates(&position) {
                let cells = [
                    board.as_str(),
                    game.to_move(&position).name(),
                    &Interaction::Simple.write(game, &position, candidate),
                    &stage,
                    if candidate == played { "1" } else { "0" },
                    split_name(is_validation),
                    &group,
                ];
                writer.row(cells).map_err(failed)?;
                written.rows += 1;
            }
        }
        if written.rows == 0 {
            return Err(Error::new(
                "the inputs have no game in which a move was chosen",
            ));
        }
        writer.finish().map_err(failed)?.finish()?;
        Ok(written)
    }
}
