//! Gomoku, freestyle, exactly-five or renju, on boards up to 20x20. Scores are on the scale of [odds](crate::Scale::Odds).

mod accumulator;
mod board;
mod botzone;
mod choices;
mod evaluator;
mod features;
mod fouls;
mod game;
mod hand;
mod lines;
mod local;
mod notation;
mod point_rows;
mod position;
mod rules;
mod search;
mod shapes;
mod swap;
#[cfg(test)]
mod tests;

pub use self::evaluator::GomokuEvaluator;
pub use self::features::GomokuFeatures;
pub use self::hand::{hand_ordering, hand_weights};
pub use self::position::{Point, Position, Rule};
pub use self::rules::Gomoku;
pub use self::search::GomokuSearcher;
