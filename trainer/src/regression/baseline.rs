//! The user's present evaluation, scored on the same rows as the fit.

use super::columns::fit_columns;
use super::data::{Data, Example};
use super::rows::Row;
use super::sheet::Sheet;
use evalsmith_engine::Error;
use ndarray::{Array1, array};
use serde::Serialize;

/// How the present evaluation does, by the measure of the fit's `validation_error`.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Baseline {
    /// The error of its scores as they are.
    pub error: f64,
    /// The factor that suits them best to the labels. A search plays alike at any scale.
    pub scale: f64,
    /// The error of its scores times that.
    pub scaled_error: f64,
}

/// Each row's score, by `NAME=WEIGHT,...`, or else from the column of this name, which is then no feature.
fn scores(sheet: &mut Sheet, text: &str) -> Result<Vec<f32>, Error> {
    let find = |name: &str| sheet.features.iter().position(|own| own == name.trim());
    if let Some(column) = find(text) {
        let scores = sheet.rows.iter().map(|row| row.values[column]).collect();
        sheet.remove_columns(&[column]);
        return Ok(scores);
    }
    let term = |pair: &str| {
        let expected = || Error::new(format!("{pair:?} is neither a column nor NAME=WEIGHT"));
        let (name, weight) = pair.rsplit_once('=').ok_or_else(expected)?;
        let weight = weight
            .trim()
            .parse()
            .ok()
            .filter(|weight: &f32| weight.is_finite())
            .ok_or_else(expected)?;
        Ok((
            find(name).ok_or_else(|| Error::new(format!("no feature is called {name:?}")))?,
            weight,
        ))
    };
    let terms: Vec<(usize, f32)> = text.split(',').map(term).collect::<Result<_, Error>>()?;
    Ok(sheet
        .rows
        .iter()
        .map(|row| {
            terms
                .iter()
                .map(|&(column, weight)| weight * row.values[column])
                .sum()
        })
        .collect())
}

impl Baseline {
    pub(super) fn take(sheet: &mut Sheet, text: &str) -> Result<Baseline, Error> {
        let scores = scores(sheet, text).map_err(|error| error.context("--baseline"))?;
        let row = |(row, score): (&Row, f32)| Row {
            values: vec![score],
            stage: 0,
            ..*row
        };
        let rows: Vec<Row> = sheet.rows.iter().zip(scores).map(row).collect();
        let scaled = fit_columns(&rows, sheet.loss)?;
        let judges = rows
            .iter()
            .filter(|row| row.is_validation == scaled.validation_error.is_some());
        let data = Data::new(
            sheet.loss,
            &judges.map(|row| (row, &[][..])).collect::<Vec<Example>>(),
            &Array1::ones(1),
        );
        Ok(Baseline {
            error: data.judge(&data.sums(array![1.0].view())).error / data.groups.len() as f64,
            scale: scaled.weights[0][0],
            scaled_error: scaled.validation_error.unwrap_or(scaled.training_error),
        })
    }
}
