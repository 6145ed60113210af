//! The one list of the games that ship, and how each is made from a size and a rule.

use super::Archived;
use evalsmith_engine::Error;
use evalsmith_engine::ataxx;
use evalsmith_engine::gomoku::Rule;

pub use evalsmith_engine::{
    amazons::Amazons, ataxx::Ataxx, gomoku::Gomoku, nogo::NoGo, reversi::Reversi,
};

/// Calls a macro with the games' types, which [`list`](crate::list) has. The first is the one that is assumed where
/// nothing names a game.
#[macro_export]
macro_rules! with_games {
    ($callback:ident, $($arguments:tt)*) => {
        $callback! { [Reversi Gomoku Amazons NoGo Ataxx] $($arguments)* }
    };
}

/// A game of the list.
pub trait Listed: Archived + Copy {
    /// The sizes beside the usual one that a file which names no size may be of.
    const OTHER_SIZES: &[usize] = &[];

    /// The game with this size and rule, where `None` is the usual one. A game that has no choice ignores them.
    fn with(size: Option<usize>, rule: Option<&str>) -> Result<Self, Error>;
}

impl Listed for Reversi {
    fn with(_size: Option<usize>, _rule: Option<&str>) -> Result<Reversi, Error> {
        Ok(Reversi)
    }
}

impl Listed for Gomoku {
    fn with(size: Option<usize>, rule: Option<&str>) -> Result<Gomoku, Error> {
        let rule = match rule {
            None | Some("freestyle") => Rule::Freestyle,
            Some("standard") => Rule::Standard,
            Some("renju") => Rule::Renju,
            Some("swap") => return Gomoku::with_swap(size.unwrap_or(15)),
            Some(other) => return Err(Error::new(format!("gomoku has no rule {other:?}"))),
        };
        Gomoku::new(size.unwrap_or(15), rule)
    }
}

impl Listed for Amazons {
    const OTHER_SIZES: &[usize] = &[10];

    fn with(size: Option<usize>, _rule: Option<&str>) -> Result<Amazons, Error> {
        Amazons::new(size.unwrap_or(8))
    }
}

impl Listed for NoGo {
    fn with(_size: Option<usize>, _rule: Option<&str>) -> Result<NoGo, Error> {
        Ok(NoGo)
    }
}

impl Listed for Ataxx {
    fn with(_size: Option<usize>, rule: Option<&str>) -> Result<Ataxx, Error> {
        match rule {
            None | Some("botzone") => Ok(Ataxx(ataxx::Rule::Botzone)),
            Some("standard") => Ok(Ataxx(ataxx::Rule::Standard)),
            Some(other) => Err(Error::new(format!("ataxx has no rule {other:?}"))),
        }
    }
}
