//! Weights for features that the user computed.

pub(crate) mod algebra;
mod columns;

#[doc(hidden)]
pub use columns::{Columns, Loss, Row, fit_columns};
