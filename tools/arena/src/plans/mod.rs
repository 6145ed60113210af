//! Plans: jobs that name each other's outputs, with rounds, and the one runner for them.

mod augmented;
mod check;
mod document;
mod folder;
mod improvement;
mod pace;
mod pilot;
mod plan;
mod record;
mod released;
mod result;
mod run;
mod schedule;
mod stages;
mod sweep;
mod timing;
mod variants;
mod variation;
mod volume;
mod worker;

pub use augmented::{Train, train};
pub use improvement::{Improvement, improve};
pub use pace::Amount;
pub use plan::{Plan, shipped_plans};
pub use result::{Round, RunResult, StepResult};
pub use run::{Request, Run};
pub use stages::{Stage, run_stage};
pub use sweep::Sweep;
pub use variants::SweepVariant;
pub use variation::Vary;
