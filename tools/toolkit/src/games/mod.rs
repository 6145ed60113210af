//! A descriptor for each game of the list. Nothing else matches on a game's name.

mod amazons;
mod ataxx;
mod gomoku;
mod nogo;
mod reversi;

use evalsmith_data::list::*;
use evalsmith_data::with_games;

#[macro_use]
mod dispatch;
mod any;
mod descriptor;
mod exported;
mod facts;

#[cfg(test)]
mod tests;
mod traits;

with_games!(define_any_game,);

pub use descriptor::{About, BoardStyle, Descriptor};
pub use traits::{AnyFeatures, AnySearcher};
