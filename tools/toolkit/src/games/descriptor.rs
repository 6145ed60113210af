//! What the tools need to know about a game, beyond its rules and features.

use crate::export::Exported;
use evalsmith_arena::Playable;
use evalsmith_data::list::Listed;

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
    /// The default model of a one-file bot, where the strongest is too large for that.
    pub one_file_model: Option<&'static str>,
    /// The default memory of a bot's search.
    pub bot_megabytes: u16,
    /// The deepest search that a bot with no clock ends well within Botzone's second.
    pub bot_depth: u32,
    /// Whether `solve` looks for a forced win, where it would find the result of perfect play.
    pub solves_for_wins: bool,
    /// The nodes of each search behind the page's graph, which take a browser a few hundredths of a second.
    pub graph_nodes: u64,
    pub board: BoardStyle,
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
    /// Whether the status says how many pieces each side has.
    pub counts_pieces: bool,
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
        counts_pieces: false,
        prompts: &[],
    };
}

/// What each game of the list supplies.
pub trait Descriptor: Listed + Playable + Exported {
    const ABOUT: &'static About;

    /// The game as an expression in a bundled bot.
    fn expression(&self) -> String;
}
