//! The pages of `--report`.

mod accuracy;
mod boards;
mod chart;
mod contest;
mod learned;
mod page;
mod training;

pub use accuracy::accuracy;
pub use contest::{contest, tuning};
pub use training::training;
