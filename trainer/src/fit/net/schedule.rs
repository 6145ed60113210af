//! The learning-rate schedule, as a function of the step.

use crate::fit::recipe::Schedule;

/// Steps over which the learning rate rises at the start, while the first gradients are wild.
const WARM_UP: f32 = 100.0;

/// The share of the recipe's learning rates that applies in step number `step`, from 0, of so many.
pub(super) fn factor(schedule: Schedule, step: usize, steps: usize) -> f32 {
    let done = step as f32 / steps as f32;
    let decay = match schedule {
        Schedule::Linear => 1.0 - done,
        Schedule::Cosine => 0.5 + 0.5 * (std::f32::consts::PI * done).cos(),
    };
    ((step as f32 + 1.0) / WARM_UP).min(1.0) * decay
}
