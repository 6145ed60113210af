//! The flags that say who has the rules of a run: one of our games, or a judge.

use super::{GameName, Named, VariantArgs};
use anyhow::Result;
use evalsmith_toolkit::games::AnyGame;
use evalsmith_toolkit::report::Referee;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct RefereeArgs {
    /// The game (othello is another name for reversi)
    #[arg(
        value_name = "GAME",
        ignore_case = true,
        required_unless_present = "judge"
    )]
    name: Option<GameName>,
    #[command(flatten)]
    variant: VariantArgs,
    /// In place of GAME, the Botzone judge of any game for two, as a source or a program; the players are then Botzone bots
    #[arg(long, value_name = "FILE", conflicts_with_all = ["name", "size", "rule"])]
    judge: Option<PathBuf>,
}

impl RefereeArgs {
    /// Under a judge any game serves, since its rules are not asked.
    pub fn choose(&self, named: &Named) -> Result<AnyGame> {
        match self.name {
            Some(name) => self.variant.choose(name, named),
            None => self.variant.choose(GameName::default(), &Named::default()),
        }
    }

    pub fn judge(&self) -> Option<&Path> {
        self.judge.as_deref()
    }

    pub fn referee<'a>(&'a self, game: &'a AnyGame) -> Referee<'a> {
        self.judge().map_or(Referee::Game(game), Referee::Judge)
    }
}
