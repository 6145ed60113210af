//! Ataxx on 7x7, under Botzone's rule or the standard one. Scores are on the scale of [odds](crate::Scale::Odds).

mod board;
mod botzone;
mod features;
mod game;
mod hand;
mod notation;
mod ordering;
mod patterns;
mod repeats;
mod rules;
mod search;
#[cfg(test)]
mod tests;

pub use self::board::Square;
pub use self::features::AtaxxFeatures;
pub use self::hand::hand_weights;
pub use self::patterns::Pattern;
pub use self::rules::{Ataxx, Move, Position, Rule};
pub use self::search::AtaxxSearcher;
