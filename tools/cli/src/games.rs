//! The list of games. Nothing below the command line has one.

use clap::ValueEnum;
use evalsmith_arena::Playable;
use evalsmith_data::Archived;
use evalsmith_engine::reversi::Reversi;
use evalsmith_trainer::Kind;

#[derive(Clone, Copy, ValueEnum)]
pub enum GameName {
    #[value(alias = "othello")]
    Reversi,
}

/// What the commands need of a game.
pub trait Listed: Archived + Playable {
    /// The game as an expression in a bundled bot.
    const IN_BUNDLE: &str;
    /// What a point of score is called.
    const UNIT: &str;
    /// The length of a side of the board.
    const SIZE: usize;

    fn default_recipe(kind: Kind) -> &'static str;
}

impl Listed for Reversi {
    const IN_BUNDLE: &str = "reversi::Reversi";
    const UNIT: &str = "discs";
    const SIZE: usize = 8;

    fn default_recipe(kind: Kind) -> &'static str {
        match kind {
            Kind::Tables => "reversi-tables",
            Kind::Net => "reversi-net",
        }
    }
}

#[derive(clap::Args)]
pub struct GameArgs {
    /// The game (othello is another name for reversi)
    #[arg(value_name = "GAME", ignore_case = true)]
    pub name: GameName,
    /// The size of the board; Reversi has 8 only
    #[arg(long, value_name = "N")]
    size: Option<usize>,
}

impl GameArgs {
    pub fn check<G: Listed>(&self, game: &G) -> anyhow::Result<()> {
        match self.size {
            Some(size) if size != G::SIZE => {
                Err(crate::console::usage(format!("{} is played on size {}, not {size}", game.name(), G::SIZE)))
            }
            _ => Ok(()),
        }
    }
}

/// Evaluates `$body` with `$game` bound to the game that `$args` names.
#[macro_export]
macro_rules! with_game {
    ($args:expr, $game:ident => $body:expr) => {
        match $args.name {
            $crate::games::GameName::Reversi => {
                let $game = &evalsmith_engine::reversi::Reversi;
                $args.check($game).and_then(|()| $body)
            }
        }
    };
}
