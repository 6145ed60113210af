//! Weights for features that the user computed, by the trainer's own losses.
//!
//! Such features are few, dense and alike, which would make plain gradient descent crawl.
//! So each step is scaled by the inverse of the curvature.

use crate::fit::algebra::inverse;
use crate::fit::gradient;
use crate::fit::recipe::Fit;
use evalsmith_engine::{Error, Scale};
use ndarray::{Array1, Array2, Axis};
use rayon::prelude::*;
use serde::Serialize;
use std::ops::Range;

const MOST_STEPS: usize = 60;
/// A stage is drawn towards the fit over all stages as if by this many rows.
const SMOOTHING: f64 = 2.0;
/// Just enough of an L2 penalty to keep weights finite where the data would part perfectly.
const RIDGE: f64 = 1e-3;
/// The rows of the fit over all stages.
const POOLED_ROWS: usize = 100_000;

/// What a weighted sum should predict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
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

/// The outcome of [`fit_columns`]. Errors are mean absolute ones for margins, and otherwise log losses.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Columns {
    /// By stage and feature. A stage with no rows has those of the nearest that has some.
    pub weights: Vec<Vec<f64>>,
    /// The error on the rows that were fitted.
    pub training_error: f64,
    /// The error on those set aside, if there are any.
    pub validation_error: Option<f64>,
    /// The error of predicting 0 there, or else on the others.
    pub blank_error: f64,
    /// For each feature, how much that error rises if the others have to do without it.
    pub gains: Vec<f64>,
}

/// Rows as a matrix, with each feature scaled to a root mean square of 1.
struct Data {
    loss: Loss,
    values: Array2<f64>,
    labels: Vec<f32>,
    groups: Vec<Range<usize>>,
}

impl Data {
    fn new(loss: Loss, rows: &[&Row], scales: &Array1<f64>) -> Data {
        let values = Array2::from_shape_fn((rows.len(), scales.len()), |(row, column)| {
            f64::from(rows[row].values[column]) / scales[column]
        });
        let runs = rows.chunk_by(|one, other| loss == Loss::Softmax && one.group == other.group);
        let groups = runs.scan(0, |end, run| Some(std::mem::replace(end, *end + run.len())..*end));
        Data { loss, values, labels: rows.iter().map(|row| row.label).collect(), groups: groups.collect() }
    }

    /// The summed error, and each row's negative gradient and curvature.
    fn judge(&self, weights: &Array1<f64>) -> (f64, Array1<f64>, Array1<f64>) {
        let sums = self.values.dot(weights);
        let (mut error, mut gradients, mut curvatures) = (0.0, Array1::zeros(sums.len()), Array1::zeros(sums.len()));
        for rows in &self.groups {
            let best = rows.clone().map(|row| sums[row]).fold(f64::MIN, f64::max);
            let total: f64 =
                if self.loss == Loss::Softmax { rows.clone().map(|row| (sums[row] - best).exp()).sum() } else { 1.0 };
            let labels: f64 = self.labels[rows.clone()].iter().map(|&label| f64::from(label)).sum();
            for row in rows.clone() {
                let (sum, label) = (sums[row] as f32, self.labels[row]);
                let (own_error, own_gradient, curvature) = match self.loss {
                    Loss::Margin => {
                        let (clip, error) = (Fit::default().clip as f32, Scale::Margin.error(sum, label));
                        (error, gradient(Scale::Margin, sum, label, clip), clip / error.max(clip))
                    }
                    Loss::Odds => {
                        let (score, truth) = (sum * Scale::POINTS_PER_LOGIT, Scale::Odds.score(label));
                        let chance = Scale::Odds.expectation(score);
                        (Scale::Odds.error(score, truth), label - chance, chance * (1.0 - chance) + 1e-4)
                    }
                    Loss::Softmax => {
                        let (logarithm, share) = ((sums[row] - best - total.ln()) as f32, label / labels as f32);
                        (-share * logarithm, share - logarithm.exp(), logarithm.exp())
                    }
                };
                (error, gradients[row], curvatures[row]) =
                    (error + f64::from(own_error), own_gradient.into(), curvature.into());
            }
        }
        (error, gradients, curvatures)
    }

    /// The best weights under an L2 penalty of `strength` towards `prior`, and the inverse of the curvature there.
    fn fit(&self, prior: &Array1<f64>, strength: f64) -> (Array1<f64>, Array2<f64>) {
        let (mut weights, mut spread) = (prior.clone(), Array2::eye(prior.len()));
        for _ in 0..MOST_STEPS {
            let (_, gradients, curvatures) = self.judge(&weights);
            let mut centred = self.values.clone();
            for rows in self.groups.iter().filter(|_| self.loss == Loss::Softmax) {
                let mut choices = centred.slice_mut(ndarray::s![rows.clone(), ..]);
                choices -= &curvatures.slice(ndarray::s![rows.clone()]).dot(&choices);
            }
            centred *= &curvatures.mapv(f64::sqrt).insert_axis(Axis(1));
            spread = inverse(&(centred.t().dot(&centred) + strength * Array2::eye(prior.len())));
            let step = spread.dot(&(self.values.t().dot(&gradients) - strength * (&weights - prior)));
            // Odds level off, so a long step on their curvature would overshoot.
            let reach = self.values.dot(&step).mapv(|change| change * change).mean().unwrap_or(0.0).sqrt();
            weights.scaled_add(if self.loss == Loss::Margin { 1.0 } else { 1.0 / reach.max(1.0) }, &step);
            if reach < 1e-5 {
                break;
            }
        }
        (weights, spread)
    }
}

/// Fits a weight for each feature and stage, on the current rayon pool.
pub fn fit_columns(rows: &[Row], loss: Loss) -> Result<Columns, Error> {
    let training: Vec<&Row> = rows.iter().filter(|row| !row.is_validation).collect();
    let features = training.first().ok_or_else(|| Error::new("there is no row to train on"))?.values.len();
    let scale = |column: usize| {
        (training.iter().map(|row| f64::from(row.values[column]).powi(2)).sum::<f64>() / training.len() as f64).sqrt()
    };
    let scales =
        Array1::from_shape_fn(features, |column| Some(scale(column)).filter(|&scale| scale > 0.0).unwrap_or(1.0));
    let groups = training.chunk_by(|one, other| loss == Loss::Softmax && one.group == other.group);
    let pooled: Vec<&Row> = groups.step_by(training.len().div_ceil(POOLED_ROWS) | 1).flatten().copied().collect();
    let prior = Data::new(loss, &pooled, &scales).fit(&Array1::zeros(features), RIDGE).0;

    let mut stages = vec![[Vec::new(), Vec::new()]; rows.iter().map(|row| row.stage + 1).max().unwrap_or(1)];
    rows.iter().for_each(|row| stages[row.stage][usize::from(row.is_validation)].push(row));
    let has_validation = training.len() < rows.len();
    let fit_stage = |sides: &[Vec<&Row>; 2]| {
        let sides = sides.each_ref().map(|rows| Data::new(loss, rows, &scales));
        let (weights, spread) =
            sides[0].fit(&prior, if sides[0].labels.len() < 50 * features { SMOOTHING } else { RIDGE });
        let error = |weights: &Array1<f64>| sides[usize::from(has_validation)].judge(weights).0;
        // At the optimum, the curvature says how the others would make up for a feature.
        let without =
            |column: usize| error(&(&weights - &spread.column(column) * (weights[column] / spread[[column, column]])));
        let errors = [sides[0].judge(&weights).0, error(&weights), error(&Array1::zeros(features))];
        let errors: Array1<f64> = errors.into_iter().chain((0..features).map(without)).collect();
        ((weights / &scales).to_vec(), errors, sides.map(|side| side.groups.len() as f64))
    };
    let fitted: Vec<_> = stages.par_iter().with_max_len(1).map(fit_stage).collect();
    let errors = fitted.iter().fold(Array1::<f64>::zeros(3 + features), |sum, stage| sum + &stage.1);
    let count = |side: bool| fitted.iter().map(|stage| stage.2[usize::from(side)]).sum::<f64>();
    let nearest = |stage: usize| {
        (0..stages.len()).filter(|&other| !stages[other][0].is_empty()).min_by_key(|other| other.abs_diff(stage))
    };
    if !errors.iter().all(|error| error.is_finite()) {
        return Err(Error::new("the fit is not finite; the numbers are too large"));
    }
    Ok(Columns {
        weights: (0..stages.len()).filter_map(nearest).map(|stage| fitted[stage].0.clone()).collect(),
        training_error: errors[0] / count(false),
        validation_error: has_validation.then(|| errors[1] / count(true)),
        blank_error: errors[2] / count(has_validation),
        gains: (0..features).map(|column| (errors[3 + column] - errors[1]) / count(has_validation)).collect(),
    })
}
