//! The rows of a user's table, and what their weights should predict.

use serde::Serialize;

/// What a weighted sum should predict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Loss {
    /// The label itself, by the Huber loss.
    Margin,
    /// The log-odds of the label, a chance from 0 to 1, by the log loss.
    Odds,
    /// The log of the label's share among the rows of its group, by the softmax loss.
    Softmax,
}

/// One row of a table.
#[derive(Clone, Debug)]
pub struct Row {
    /// The value of each feature.
    pub values: Vec<f32>,
    /// What to predict.
    pub label: f32,
    /// Each stage has weights of its own.
    pub stage: usize,
    /// Under [`Loss::Softmax`], neighbouring rows that share this are the choices in one position.
    pub group: u64,
    /// Whether the row is set aside.
    pub is_validation: bool,
}
