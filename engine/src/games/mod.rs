//! One folder for each game.

pub mod amazons;
pub mod ataxx;
mod digits;
pub mod gomoku;
mod grid_game;
pub mod nogo;
pub mod reversi;

pub use self::grid_game::GridGame;
