//! Training a net. It follows the operations of the engine's `Plan`, and knows no list of layers.

mod adam;
mod changes;
mod embeddings;
mod epoch;
mod float;
mod learner;
mod moves;
mod parameters;
mod pass;
mod pool;
mod schedule;
mod tasks;
mod tensors;
#[cfg(test)]
mod tests;

pub use float::FloatNetwork;
pub(super) use learner::NetLearner;
