//! The pages of `--report`.

mod accuracy;
mod board;
mod command;
mod contest;
mod links;
mod rerun;
mod review;
mod sweep;
pub mod tournament;
mod training;
mod tuning;
pub mod verdicts;

pub use accuracy::accuracy;
pub use board::board_svg;
pub use command::Referee;
pub(crate) use command::relative;
pub use contest::contest;
pub use rerun::{Need, Rerun, Step};
pub use review::review;
pub use sweep::sweep;
pub use training::training;
pub use tuning::{TuneSettings, tuning};
