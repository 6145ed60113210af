//! What tables and nets have in common.

use super::net::NetLearner;
use super::problem::Problem;
use super::recipe::Kind;
use super::samples::Batch;
use super::tables::TableLearner;
use crate::Reporter;
use evalsmith_engine::network::Moment;
use evalsmith_engine::{Error, Values, Weights};

/// Weights in floating point, and the means to improve them.
pub(super) trait Learner: Sync {
    /// Makes pass number `epoch`, from 0, and returns the sum of the errors met on the way.
    fn epoch(&mut self, epoch: u32, report: Reporter) -> Result<f64, Error>;
    /// The scores before quantisation.
    fn predict(&self, moment: Moment, batch: &mut Batch) -> Vec<f32>;
    /// The weights, quantised for the engine.
    fn weights(&self) -> Result<Weights, Error>;
    /// All that changes from epoch to epoch.
    fn state(&self) -> Vec<Vec<f32>>;
    /// Undoes `state`, and says whether the sizes were right.
    fn restore(&mut self, state: &[Vec<f32>]) -> bool;
}

/// A learner of the recipe's kind, which starts from these weights or from nothing.
pub(super) fn learner<'a>(
    problem: &'a Problem<'a>,
    from: Option<&'a Values>,
) -> Result<Box<dyn Learner + 'a>, Error> {
    Ok(match problem.recipe.kind() {
        Kind::Tables => Box::new(TableLearner::new(problem, from)),
        Kind::Net => Box::new(NetLearner::new(problem, from)?),
    })
}

/// Rounds `weight * scale` to an integer type, or says that it does not fit.
#[inline]
pub(super) fn quantise<T: TryFrom<i64>>(weight: f32, scale: f32) -> Result<T, Error> {
    let scaled = f64::from(weight) * f64::from(scale);
    let rounded = T::try_from((scaled + 0.5f64.copysign(scaled)) as i64)
        .ok()
        .filter(|_| scaled.is_finite());
    rounded.ok_or_else(|| {
        Error::new(format!(
            "a weight of {weight:.3e} does not fit in {} bits",
            8 * size_of::<T>()
        ))
    })
}
