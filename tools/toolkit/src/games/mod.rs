//! The list of games, and a descriptor for each. Nothing else matches on a game's name.

mod amazons;
mod gomoku;
mod nogo;
mod reversi;

use evalsmith_engine::{amazons::Amazons, gomoku::Gomoku, nogo::NoGo, reversi::Reversi};

/// Calls a macro with the list of games. The first is the one that is assumed where nothing names a game.
#[macro_export]
macro_rules! with_list {
    ($callback:ident, $($arguments:tt)*) => {
        $crate::$callback! { [Reversi Gomoku Amazons NoGo] $($arguments)* }
    };
}

#[macro_use]
mod dispatch;
mod any;
mod descriptor;
mod exported;
mod facts;
mod jobs;
#[cfg(test)]
mod tests;
mod traits;

with_list!(define_any_game,);

pub use descriptor::{About, BoardStyle, Depths, Descriptor, Matches, Rounds};
pub use traits::{AnyFeatures, AnySearcher};
