//! From a position to a score.

mod evaluator;
pub(crate) mod features;
mod lessons;
pub mod network;
mod overflow; // not bundled
pub(crate) mod patterns;
pub(crate) mod pruning;
pub(crate) mod scorer;
pub(crate) mod sections;
#[cfg(test)]
pub(crate) mod tests;
pub(crate) mod weights;

pub use self::evaluator::ModelEvaluator;
pub use self::features::{Decision, Extracted, Features};
pub use self::lessons::{Lessons, ListedDecision, Run};
pub use self::network::Network;
pub use self::overflow::check_sums; // not bundled
pub use self::pruning::ErrorModel;
pub use self::sections::Reader as SectionReader;
pub use self::weights::{Shape, Tables, Values, Weights};
