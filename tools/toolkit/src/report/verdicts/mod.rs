//! What a result shows, in words. Each verdict follows from its figures alone, and claims only what a 95% interval
//! or a test bears out.

mod accuracy;
mod matches;
#[cfg(test)]
mod tests;
mod tournament;

pub(super) use accuracy::{Measure, Measured, of_accuracy};
pub(super) use matches::Gain;
pub use matches::{of_match, of_tuning};
pub use tournament::of_tournament;

#[derive(Debug)]
pub struct Finding {
    pub text: String,
    /// Whether the question has its answer, so that more games are not called for.
    pub is_decided: bool,
}

/// Such as `a, b and c`.
fn listed(items: &[String]) -> String {
    match items {
        [rest @ .., last] if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}
