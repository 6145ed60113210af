//! Reversi (Othello) on 8x8. Scores are disc margins, with the empty squares given to the winner.

mod board;
mod botzone;
mod evaluator;
mod features;
mod folding;
mod game;
mod hand;
mod kernel;
mod lanes;
mod marks;
mod notation;
mod patterns;
mod rules;
mod search;
mod square;
mod stability;
#[cfg(test)]
mod tests;

pub use self::evaluator::ReversiEvaluator;
pub use self::features::ReversiFeatures;
pub use self::hand::hand_weights;
pub use self::patterns::Pattern;
pub use self::rules::{Move, Position, Reversi};
pub use self::search::ReversiSearcher;
pub use self::square::Square;
