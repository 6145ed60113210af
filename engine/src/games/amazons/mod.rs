//! The Game of the Amazons, on 8x8 and 10x10. Scores are on the scale of [odds](crate::Scale::Odds).

/// Evaluates `$body` with `$board` bound to the position's board, in the type of the game's size.
macro_rules! with_board {
    ($game:expr, $position:expr, $board:ident => $body:expr) => {
        if $game.size == 8 {
            let $board = $position.board.cast::<u64>();
            $body
        } else {
            let $board = $position.board;
            $body
        }
    };
}

mod blocks;
mod board;
mod botzone;
mod evaluator;
mod features;
mod flood;
mod game;
mod hand;
mod notation;
mod policy;
mod race;
mod roles;
mod rules;
mod search;
mod terms;
#[cfg(test)]
mod tests;

pub use self::evaluator::AmazonsEvaluator;
pub use self::features::AmazonsFeatures;
pub use self::hand::hand_weights;
pub use self::rules::{Amazons, Move, Position};
pub use self::search::AmazonsSearcher;
