//! What the page shows of each game beside its pieces.

mod gomoku;

use evalsmith_data::Archived;
use evalsmith_data::list::*;
use evalsmith_engine::botzone::BotzoneGame;
use evalsmith_engine::{Error, Game, Variant};

/// What a board shows beside its pieces. Squares count by rows from the top left.
pub(crate) trait Shown: Archived + BotzoneGame {
    /// The squares of the line that has won.
    fn winning_line(&self, _position: &Self::Position) -> Vec<usize> {
        Vec::new()
    }

    /// The squares on which the mover would lose by a foul.
    fn forbidden(&self, _position: &Self::Position) -> Vec<usize> {
        Vec::new()
    }
}

impl Shown for Reversi {}
impl Shown for Amazons {}
impl Shown for NoGo {}

/// Work that any game can do.
pub(crate) trait Task {
    type Output;

    fn run<G: Shown>(self, game: &G) -> Result<Self::Output, Error>;
}

pub(crate) fn with_game<T: Task>(variant: &str, task: T) -> Result<T::Output, Error> {
    let Variant { size, rule, .. } = variant.parse()?;
    macro_rules! try_each {
        ([$($game:ident)*]) => {$(
            if let Some(game) = $game::with(size, rule.as_deref()).ok().filter(|game| game.variant() == variant) {
                return task.run(&game);
            }
        )*};
    }
    evalsmith_data::with_games!(try_each,);
    Err(Error::new(format!("there is no game {variant:?}")))
}
