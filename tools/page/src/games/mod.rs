//! The games of the page. The toolkit's list needs the trainer and the arena, which WebAssembly has no room for.

mod gomoku;

use evalsmith_data::Archived;
use evalsmith_engine::botzone::BotzoneGame;
use evalsmith_engine::gomoku::{Gomoku, Rule};
use evalsmith_engine::{Error, Game, Variant, amazons::Amazons, nogo::NoGo, reversi::Reversi};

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
    let Variant { name, size, .. } = variant.parse()?;
    let unknown = || Error::new(format!("there is no game {variant:?}"));
    match name.as_str() {
        _ if variant == Reversi.variant() => task.run(&Reversi),
        _ if variant == NoGo.variant() => task.run(&NoGo),
        "amazons" => task.run(&Amazons::new(size.unwrap_or(8))?),
        "gomoku" => {
            let games = [Rule::Freestyle, Rule::Standard, Rule::Renju]
                .map(|rule| Gomoku::new(size.unwrap_or(15), rule));
            task.run(
                &games
                    .into_iter()
                    .flatten()
                    .find(|game| game.variant() == variant)
                    .ok_or_else(unknown)?,
            )
        }
        _ => Err(unknown()),
    }
}
