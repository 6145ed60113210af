//! What a plan needs beyond its runner: a Slurm cluster, and the comparison of its model with the shipped one.

mod chain;
mod comparison;
mod slurm;

pub use chain::{Job, Submission, log_folder, submit};
pub use comparison::{Comparison, compare_with_shipped};
