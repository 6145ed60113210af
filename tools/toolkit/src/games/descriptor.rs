//! What the tools need to know about a game, beyond its rules and features.

use crate::export::Exported;
use evalsmith_arena::{GtpDialect, OpeningSource, Playable, Protocol, Rung};
use evalsmith_data::Archived;
use evalsmith_engine::Error;
use evalsmith_engine::botzone::BotzoneGame;
use serde::Serialize;

/// The facts about a game that hold for every size and rule.
#[derive(Debug)]
pub struct About {
    /// As [`Game::name`](evalsmith_engine::Game::name) gives it.
    pub name: &'static str,
    /// Other names that commands take.
    pub aliases: &'static [&'static str],
    /// The name in a sentence.
    pub title: &'static str,
    /// The sizes of the board in words, with the usual one, if there is a choice.
    pub sizes: Option<&'static str>,
    /// Each rule's name and what it means, the usual one first, if there is a choice.
    pub rules: &'static [(&'static str, &'static str)],
    /// The variants that the play page offers.
    pub variants: &'static [&'static str],
    /// What a point of score is called.
    pub unit: &'static str,
    pub depths: Depths,
    pub rounds: Rounds,
    /// The fixed opponents, from the weakest.
    pub ladder: &'static [Rung],
    /// About how many moves the players of a match make in a game on the usual board.
    pub usual_plies: u32,
    /// The default model of a one-file bot, where the strongest is too large for that.
    pub one_file_model: Option<&'static str>,
    /// The default memory of a bot's search.
    pub bot_megabytes: u16,
    /// Whether `solve` looks for a forced win, where it would find the result of perfect play.
    pub solves_for_wins: bool,
    /// The nodes of each search behind the page's graph, which take a browser a few hundredths of a second.
    pub graph_nodes: u64,
    pub board: BoardStyle,
}

/// Default depths, which cost about the same in every game.
#[derive(Debug)]
pub struct Depths {
    pub improve: u32,
    pub selfplay: u32,
    pub oracle: u32,
    pub bench: u32,
}

/// The defaults for a round of `improve`, as [`Improvement`](evalsmith_arena::Improvement) has them.
#[derive(Debug)]
pub struct Rounds {
    pub games: u64,
    pub deeper: u32,
    pub window: u32,
    pub off_path: u32,
}

impl Rounds {
    pub const fn of(games: u64) -> Rounds {
        Rounds {
            games,
            deeper: 4,
            window: 4,
            off_path: 10,
        }
    }
}

/// How a board is labelled and shown.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct BoardStyle {
    /// The letters of the columns, from the left.
    pub columns: &'static str,
    /// Whether row 1 is at the bottom.
    pub rows_from_bottom: bool,
    /// Whether the board is green cloth, where it would be wood.
    pub is_green: bool,
    /// Whether the legal moves are marked, which is no help where every empty point is one.
    pub marks_moves: bool,
    /// What to do next, for a move that takes several clicks.
    pub prompts: &'static [&'static str],
}

impl BoardStyle {
    /// Wood, with a1 at the top left and the legal moves marked.
    pub const PLAIN: BoardStyle = BoardStyle {
        columns: "abcdefghijklmnopqrstuvwxyz",
        rows_from_bottom: false,
        is_green: false,
        marks_moves: true,
        prompts: &[],
    };
}

/// How a game's matches are played: the answers of [`Playable`], which only the arena's own games can implement.
#[derive(Clone, Copy, Debug)]
pub struct Matches {
    pub gtp_dialect: Option<GtpDialect>,
    /// The protocols that it speaks beside Botzone's and GTP.
    pub protocols: &'static [Protocol],
    pub gomocup_rule: u32,
    pub openings: OpeningSource,
}

impl Matches {
    /// Botzone's protocol alone, from random openings.
    pub const PLAIN: Matches = Matches {
        gtp_dialect: None,
        protocols: &[],
        gomocup_rule: 0,
        openings: OpeningSource::RANDOM,
    };

    pub fn of<G: Playable>(game: &G) -> Matches {
        Matches {
            gtp_dialect: game.gtp_dialect(),
            protocols: game.protocols(),
            gomocup_rule: game.gomocup_rule(),
            openings: game.opening_source(),
        }
    }
}

/// What each game of the list supplies.
pub trait Descriptor: Archived + BotzoneGame + Exported + Copy {
    const ABOUT: &'static About;

    /// The game with this size and rule, where `None` is the usual one. The rule is one of [`About::rules`].
    fn with(size: Option<usize>, rule: Option<&str>) -> Result<Self, Error>;

    /// The game as an expression in a bundled bot.
    fn expression(&self) -> String;

    fn matches(&self) -> Matches;

    /// The game at the size and under the rule that a Gomocup manager asks for, if it speaks that protocol.
    fn for_gomocup(&self, _size: usize, _rule: u32) -> Result<Self, Error> {
        Err(Error::new(format!(
            "{} has no other size or rule",
            self.name()
        )))
    }
}
