//! NoGo on 9x9: Go in which no stone may be captured, and whoever cannot move loses.
//! Scores are on the scale of [odds](crate::Scale::Odds).

mod digits;
mod features;
mod game;
mod groups;
mod hand;
mod ordering;
mod rules;
mod search;
#[cfg(test)]
mod tests;

pub use self::features::NoGoFeatures;
pub use self::hand::hand_weights;
pub use self::rules::{NoGo, Position};
pub use self::search::NoGoSearcher;
