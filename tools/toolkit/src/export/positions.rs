//! Labelled positions as CSV, or as NumPy's arrays.

use super::arrays::{Array, zipped};
use super::sample::Sample;
use crate::games::AnyGame;
use evalsmith_data::{Archived, CsvWriter, Input};
use evalsmith_engine::{Color, Error, Features, Game};
use evalsmith_models::Output;
use evalsmith_trainer::{EXPORTED_COLUMNS, Recipe, Reporter, split_positions};
use std::path::Path;

/// The boards of an `.npz` are held in memory, at a byte a square.
const MOST_SQUARES: usize = 1 << 30;

struct Row {
    board: String,
    mover: Color,
    stage: usize,
    label: f32,
    is_validation: bool,
}

type RowSink<'a> = &'a mut dyn FnMut(Row) -> Result<(), Error>;

/// Where the positions come from, and the recipe that labels them.
pub struct Positions<'a> {
    pub game: &'a AnyGame,
    pub inputs: &'a [Input],
    pub recipe: &'a Recipe,
    pub report: Reporter<'a>,
    /// Only so many positions are written, drawn from all of the inputs.
    pub sample: Option<usize>,
}

pub(super) fn split_name(is_validation: bool) -> &'static str {
    if is_validation {
        "validation"
    } else {
        "training"
    }
}

impl Positions<'_> {
    /// Returns the number of rows, which is not 0.
    fn rows<G: Archived>(&self, game: &G, sink: RowSink) -> Result<u64, Error> {
        let features = self.recipe.features(game)?;
        let mut rows = 0;
        let mut write = |position: &G::Position, score: f32, is_validation: bool| {
            rows += 1;
            sink(Row {
                board: game.board_text(position),
                mover: game.to_move(position),
                stage: features.stage(game.ply(position)),
                label: (game.scale().expectation(score) * 1e4).round() / 1e4 + 0.0,
                is_validation,
            })
        };
        if let Some(size) = self.sample {
            let mut sample = Sample::new(size);
            let mut offer = |position: &G::Position, score, is_validation| {
                sample.offer(|| Some((1, (*position, score, is_validation))));
                Ok(())
            };
            split_positions(game, self.inputs, self.recipe, self.report, &mut offer)?;
            for (position, score, is_validation) in sample.items() {
                write(&position, score, is_validation)?;
            }
        } else {
            split_positions(game, self.inputs, self.recipe, self.report, &mut write)?;
        }
        if rows == 0 {
            return Err(Error::new(
                "no position of the inputs has a label; `evalsmith label` adds scores",
            ));
        }
        Ok(rows)
    }

    /// Writes a row for each labelled position, and returns their number. No cell needs quotes.
    pub fn write_csv(&self, out: &Path) -> Result<u64, Error> {
        let failed = |error| Output::failure(out, &error);
        let mut writer = CsvWriter::new(Output::create(out)?);
        writer.row(EXPORTED_COLUMNS).map_err(failed)?;
        let sink: RowSink = &mut |row| {
            let split = split_name(row.is_validation);
            writer
                .row([
                    &row.board,
                    row.mover.name(),
                    &row.stage.to_string(),
                    &row.label.to_string(),
                    split,
                ])
                .map_err(failed)
        };
        let rows = dispatch!(self.game, game => self.rows(game, sink))?;
        writer.finish().map_err(failed)?.finish().map(|()| rows)
    }

    /// Writes the same as arrays; see docs/exports.md.
    pub fn write_npz(&self, out: &Path) -> Result<u64, Error> {
        let size = self.game.size();
        let mut boards = Vec::<i8>::new();
        let mut rest = Vec::new();
        let sink: RowSink = &mut |row| {
            if boards.len() >= MOST_SQUARES {
                return Err(Error::new(format!(
                    "an .npz takes at most {} positions; give fewer games",
                    rest.len()
                )));
            }
            let square = |letter| {
                i8::from(letter == b'X') - i8::from(letter == b'O') + 2 * i8::from(letter == b'#')
            };
            boards.extend(row.board.bytes().take(size * size).map(square));
            rest.push(Row {
                board: String::new(),
                ..row
            });
            Ok(())
        };
        let rows = dispatch!(self.game, game => self.rows(game, sink))?;
        let column = |name, bits, value: fn(&Row) -> i32| {
            Array::integers(name, &[rest.len()], bits, rest.iter().map(value))
        };
        let arrays = [
            Array::integer("version", 1),
            Array::texts("game", &[], &[self.game.variant()]),
            Array::integers(
                "board",
                &[rest.len(), size, size],
                8,
                boards.into_iter().map(i32::from),
            ),
            column(
                "mover",
                8,
                |row| if row.mover == Color::Black { 1 } else { -1 },
            ),
            column("stage", 16, |row| row.stage as i32),
            column("validation", 8, |row| row.is_validation.into()),
            Array::floats("label", rest.iter().map(|row| row.label.into())),
        ];
        Output::save(
            out,
            &zipped(&arrays).map_err(|error| Output::failure(out, &error))?,
        )
        .map(|()| rows)
    }
}
