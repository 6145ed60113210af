//! The pages of `--report`.

mod accuracy;
mod board;
mod contest;
mod links;
mod review;
pub mod tournament;
mod training;

pub use accuracy::accuracy;
pub use board::board_svg;
pub use contest::{contest, tuning};
pub use review::review;
pub use training::training;
