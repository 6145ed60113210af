//! Gomoku, freestyle or exactly-five, on boards up to 20x20. Scores are on the scale of [odds](crate::Scale::Odds).

mod board;
mod choices;
mod evaluator;
mod features;
mod hand;
mod position;
mod rules;
mod search;
mod shapes;
#[cfg(test)]
mod tests;

pub use self::evaluator::GomokuEvaluator;
pub use self::features::GomokuFeatures;
pub use self::hand::hand_weights;
pub use self::position::{Point, Position};
pub use self::rules::{Gomoku, Rule};
pub use self::search::GomokuSearcher;
