//! From a table to its weights.

use super::columns::{Loss, fit_columns};
use super::sheet::Sheet;
use evalsmith_engine::Error;
use serde::ser::{Serialize, SerializeMap, Serializer};
use std::collections::BTreeMap;

/// The outcome of [`fit_table`]. Errors are mean absolute ones for margins, and otherwise log losses.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TableFit {
    /// The names of the features.
    pub features: Vec<String>,
    /// By stage and feature, to six digits.
    pub weights: Vec<Vec<f64>>,
    /// For each feature, how much the error rises if the others have to do without it.
    pub gains: Vec<f64>,
    /// The error on the rows that were fitted.
    pub training_error: f64,
    /// The error on those set aside, if there are any.
    pub validation_error: Option<f64>,
    /// The error of predicting 0.
    pub blank_error: f64,
    /// What was fitted.
    pub loss: Loss,
    /// The number of rows.
    pub rows: usize,
    /// What the user should know of some columns.
    pub remarks: Vec<String>,
}

/// Weights and gains are given by the features' names.
impl Serialize for TableFit {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let by_name = |numbers: &Vec<f64>| self.features.iter().zip(numbers.clone()).collect::<BTreeMap<_, _>>();
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("weights", &self.weights.iter().map(by_name).collect::<Vec<_>>())?;
        map.serialize_entry("gains", &by_name(&self.gains))?;
        map.serialize_entry("training_error", &self.training_error)?;
        map.serialize_entry("validation_error", &self.validation_error)?;
        map.serialize_entry("blank_error", &self.blank_error)?;
        map.serialize_entry("loss", &self.loss)?;
        map.serialize_entry("rows", &self.rows)?;
        map.serialize_entry("remarks", &self.remarks)?;
        map.end()
    }
}

/// Blanks each column that can add nothing, so that its weight is 0, and remarks on each and on a constant.
fn blank_useless_columns(sheet: &mut Sheet) {
    let mut has_constant = false;
    for (column, name) in sheet.features.iter().enumerate() {
        let first = sheet.rows[0].values[column];
        let twin = (0..column).find(|&other| sheet.rows.iter().all(|row| row.values[other] == row.values[column]));
        if sheet.rows.iter().all(|row| row.values[column] == first) {
            if first != 0.0 && sheet.loss != Loss::Softmax && !std::mem::replace(&mut has_constant, true) {
                sheet.remarks.push(format!("the column {name:?} is constant, so its weight is a bias"));
                continue;
            }
            sheet.remarks.push(format!("the column {name:?} is constant, and gets the weight 0"));
        } else if let Some(twin) = twin.map(|twin| &sheet.features[twin]) {
            sheet.remarks.push(format!("the column {name:?} is a duplicate of {twin:?}, and gets the weight 0"));
        } else {
            continue;
        }
        sheet.rows.iter_mut().for_each(|row| row.values[column] = 0.0);
    }
}

fn to_six_digits(numbers: Vec<f64>) -> Vec<f64> {
    numbers.into_iter().map(|number| format!("{number:.5e}").parse().unwrap_or(number) + 0.0).collect()
}

/// Fits a weight for each feature and stage of a table, on the current rayon pool.
pub fn fit_table(mut sheet: Sheet) -> Result<TableFit, Error> {
    blank_useless_columns(&mut sheet);
    let fitted = fit_columns(&sheet.rows, sheet.loss)?;
    Ok(TableFit {
        features: sheet.features,
        weights: fitted.weights.into_iter().map(to_six_digits).collect(),
        gains: to_six_digits(fitted.gains),
        training_error: fitted.training_error,
        validation_error: fitted.validation_error,
        blank_error: fitted.blank_error,
        loss: sheet.loss,
        rows: sheet.rows.len(),
        remarks: sheet.remarks,
    })
}
