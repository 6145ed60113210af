//! The list of games. Nothing below the command line has one.

use evalsmith_arena::Playable;
use evalsmith_data::Archived;
use evalsmith_engine::amazons::Amazons;
use evalsmith_engine::gomoku::{Gomoku, Rule};
use evalsmith_engine::reversi::Reversi;
use evalsmith_engine::{Error, ErrorKind};
use evalsmith_trainer::Kind;

/// Default depths, which cost about the same in every game.
pub struct Depths {
    pub improve: u32,
    pub selfplay: u32,
    pub oracle: u32,
    pub bench: u32,
}

/// What the commands need of a game.
pub trait Descriptor: Archived + Playable {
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

impl Descriptor for Reversi {
    const UNIT: &str = "discs";
    const DEPTHS: Depths = Depths { improve: 4, selfplay: 6, oracle: 10, bench: 12 };
    const GAMES_A_ROUND: u64 = 20_000;
    const ONE_FILE_MODEL: Option<&str> = Some("reversi-tables");

    fn in_bundle(&self) -> String {
        "reversi::Reversi".to_string()
    }
}

impl Descriptor for Gomoku {
    const UNIT: &str = "points";
    const DEPTHS: Depths = Depths { improve: 6, selfplay: 6, oracle: 12, bench: 12 };
    const GAMES_A_ROUND: u64 = 4000;
    const SOLVES_FOR_WINS: bool = true;

    fn in_bundle(&self) -> String {
        format!("gomoku::Gomoku::new({}, gomoku::Rule::{:?}).unwrap()", evalsmith_engine::Game::size(self), self.rule())
    }
}

impl Descriptor for Amazons {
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
    pub fn new(name: &str, size: Option<usize>, rule: Option<&str>) -> Result<AnyGame, Error> {
        let game = match (name, rule) {
            (_, Some("renju")) => Err(Error::new("renju is not supported; the rules are freestyle and standard")),
            ("gomoku", Some("standard")) => Gomoku::new(size.unwrap_or(15), Rule::Standard).map(AnyGame::Gomoku),
            ("gomoku", _) => Gomoku::new(size.unwrap_or(15), Rule::Freestyle).map(AnyGame::Gomoku),
            (_, Some(_)) => Err(Error::new("only gomoku has a --rule")),
            ("amazons", None) => Amazons::new(size.unwrap_or(8)).map(AnyGame::Amazons),
            ("reversi" | "othello", None) => match size {
                None | Some(8) => Ok(AnyGame::Reversi(Reversi)),
                Some(size) => Err(Error::new(format!("reversi is played on size 8, not {size}"))),
            },
            _ => Err(Error::new(format!("unknown game {name:?}"))),
        };
        game.map_err(|error| error.with_kind(ErrorKind::Usage))
    }

    /// The game that a stored file names, such as `gomoku-20-standard`.
    pub fn of_variant(variant: &str) -> anyhow::Result<AnyGame> {
        Ok(AnyGame::of_variant_with(variant, None, None)?)
    }

    /// The same, with any size or rule that the user gave in place of its own.
    pub fn of_variant_with(variant: &str, size: Option<usize>, rule: Option<&str>) -> Result<AnyGame, Error> {
        let mut parts = variant.split('-');
        let name = parts.next().unwrap_or_default();
        let size = size.or(parts.clone().find_map(|part| part.parse().ok()));
        let rule = rule.or(parts.find(|part| ["standard", "renju"].contains(part)));
        // A file's fault is no mistake in the command line.
        AnyGame::new(name, size, rule).map_err(|error| error.with_kind(ErrorKind::Input))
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
