//! A judgement as a table with a row for each position. It can be read back as scored positions.

use super::Judgement;
use evalsmith_data::{CsvWriter, LabelKind};
use evalsmith_engine::{Error, Game};
use evalsmith_models::Output;
use std::io;
use std::path::Path;

impl Judgement {
    pub fn save_csv(&self, path: &Path) -> Result<(), Error> {
        self.write_csv(Output::create(path)?)
            .map_err(|error| Output::failure(path, &error))?
            .finish()
    }

    fn write_csv(&self, out: Output) -> io::Result<Output> {
        let Judgement {
            game,
            cases,
            judged,
            ..
        } = self;
        let mut writer = CsvWriter::new(out);
        let columns = judged.iter().flat_map(|one| {
            ["score", "error", "move", "lost"].map(|column| format!("{column}:{}", one.name))
        });
        writer.row(
            ["position", "empties", "reference"]
                .map(String::from)
                .into_iter()
                .chain(columns)
                .chain(["exact".to_string()]),
        )?;
        let cell = |number: Option<f64>| {
            number
                .filter(|number| !number.is_nan())
                .map(|number| (number as f32).to_string())
                .unwrap_or_default()
        };
        for (index, case) in cases.iter().enumerate() {
            let left = game.max_ply() - game.ply(&case.position);
            let mut row = vec![
                game.board_text(&case.position),
                left.to_string(),
                cell(case.truth.map(|truth| truth.score.into())),
            ];
            for answer in judged.iter().map(|one| &one.answers[index]) {
                let best = answer
                    .best
                    .map(|best| game.move_text(best))
                    .unwrap_or_default();
                row.extend([
                    cell(Some(answer.score.into())),
                    cell(case.error(answer)),
                    best,
                    cell(case.loss(answer)),
                ]);
            }
            let is_exact = case
                .truth
                .is_some_and(|truth| truth.kind == LabelKind::Exact);
            row.push(is_exact.to_string());
            writer.row(row)?;
        }
        writer.finish()
    }
}
