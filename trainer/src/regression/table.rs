//! From a table to its weights.

use super::baseline::Baseline;
use super::categories::{Categories, Table};
use super::columns::{Collinear, Columns, fit_with};
use super::rows::Loss;
use super::sheet::Sheet;
use evalsmith_engine::Error;
use serde::ser::{Serialize, SerializeMap, Serializer};
use std::collections::BTreeMap;

/// The collinear features that are named. The rest are only counted.
const MAX_NAMED: usize = 5;
/// The most entries of all tables in all stages, seen or not.
const MAX_ENTRIES: usize = 50_000_000;

/// How to fit a table.
#[derive(Clone, Debug, Default)]
pub struct FitOptions {
    /// Tables of weights, each as `[NAME[:SIZE]=]COLUMN,...`. A column's name may end in `*`.
    pub categorical: Vec<String>,
    /// The present evaluation: a column of its scores, or `NAME=WEIGHT,...`.
    pub baseline: Option<String>,
    /// The tie between neighbouring stages, as a share of a stage's rows. By default it is as strong as the rows allow.
    pub smoothing: Option<f64>,
}

/// The weights that some categorical columns index.
#[derive(Clone, Debug, serde::Serialize)]
pub struct FittedTable {
    /// Its name.
    pub name: String,
    /// The columns that share it.
    pub columns: Vec<String>,
    /// How many of its entries occur. The others are 0.
    pub seen: usize,
    /// How much the error rises if the rest has to do without it.
    pub gain: f64,
    /// By stage and index, to four decimals.
    pub weights: Vec<Vec<f64>>,
}

/// The outcome of [`fit_table`]. Errors are mean absolute ones for margins, and otherwise log losses.
#[derive(Clone, Debug)]
pub struct TableFit {
    /// The names of the features.
    pub features: Vec<String>,
    /// By stage and feature, to six digits.
    pub weights: Vec<Vec<f64>>,
    /// For each feature, how much the error rises if the others have to do without it.
    pub gains: Vec<f64>,
    /// For each feature, the share of the rows, or of the groups, in which it is not 0.
    pub shares: Vec<f64>,
    /// Its gain over those alone. A rare feature that decides the game has a small gain, and a large one here.
    pub local_gains: Vec<f64>,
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
    /// The tables of the categorical columns.
    pub tables: Vec<FittedTable>,
    /// How the present evaluation does, if it was given.
    pub baseline: Option<Baseline>,
    /// The tie between neighbouring stages, as a share of a stage's rows.
    pub smoothing: f64,
    /// The stage of each ply, if the rows show that.
    pub stage_by_ply: Option<Vec<usize>>,
}

/// Weights and gains are given by the features' names.
impl Serialize for TableFit {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let by_name = |numbers: &Vec<f64>| {
            self.features
                .iter()
                .zip(numbers.clone())
                .collect::<BTreeMap<_, _>>()
        };
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry(
            "weights",
            &self.weights.iter().map(by_name).collect::<Vec<_>>(),
        )?;
        map.serialize_entry("gains", &by_name(&self.gains))?;
        map.serialize_entry("shares", &by_name(&self.shares))?;
        map.serialize_entry("local_gains", &by_name(&self.local_gains))?;
        map.serialize_entry("training_error", &self.training_error)?;
        map.serialize_entry("validation_error", &self.validation_error)?;
        map.serialize_entry("blank_error", &self.blank_error)?;
        map.serialize_entry("loss", &self.loss)?;
        map.serialize_entry("rows", &self.rows)?;
        map.serialize_entry("remarks", &self.remarks)?;
        map.serialize_entry("warnings", &self.remarks)?;
        map.serialize_entry("tables", &self.tables)?;
        map.serialize_entry("baseline", &self.baseline)?;
        map.serialize_entry("smoothing", &self.smoothing)?;
        map.serialize_entry("stage_by_ply", &self.stage_by_ply)?;
        map.end()
    }
}

/// Blanks each column that can add nothing, so that its weight is 0, and remarks on each and on a constant.
fn blank_useless_columns(sheet: &mut Sheet) {
    let mut has_constant = false;
    for (column, name) in sheet.features.iter().enumerate() {
        let first = sheet.rows[0].values[column];
        let original = (0..column).find(|&other| {
            sheet
                .rows
                .iter()
                .all(|row| row.values[other] == row.values[column])
        });
        if sheet.rows.iter().all(|row| row.values[column] == first) {
            if first != 0.0
                && sheet.loss != Loss::Softmax
                && !std::mem::replace(&mut has_constant, true)
            {
                sheet.remarks.push(format!(
                    "the column {name:?} is constant, so its weight is a bias"
                ));
                continue;
            }
            sheet.remarks.push(format!(
                "the column {name:?} is constant, and gets the weight 0"
            ));
        } else if let Some(original) = original.map(|original| &sheet.features[original]) {
            sheet.remarks.push(format!(
                "the column {name:?} is a duplicate of {original:?}, and gets the weight 0"
            ));
        } else {
            continue;
        }
        sheet
            .rows
            .iter_mut()
            .for_each(|row| row.values[column] = 0.0);
    }
}

fn to_six_digits(numbers: Vec<f64>) -> Vec<f64> {
    numbers
        .into_iter()
        .map(|number| format!("{number:.5e}").parse().unwrap_or(number) + 0.0)
        .collect()
}

fn collinearity_remarks(features: &[String], collinear: &[Collinear]) -> Vec<String> {
    // Two features that explain each other are one finding.
    let is_mirrored = |own: &Collinear| {
        own.partner < own.feature
            && collinear
                .iter()
                .any(|other| (other.feature, other.partner) == (own.partner, own.feature))
    };
    let mut found: Vec<&Collinear> = collinear.iter().filter(|own| !is_mirrored(own)).collect();
    found.sort_by(|one, other| other.explained.total_cmp(&one.explained));
    let remark = |own: &&Collinear| {
        format!(
            "the columns {:?} and {:?} are collinear: the others explain {:.1}% of the first. Their weights can swing, \
             and mean little one by one; try without one of them",
            features[own.feature],
            features[own.partner],
            (1000.0 * own.explained).floor() / 10.0
        )
    };
    let rest = (found.len() > MAX_NAMED)
        .then(|| format!("{} more columns are collinear", found.len() - MAX_NAMED));
    found
        .iter()
        .take(MAX_NAMED)
        .map(remark)
        .chain(rest)
        .collect()
}

fn fitted_tables(categories: &Categories, fitted: &Columns) -> Vec<FittedTable> {
    let table = |(table, &gain): (&Table, &f64)| {
        let stage = |entries: &Vec<f64>| {
            let mut weights = vec![0.0; table.size];
            table.entries.clone().for_each(|entry| {
                weights[categories.seen[entry] as usize] =
                    (entries[entry] * 1e4).round() / 1e4 + 0.0
            });
            weights
        };
        let weights = fitted.entries.iter().map(stage).collect();
        FittedTable {
            name: table.name.clone(),
            columns: table.columns.clone(),
            seen: table.entries.len(),
            gain,
            weights,
        }
    };
    categories
        .tables
        .iter()
        .zip(&fitted.table_gains)
        .map(table)
        .collect()
}

/// Fits a weight for each feature and stage of a table, on the current rayon pool.
pub fn fit_table(mut sheet: Sheet, options: &FitOptions) -> Result<TableFit, Error> {
    let baseline = options
        .baseline
        .as_ref()
        .map(|text| Baseline::take(&mut sheet, text))
        .transpose()?;
    let categories = Categories::take(&mut sheet, &options.categorical)?;
    let stages = sheet
        .rows
        .iter()
        .map(|row| row.stage + 1)
        .max()
        .unwrap_or(1);
    let entries = stages
        * categories
            .tables
            .iter()
            .map(|table| table.size)
            .sum::<usize>();
    if sheet.features.is_empty() && entries == 0 {
        return Err(Error::new("there are no features beside the baseline"));
    } else if entries > MAX_ENTRIES {
        return Err(Error::new(format!(
            "the tables have {entries} entries in all stages, and may have {MAX_ENTRIES}"
        )));
    }
    blank_useless_columns(&mut sheet);
    let fitted = fit_with(&sheet.rows, &categories, sheet.loss, options.smoothing)?;
    sheet
        .remarks
        .extend(collinearity_remarks(&sheet.features, &fitted.collinear));
    Ok(TableFit {
        tables: fitted_tables(&categories, &fitted),
        features: sheet.features,
        weights: fitted.weights.into_iter().map(to_six_digits).collect(),
        gains: to_six_digits(fitted.gains),
        shares: to_six_digits(fitted.shares),
        local_gains: to_six_digits(fitted.local_gains),
        training_error: fitted.training_error,
        validation_error: fitted.validation_error,
        blank_error: fitted.blank_error,
        loss: sheet.loss,
        rows: sheet.rows.len(),
        remarks: sheet.remarks,
        baseline,
        smoothing: fitted.smoothing,
        stage_by_ply: if stages > 1 {
            sheet.stage_by_ply
        } else {
            Some(vec![0])
        },
    })
}
