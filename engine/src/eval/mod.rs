//! From a position to a score.

pub(crate) mod features;
pub(crate) mod network;
pub(crate) mod pruning;
pub(crate) mod sections;
#[cfg(test)]
pub(crate) mod tests;
pub(crate) mod weights;

pub use self::features::{Extracted, Features};
pub use self::network::{Net, NetStage};
pub use self::pruning::ErrorModel;
pub use self::weights::{Shape, Tables, Values, Weights};
