//! Weights for features that the user computed.

mod columns;
mod numbers;
mod sheet;
mod table;
#[cfg(test)]
mod tests;

#[doc(hidden)]
pub use {
    columns::{Columns, Loss, Row, fit_columns},
    numbers::DecimalMark,
    sheet::{EXPORTED_COLUMNS, Sheet, SheetOptions},
    table::{TableFit, fit_table},
};
