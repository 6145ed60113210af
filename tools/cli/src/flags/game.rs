//! The flags that choose a game.

use anyhow::Result;
use clap::ValueEnum;
use evalsmith_toolkit::games::AnyGame;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum GameName {
    #[value(alias = "othello")]
    Reversi,
    Gomoku,
    Amazons,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum RuleName {
    /// Five or more in a row win
    Freestyle,
    /// Exactly five win
    Standard,
    #[value(hide = true)]
    Renju,
}

#[derive(clap::Args)]
pub struct VariantArgs {
    /// The size of the board: 5 to 20 for gomoku [default: 15], and 8 or 10 for amazons [default: 8]
    #[arg(long, value_name = "N")]
    pub size: Option<usize>,
    /// What wins in gomoku [default: freestyle]
    #[arg(long, ignore_case = true)]
    pub rule: Option<RuleName>,
}

impl VariantArgs {
    fn rule(&self) -> Option<&'static str> {
        self.rule.map(|rule| ["freestyle", "standard", "renju"][rule as usize])
    }

    pub fn choose(&self, name: GameName) -> Result<AnyGame> {
        Ok(AnyGame::new(["reversi", "gomoku", "amazons"][name as usize], self.size, self.rule())?)
    }

    /// The game that a stored file names, with any size or rule that the user gave in place of its own.
    pub fn applied_to(&self, variant: &str) -> Result<AnyGame> {
        Ok(AnyGame::of_variant_with(variant, self.size, self.rule())?)
    }
}

#[derive(clap::Args)]
pub struct GameArgs {
    /// The game (othello is another name for reversi)
    #[arg(value_name = "GAME", ignore_case = true)]
    pub name: GameName,
    #[command(flatten)]
    variant: VariantArgs,
}

impl GameArgs {
    pub fn choose(&self) -> Result<AnyGame> {
        self.variant.choose(self.name)
    }
}
