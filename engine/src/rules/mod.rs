//! What a game is.

pub(crate) mod color;
pub(crate) mod game;
pub(crate) mod notation;
pub(crate) mod scale;

pub use self::color::Color;
pub use self::game::{Evaluator, Game, Line, perft};
pub use self::scale::Scale;
