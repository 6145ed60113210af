//! One folder for each game.

pub mod amazons;
pub mod gomoku;
pub mod reversi;
