//! What the page shows of each game beside its pieces.

mod gomoku;

use evalsmith_data::Archived;
use evalsmith_data::list::*;
use evalsmith_engine::botzone::BotzoneGame;
use evalsmith_engine::{Error, Game, Variant, ataxx};

/// What a board shows beside its pieces. Squares count by rows from the top left.
pub(crate) trait Shown: Archived + BotzoneGame {
    /// The squares that are clicked to make a move. A pass and a swap have none.
    fn clicks(&self, played: Self::Move) -> Vec<usize> {
        let coordinates = self.coordinates(played);
        let places = coordinates.chunks(2).filter(|place| place[0] >= 0);
        places
            .map(|place| place[1] as usize * self.size() + place[0] as usize)
            .collect()
    }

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

impl Shown for Ataxx {
    fn clicks(&self, played: ataxx::Move) -> Vec<usize> {
        let places = played.squares().into_iter().map(ataxx::Square::coordinates);
        places.map(|[x, y]| y * self.size() + x).collect()
    }
}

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
