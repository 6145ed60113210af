//! Weights for the features in a user's table.

pub mod sheet;
