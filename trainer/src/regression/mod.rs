//! Weights for features that the user computed.

mod baseline;
mod categories;
mod columns;
mod data;
mod header;
mod lbfgs;
mod numbers;
mod plies;
mod rows;
mod sheet;
mod solver;
mod table;
#[cfg(test)]
mod tests;

pub use {
    baseline::Baseline,
    columns::{Columns, fit_columns},
    numbers::DecimalMark,
    rows::{Loss, Row},
    sheet::{EXPORTED_COLUMNS, MOVE_COLUMNS, Sheet, SheetOptions},
    table::{FitOptions, FittedTable, TableFit, fit_table},
};
