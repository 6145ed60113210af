//! New data from searches: self-play, labels and opening books.

mod book;
mod label;
mod off_path;
mod opening;
mod selfplay;

pub use book::{BookPlan, build_book};
pub use label::{Labelling, label};
pub(crate) use off_path::OFF_PATH_NOTE;
pub use opening::{OpeningPlan, label_opening};
pub use selfplay::{SelfPlay, selfplay};
