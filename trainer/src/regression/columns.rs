//! Weights for features that the user computed, and what each feature is worth.

use super::categories::Categories;
use super::data::{Data, Example, Judged};
use super::rows::{Loss, Row};
use super::solver::{Solver, Weights, judge};
use evalsmith_engine::Error;
use ndarray::{Array1, Array2, Axis, s};
use rayon::prelude::*;

/// The ties between stages that are tried, as shares of a stage's rows.
const SMOOTHINGS: [f64; 6] = [1e-4, 1e-3, 1e-2, 0.1, 1.0, 10.0];
/// The tie that is always there, in rows, so that a stage with a handful stays near its neighbours.
const LEAST_SMOOTHING: f64 = 0.01;
/// A feature is collinear if the others explain this share of its variance: a variance inflation factor of 10.
const COLLINEAR: f64 = 0.9;
/// The most weights, in all stages together.
const MAX_WEIGHTS: usize = 10_000_000;
/// The multiplications that may go into the features' gains. Beyond that, they are from a sample of the rows.
const GAIN_WORK: usize = 4_000_000_000;

/// A feature is rare if it occurs in less than this share of the rows, and in fewer than so many of those that judge it.
const RARE: (f64, f64) = (0.01, 30.0);

/// The outcome of [`fit_columns`]. Errors are mean absolute ones for margins, and otherwise log losses.
#[derive(Clone, Debug)]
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
    /// For each feature, the share of the rows, or of the groups, in which it is not 0.
    pub(super) shares: Vec<f64>,
    /// Its gain over those alone.
    pub(super) local_gains: Vec<f64>,
    /// By stage, the weight of each entry of the categorical columns.
    pub(super) entries: Vec<Vec<f64>>,
    /// The gain of each of their tables.
    pub(super) table_gains: Vec<f64>,
    /// The tie between neighbouring stages, as a share of a stage's rows.
    pub(super) smoothing: f64,
    pub(super) collinear: Vec<Collinear>,
}

/// A feature that the others nearly make up.
#[derive(Clone, Debug)]
pub(super) struct Collinear {
    pub(super) feature: usize,
    /// The one that does the most for that.
    pub(super) partner: usize,
    /// The share of its variance that they explain, in the stage where that is greatest.
    pub(super) explained: f64,
}

/// Fits a weight for each feature and stage, on the current rayon pool.
pub fn fit_columns(rows: &[Row], loss: Loss) -> Result<Columns, Error> {
    fit_with(rows, &Categories::default(), loss, None)
}

/// The same with categorical columns, and with a given smoothing in place of one that suits the rows.
pub(super) fn fit_with(
    rows: &[Row],
    categories: &Categories,
    loss: Loss,
    smoothing: Option<f64>,
) -> Result<Columns, Error> {
    let training: Vec<&Row> = rows.iter().filter(|row| !row.is_validation).collect();
    let features = training
        .first()
        .ok_or_else(|| Error::new("there is no row to train on"))?
        .values
        .len();
    let mut scales = Array1::<f64>::zeros(features);
    training.iter().for_each(|row| {
        scales
            .iter_mut()
            .zip(&row.values)
            .for_each(|(sum, &value)| *sum += f64::from(value).powi(2))
    });
    let active = scales.iter().filter(|&&sum| sum > 0.0).count();
    scales.mapv_inplace(|sum| {
        if sum > 0.0 {
            (sum / training.len() as f64).sqrt()
        } else {
            1.0
        }
    });

    let mut is_trained = vec![false; rows.iter().map(|row| row.stage + 1).max().unwrap_or(1)];
    training.iter().for_each(|row| is_trained[row.stage] = true);
    let trained: Vec<usize> = (0..is_trained.len())
        .filter(|&stage| is_trained[stage])
        .collect();
    let nearest = |stage: usize| {
        (0..trained.len())
            .min_by_key(|&own| trained[own].abs_diff(stage))
            .unwrap_or(0)
    };
    let sources: Vec<usize> = (0..is_trained.len()).map(nearest).collect();
    let width = features + categories.seen.len();
    if trained.len() * width > MAX_WEIGHTS {
        let count = trained.len() * width;
        return Err(Error::new(format!(
            "there are {count} weights, and a fit may have {MAX_WEIGHTS}; take fewer stages or smaller tables"
        )));
    }
    let side = |is_validation: bool| -> Vec<Data> {
        let mut stages: Vec<Vec<Example>> = vec![Vec::new(); trained.len()];
        for (index, row) in rows
            .iter()
            .enumerate()
            .filter(|row| row.1.is_validation == is_validation)
        {
            stages[sources[row.stage]].push((row, categories.of_row(index)));
        }
        stages
            .par_iter()
            .map(|rows| Data::new(loss, rows, &scales))
            .collect()
    };
    let has_validation = training.len() < rows.len();
    let fitted = side(false);
    let set_aside = has_validation.then(|| side(true));
    let judges = set_aside.as_ref().unwrap_or(&fitted);

    let mut weights = Weights::zeros((trained.len(), width));
    let mut solver = Solver::new(&fitted, &weights);
    let rows_in_stage = groups(&fitted) / trained.len() as f64;
    let tie = |share: f64| (share * rows_in_stage).max(LEAST_SMOOTHING);
    // With few rows for each weight, the stages cannot be told apart.
    let is_sparse = groups(&fitted) < (3 * active * trained.len()) as f64;
    let first = smoothing.unwrap_or(if is_sparse && trained.len() > 1 && active > 20 {
        1.0
    } else {
        0.0
    });
    solver.solve(&mut weights, tie(first), 0..0);
    if active <= 200 {
        solver = Solver::new(&fitted, &weights);
        solver.solve(&mut weights, tie(first), 0..0);
    }
    let mut chosen = first;
    if smoothing.is_none() && first == 0.0 && trained.len() > 1 {
        let most = tolerable_loss(
            &judge(&fitted, &weights),
            loss,
            active * (trained.len() - 1),
        );
        for share in SMOOTHINGS {
            let mut smoother = weights.clone();
            solver.solve(&mut smoother, tie(share), 0..0);
            if judge(&fitted, &smoother)
                .iter()
                .map(|judged| judged.loss)
                .sum::<f64>()
                > most
            {
                break;
            }
            weights = smoother;
            chosen = share;
        }
    }

    let error = mean_error(judges, &weights);
    let inverses = solver.inverses(0.0);
    let without_table = |entries: std::ops::Range<usize>| {
        let frozen = features + entries.start..features + entries.end;
        let mut weights = weights.clone();
        weights.slice_mut(s![.., frozen.clone()]).fill(0.0);
        solver.solve(&mut weights, tie(chosen), frozen);
        mean_error(judges, &weights) - error
    };
    let occurring = occurrences(&fitted);
    let shares = (&occurring / groups(&fitted)).to_vec();
    let mut worth = gains(judges, &weights, &inverses, &Vec::from_iter(0..features));
    // A few rows that were set aside say nothing of a rare feature, which may yet decide every game that it occurs in.
    let is_rare = |&column: &usize| {
        shares[column] > 0.0 && shares[column] < RARE.0 && worth[column].occurrences < RARE.1
    };
    let rare: Vec<usize> = (0..features).filter(is_rare).collect();
    for (&column, gain) in rare.iter().zip(gains(&fitted, &weights, &inverses, &rare)) {
        worth[column] = gain;
    }
    let columns = Columns {
        weights: sources
            .iter()
            .map(|&own| (&weights.slice(s![own, ..features]) / &scales).to_vec())
            .collect(),
        entries: sources
            .iter()
            .map(|&own| weights.slice(s![own, features..]).to_vec())
            .collect(),
        training_error: mean_error(&fitted, &weights),
        validation_error: has_validation.then_some(error),
        blank_error: mean_error(judges, &Weights::zeros(weights.dim())),
        gains: worth.iter().map(|gain| gain.total / gain.groups).collect(),
        local_gains: worth
            .iter()
            .map(|gain| gain.total / gain.occurrences.max(1.0))
            .collect(),
        shares,
        table_gains: categories
            .tables
            .iter()
            .map(|table| without_table(table.entries.clone()))
            .collect(),
        smoothing: chosen,
        collinear: collinear(&fitted, &inverses),
    };
    let is_finite = columns
        .gains
        .iter()
        .chain(&weights)
        .chain([&error, &columns.blank_error])
        .all(|number| number.is_finite());
    is_finite
        .then_some(columns)
        .ok_or_else(|| Error::new("the fit is not finite; the numbers are too large"))
}

fn groups(stages: &[Data]) -> f64 {
    stages.iter().map(|data| data.groups.len() as f64).sum()
}

fn mean_error(stages: &[Data], weights: &Weights) -> f64 {
    judge(stages, weights)
        .iter()
        .map(|judged| judged.error)
        .sum::<f64>()
        / groups(stages)
}

/// Morozov's discrepancy principle: smoothing may cost as much loss as so many free differences gain by chance.
fn tolerable_loss(unsmoothed: &[Judged], loss: Loss, differences: usize) -> f64 {
    let total = |figure: fn(&Judged) -> f64| unsmoothed.iter().map(figure).sum::<f64>();
    let noise = total(|judged| judged.gradients.dot(&judged.gradients))
        / total(|judged| judged.curvatures.sum());
    total(|judged| judged.loss)
        + differences.saturating_sub(2) as f64 / 2.0
            * if loss == Loss::Softmax { 1.0 } else { noise }
}

/// The inverse of a Hessian, and that Hessian.
type Inverse<'a> = (Array2<f64>, &'a Array2<f64>);

/// For each feature, the number of groups in which it is not 0.
fn occurrences(stages: &[Data]) -> Array1<f64> {
    let mut counts = Array1::zeros(stages[0].values.ncols());
    for data in stages {
        for group in &data.groups {
            for (column, count) in counts.iter_mut().enumerate() {
                let occurs = group.clone().any(|row| data.values[[row, column]] != 0.0);
                *count += f64::from(u8::from(occurs));
            }
        }
    }
    counts
}

/// How much the summed error of some groups rises without a feature.
struct Gain {
    total: f64,
    groups: f64,
    /// Those in which the feature is not 0.
    occurrences: f64,
}

/// The gain of each of these features. The curvature says how the others would make up for it.
fn gains(stages: &[Data], weights: &Weights, inverses: &[Inverse], columns: &[usize]) -> Vec<Gain> {
    if columns.is_empty() {
        return Vec::new();
    }
    let share =
        GAIN_WORK as f64 / (stages.iter().map(Data::size).sum::<usize>() * columns.len()) as f64;
    let of_stage = |(stage, data): (usize, &Data)| {
        let data = data.first_groups((data.groups.len() as f64 * share).ceil() as usize);
        let inverse = &inverses[stage % inverses.len()].0;
        let sums = data.sums(weights.row(stage));
        let shifts = inverse.select(Axis(0), columns).dot(&data.values.t());
        let error = data.judge(&sums).error;
        let occurring = occurrences(std::slice::from_ref(&data));
        let without = |(place, &column): (usize, &usize)| {
            let factor = weights[[stage, column]] / inverse[[column, column]];
            Gain {
                total: data.judge(&(&sums - &shifts.row(place) * factor)).error - error,
                groups: data.groups.len() as f64,
                occurrences: occurring[column],
            }
        };
        columns.iter().enumerate().map(without).collect()
    };
    let all: Vec<Vec<Gain>> = stages.par_iter().enumerate().map(of_stage).collect();
    let summed = |place: usize| Gain {
        total: all.iter().map(|own| own[place].total).sum(),
        groups: all.iter().map(|own| own[place].groups).sum(),
        occurrences: all.iter().map(|own| own[place].occurrences).sum(),
    };
    (0..columns.len()).map(summed).collect()
}

fn collinear(stages: &[Data], inverses: &[Inverse]) -> Vec<Collinear> {
    let features = stages[0].values.ncols();
    let first = stages[0].values.row(0);
    let is_constant = |&column: &usize| {
        stages.iter().all(|data| {
            data.values
                .column(column)
                .iter()
                .all(|&value| value == first[column])
        })
    };
    let bias = (0..features)
        .filter(is_constant)
        .find(|&column| first[column] != 0.0);
    let rows = |stage: usize| {
        if inverses.len() == 1 {
            groups(stages)
        } else {
            stages[stage].groups.len() as f64
        }
    };
    let in_stage = |feature: usize, (inverse, hessian): &Inverse| {
        // What a bias explains is only the feature's mean.
        let mean = bias.map_or(0.0, |bias| {
            hessian[[feature, bias]].powi(2) / hessian[[bias, bias]].max(1e-12)
        });
        let variance = hessian[[feature, feature]] - mean;
        let likeness =
            |other: &usize| inverse[[feature, *other]].abs() / inverse[[*other, *other]].sqrt();
        let others = (0..features).filter(|&other| other != feature && Some(other) != bias);
        let partner = others.max_by(|one, other| likeness(one).total_cmp(&likeness(other)))?;
        let explained = 1.0 - 1.0 / (variance * inverse[[feature, feature]]);
        (variance > 1.0 && explained >= COLLINEAR).then_some(Collinear {
            feature,
            partner,
            explained,
        })
    };
    let worst = |feature: usize| {
        // In a handful of rows anything explains anything.
        let telling = inverses
            .iter()
            .enumerate()
            .filter(|own| rows(own.0) >= 4.0 * features as f64);
        let mut found: Vec<Collinear> = telling
            .clone()
            .filter_map(|own| in_stage(feature, own.1))
            .collect();
        found.sort_by(|one, other| other.explained.total_cmp(&one.explained));
        // The first stages repeat a few positions, and are such a handful too. So over a quarter of the stages must agree.
        found.into_iter().nth(telling.count() / 4)
    };
    (0..features).filter_map(worst).collect()
}
