//! What follows the plan of a sweep: its models are measured, and a verdict is drawn from the figures.

mod errors;
mod result;
mod speed;
#[cfg(test)]
mod tests;
mod verdict;

pub use errors::Gap;
pub use result::{Row, SweepResult, conclude, files};
