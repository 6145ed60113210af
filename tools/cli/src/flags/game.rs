//! The flags that choose a game.

use super::Named;
use anyhow::Result;
use clap::builder::PossibleValue;
use clap::{Arg, ValueEnum};
use evalsmith_engine::Game;
use evalsmith_toolkit::games::{About, AnyGame};
use std::fmt::Display;
use std::sync::LazyLock;

/// One of the list of games.
#[derive(Clone, Copy)]
pub struct GameName(pub &'static About);

impl ValueEnum for GameName {
    fn value_variants<'a>() -> &'a [GameName] {
        static NAMES: LazyLock<Vec<GameName>> =
            LazyLock::new(|| AnyGame::list().map(GameName).collect());
        &NAMES
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.0.name).aliases(self.0.aliases))
    }
}

impl Default for GameName {
    fn default() -> GameName {
        GameName::value_variants()[0]
    }
}

/// A flag's help, followed by its default in each game.
pub fn by_game<T: Display>(help: &str, default: fn(AnyGame) -> T) -> String {
    let games = AnyGame::list().filter_map(|about| AnyGame::new(about.name, None, None).ok());
    let defaults: Vec<String> = games
        .map(|game| format!("{} for {}", default(game), game.name()))
        .collect();
    format!("{help} [default: {}]", defaults.join(", "))
}

/// The same for a flag of a job's settings, which know no list of games.
pub fn with_defaults<T: Display>(flag: Arg, default: fn(AnyGame) -> T) -> Arg {
    let help = flag.get_help().map(ToString::to_string).unwrap_or_default();
    flag.help(by_game(&help, default))
}

fn size_help() -> String {
    let sizes =
        AnyGame::list().filter_map(|about| Some(format!("for {}, {}", about.name, about.sizes?)));
    format!(
        "The size of the board, unless it is the model's own: {}",
        sizes.collect::<Vec<_>>().join("; ")
    )
}

fn rule_help() -> String {
    let of_game = |about: &About| {
        let rules: Vec<String> = about
            .rules
            .iter()
            .map(|(name, meaning)| format!("{name} ({meaning})"))
            .collect();
        Some(format!(
            "in {}, {} [default: {}]",
            about.name,
            rules.join(" or "),
            about.rules.first()?.0
        ))
    };
    format!(
        "What wins, unless it is as for the model: {}",
        AnyGame::list()
            .filter_map(of_game)
            .collect::<Vec<_>>()
            .join("; ")
    )
}

#[derive(clap::Args)]
pub struct VariantArgs {
    #[arg(long, value_name = "N", help = size_help())]
    pub size: Option<usize>,
    #[arg(long, help = rule_help())]
    pub rule: Option<String>,
}

impl VariantArgs {
    /// A size or rule that is not given is that of the programs or models that the command names.
    pub fn choose(&self, name: GameName, named: &Named) -> Result<AnyGame> {
        Ok(AnyGame::for_players(
            name.0.name,
            self.size,
            self.rule.as_deref(),
            &named.models,
            &named.protocols,
        )?)
    }

    /// The game that a stored file names, with any size or rule that the user gave in place of its own.
    pub fn applied_to(&self, variant: &str) -> Result<AnyGame> {
        Ok(AnyGame::of_variant_with(
            variant,
            self.size,
            self.rule.as_deref(),
        )?)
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
    pub fn choose(&self, named: &Named) -> Result<AnyGame> {
        self.variant.choose(self.name, named)
    }
}
