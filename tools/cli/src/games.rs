//! The list of games. Nothing below the command line has one.

use crate::console::usage;
use anyhow::{Result, anyhow};
use clap::ValueEnum;
use evalsmith_arena::Playable;
use evalsmith_data::Archived;
use evalsmith_engine::amazons::Amazons;
use evalsmith_engine::gomoku::{Gomoku, Rule};
use evalsmith_engine::reversi::Reversi;
use evalsmith_trainer::Kind;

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

/// Default depths, which cost about the same in every game.
pub struct Depths {
    pub improve: u32,
    pub selfplay: u32,
    pub oracle: u32,
    pub bench: u32,
}

/// What the commands need of a game.
pub trait Listed: Archived + Playable {
    /// What a point of score is called.
    const UNIT: &str;
    const DEPTHS: Depths;
    /// The default for the games of a round of `improve`.
    const GAMES_A_ROUND: u64;

    /// The default model of a one-file bot, where the strongest is too large for that.
    const ONE_FILE_MODEL: Option<&str> = None;
    /// The default memory of a bot's search.
    const BOT_MEGABYTES: u16 = 32;
    /// Whether `solve` looks for a forced win, where it would find the result of perfect play.
    const SOLVES_FOR_WINS: bool = false;

    /// The game as an expression in a bundled bot.
    fn in_bundle(&self) -> String;

    /// The number that row `y`, from 0 at the top, has in a move.
    fn row_number(&self, y: usize) -> usize {
        y + 1
    }

    fn default_recipe(&self, kind: Kind) -> String {
        format!("{}-{}", self.name(), if kind == Kind::Net { "net" } else { "tables" })
    }

    /// The words that name this game in a command.
    fn arguments(&self) -> String {
        let flag = |part: &str| format!(" --{} {part}", if part.parse::<usize>().is_ok() { "size" } else { "rule" });
        self.name().to_string() + &self.variant().split('-').skip(1).map(flag).collect::<String>()
    }
}

impl Listed for Reversi {
    const UNIT: &str = "discs";
    const DEPTHS: Depths = Depths { improve: 4, selfplay: 6, oracle: 10, bench: 12 };
    const GAMES_A_ROUND: u64 = 20_000;
    const ONE_FILE_MODEL: Option<&str> = Some("reversi-tables");

    fn in_bundle(&self) -> String {
        "reversi::Reversi".to_string()
    }
}

impl Listed for Gomoku {
    const UNIT: &str = "points";
    const DEPTHS: Depths = Depths { improve: 6, selfplay: 6, oracle: 12, bench: 12 };
    const GAMES_A_ROUND: u64 = 4000;
    const SOLVES_FOR_WINS: bool = true;

    fn in_bundle(&self) -> String {
        format!("gomoku::Gomoku::new({}, gomoku::Rule::{:?}).unwrap()", evalsmith_engine::Game::size(self), self.rule())
    }
}

impl Listed for Amazons {
    const UNIT: &str = "points";
    const DEPTHS: Depths = Depths { improve: 3, selfplay: 4, oracle: 8, bench: 8 };
    const GAMES_A_ROUND: u64 = 4000;
    // The search ends when its tree is full, and one of 32 MiB is full long before the second is up.
    const BOT_MEGABYTES: u16 = 128;

    fn row_number(&self, y: usize) -> usize {
        evalsmith_engine::Game::size(self) - y
    }

    fn in_bundle(&self) -> String {
        format!("amazons::Amazons::new({}).unwrap()", evalsmith_engine::Game::size(self))
    }
}

/// A game with its size and rule.
#[derive(Clone, Copy)]
pub enum AnyGame {
    Reversi(Reversi),
    Gomoku(Gomoku),
    Amazons(Amazons),
}

impl AnyGame {
    pub fn new(name: GameName, size: Option<usize>, rule: Option<RuleName>) -> Result<AnyGame> {
        let game = match (name, rule) {
            (_, Some(RuleName::Renju)) => {
                return Err(usage("renju is not supported; the rules are freestyle and standard"));
            }
            (GameName::Gomoku, Some(RuleName::Standard)) => {
                Gomoku::new(size.unwrap_or(15), Rule::Standard).map(AnyGame::Gomoku)
            }
            (GameName::Gomoku, _) => Gomoku::new(size.unwrap_or(15), Rule::Freestyle).map(AnyGame::Gomoku),
            (_, Some(_)) => return Err(usage("only gomoku has a --rule")),
            (GameName::Amazons, None) => Amazons::new(size.unwrap_or(8)).map(AnyGame::Amazons),
            (GameName::Reversi, None) => match size {
                None | Some(8) => Ok(AnyGame::Reversi(Reversi)),
                Some(size) => return Err(usage(format!("reversi is played on size 8, not {size}"))),
            },
        };
        game.map_err(|error| usage(error.to_string()))
    }

    /// The game that a stored file names, such as `gomoku-20-standard`.
    pub fn of_variant(variant: &str) -> Result<AnyGame> {
        VariantArgs { size: None, rule: None }.applied_to(variant)
    }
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
    /// The game that a stored file names, with any size or rule that the user gave in place of its own.
    pub fn applied_to(&self, variant: &str) -> Result<AnyGame> {
        let mut parts = variant.split('-');
        let name = GameName::from_str(parts.next().unwrap_or_default(), true)
            .map_err(|_| anyhow!("unknown game {variant:?}"))?;
        let size = self.size.or(parts.clone().find_map(|part| part.parse().ok()));
        let rule = self.rule.or(parts.find_map(|part| RuleName::from_str(part, true).ok()));
        // A file's fault is no mistake in the command line.
        AnyGame::new(name, size, rule).map_err(|error| anyhow!("{error}"))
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
        AnyGame::new(self.name, self.variant.size, self.variant.rule)
    }
}

/// Evaluates `$body` with `$game` bound to the game in `$chosen`, a `Result` of `AnyGame`.
#[macro_export]
macro_rules! with_game {
    ($chosen:expr, $game:ident => $body:expr) => {
        $chosen.and_then(|chosen| match &chosen {
            $crate::games::AnyGame::Reversi($game) => $body,
            $crate::games::AnyGame::Gomoku($game) => $body,
            $crate::games::AnyGame::Amazons($game) => $body,
        })
    };
}
