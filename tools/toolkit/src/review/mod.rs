//! Where games were lost: each move against an oracle's choice.

mod choice;
mod games;
mod judge;
mod result;

pub use games::{ReviewPlan, review};
pub use judge::Judge;
pub use result::{Blunder, BotzoneInput, Review, ReviewedGame, ReviewedMove, StageLoss};
