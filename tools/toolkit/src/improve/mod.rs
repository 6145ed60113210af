//! The improvement loop on a Slurm cluster.

mod chain;
mod slurm;

pub use chain::{Job, Submission, log_folder, submit};
