//! The pages of `--report`.

mod accuracy;
pub(crate) mod boards;
pub(crate) mod chart;
mod contest;
pub(crate) mod learned;
pub(crate) mod page;
mod training;

pub use accuracy::accuracy;
pub use contest::{contest, tuning};
pub use training::training;
