//! The rows of one stage, and their loss under some weights.

use super::rows::{Loss, Row};
use crate::fit::recipe::Fit;
use ndarray::{Array1, Array2, ArrayView1, Axis, s};
use rayon::prelude::*;
use std::ops::Range;

/// The numbers that one thread takes at a time.
const PIECE: usize = 200_000;

/// A row, and the entry that it has in each categorical column. Entries are numbered across all tables.
pub(super) type Example<'a> = (&'a Row, &'a [u32]);

/// Rows as a matrix, with each feature scaled to a root mean square of 1.
/// Their weights are those of the features, and then those of the entries.
pub(super) struct Data {
    loss: Loss,
    pub(super) values: Array2<f64>,
    entries: Array2<u32>,
    labels: Vec<f64>,
    pub(super) groups: Vec<Range<usize>>,
}

/// How well some sums predict the labels.
pub(super) struct Judged {
    pub(super) loss: f64,
    /// The summed error: the absolute one for margins, and otherwise the loss.
    pub(super) error: f64,
    /// For each row, the first and the second derivative of the loss.
    pub(super) gradients: Array1<f64>,
    pub(super) curvatures: Array1<f64>,
}

impl Data {
    pub(super) fn new(loss: Loss, rows: &[Example], scales: &Array1<f64>) -> Data {
        let values = Array2::from_shape_fn((rows.len(), scales.len()), |(row, column)| {
            f64::from(rows[row].0.values[column]) / scales[column]
        });
        let columns = rows.first().map_or(0, |row| row.1.len());
        let entries =
            Array2::from_shape_fn((rows.len(), columns), |(row, column)| rows[row].1[column]);
        let runs =
            rows.chunk_by(|one, other| loss == Loss::Softmax && one.0.group == other.0.group);
        let groups = runs
            .scan(0, |end, run| {
                Some(std::mem::replace(end, *end + run.len())..*end)
            })
            .collect();
        Data {
            loss,
            values,
            entries,
            labels: rows.iter().map(|row| row.0.label.into()).collect(),
            groups,
        }
    }

    /// Its first so many groups, or all.
    pub(super) fn first_groups(&self, count: usize) -> Data {
        let groups = self.groups[..count.min(self.groups.len())].to_vec();
        let end = groups.last().map_or(0, |last| last.end);
        let values = self.values.slice(s![..end, ..]).to_owned();
        let entries = self.entries.slice(s![..end, ..]).to_owned();
        Data {
            loss: self.loss,
            values,
            entries,
            labels: self.labels[..end].to_vec(),
            groups,
        }
    }

    /// The numbers that a pass over it reads.
    pub(super) fn size(&self) -> usize {
        self.values.len() + self.entries.len()
    }

    fn rows_in_piece(&self) -> usize {
        PIECE / (self.values.ncols() + self.entries.ncols()).max(1) + 1
    }

    /// Each row's weighted sum.
    pub(super) fn sums(&self, weights: ArrayView1<f64>) -> Array1<f64> {
        let (features, tables) = weights.split_at(Axis(0), self.values.ncols());
        let sum = |row: usize| {
            self.values.row(row).dot(&features)
                + self
                    .entries
                    .row(row)
                    .iter()
                    .map(|&entry| tables[entry as usize])
                    .sum::<f64>()
        };
        (0..self.labels.len())
            .into_par_iter()
            .with_min_len(self.rows_in_piece())
            .map(sum)
            .collect::<Vec<_>>()
            .into()
    }

    /// For each of so many weights, the sum over the rows of its value times the row's factor.
    pub(super) fn spread(&self, factors: &Array1<f64>, weights: usize) -> Array1<f64> {
        let mut sums = Array1::zeros(weights);
        let (mut features, mut tables) = sums.view_mut().split_at(Axis(0), self.values.ncols());
        for (row, &factor) in factors.iter().enumerate() {
            features.scaled_add(factor, &self.values.row(row));
            self.entries
                .row(row)
                .iter()
                .for_each(|&entry| tables[entry as usize] += factor);
        }
        sums
    }

    pub(super) fn judge(&self, sums: &Array1<f64>) -> Judged {
        let zeros = Array1::zeros(sums.len());
        let mut judged = Judged {
            loss: 0.0,
            error: 0.0,
            gradients: zeros.clone(),
            curvatures: zeros,
        };
        let clip = Fit::default().clip;
        for rows in &self.groups {
            let mut log_total = 0.0;
            let mut labels = 1.0;
            if self.loss == Loss::Softmax {
                let best = rows.clone().map(|row| sums[row]).fold(f64::MIN, f64::max);
                log_total = best
                    + rows
                        .clone()
                        .map(|row| (sums[row] - best).exp())
                        .sum::<f64>()
                        .ln();
                labels = self.labels[rows.clone()].iter().sum();
            }
            for row in rows.clone() {
                let sum = sums[row];
                let label = self.labels[row] / labels;
                let (loss, gradient, curvature) = match self.loss {
                    Loss::Margin => {
                        let gradient = (sum - label).clamp(-clip, clip);
                        (
                            gradient * (sum - label - gradient / 2.0),
                            gradient,
                            clip / (sum - label).abs().max(clip),
                        )
                    }
                    Loss::Odds => {
                        let chance = 1.0 / (1.0 + (-sum).exp());
                        (
                            sum.max(0.0) + (-sum.abs()).exp().ln_1p() - label * sum,
                            chance - label,
                            chance * (1.0 - chance) + 1e-4,
                        )
                    }
                    Loss::Softmax => (
                        label * (log_total - sum),
                        (sum - log_total).exp() - label,
                        (sum - log_total).exp(),
                    ),
                };
                judged.loss += loss;
                judged.error += if self.loss == Loss::Margin {
                    (sum - label).abs()
                } else {
                    loss
                };
                judged.gradients[row] = gradient;
                judged.curvatures[row] = curvature;
            }
        }
        judged
    }

    /// The Hessian of the loss in the features' weights, estimated from one group of rows in `stride`.
    pub(super) fn hessian(&self, curvatures: &Array1<f64>, stride: usize) -> Array2<f64> {
        let mut rows = Array2::zeros((0, self.values.ncols()));
        for group in self.groups.iter().step_by(stride) {
            let mut own = self.values.slice(s![group.clone(), ..]).to_owned();
            let curvatures = curvatures.slice(s![group.clone()]);
            if self.loss == Loss::Softmax {
                own -= &curvatures.dot(&own);
            }
            own *= &curvatures.mapv(f64::sqrt).insert_axis(Axis(1));
            rows.append(Axis(0), own.view())
                .expect("the rows are equally long");
        }
        rows.t().dot(&rows)
            * (self.groups.len() as f64 / self.groups.len().div_ceil(stride).max(1) as f64)
    }
}
