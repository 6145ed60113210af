//! The results of a search and of a solve, with moves as text.

use crate::games::{AnyGame, AnyMove, AnyPosition};
use evalsmith_data::{LabelKind, Record};
use evalsmith_engine::{Analysis, Game, Variation};
use serde::Serialize;

fn move_texts(game: &AnyGame, moves: &[AnyMove]) -> Vec<String> {
    moves.iter().map(|&played| game.move_text(played)).collect()
}

/// What a search found in a position. Scores are for the side to move.
#[derive(Clone, Debug, Serialize)]
pub struct SearchResult {
    pub score: f32,
    /// `None` once the game is over.
    #[serde(rename = "move")]
    pub best: Option<String>,
    /// The principal variation.
    pub line: Vec<String>,
    /// In the order of the alphabet.
    pub legal_moves: Vec<String>,
    pub to_move: &'static str,
    pub board: String,
    pub depth: u32,
    pub exact: bool,
    pub nodes: u64,
    pub seconds: f64,
    /// The best moves, where they were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variations: Option<Vec<RankedMove>>,
}

/// One of the best moves.
#[derive(Clone, Debug, Serialize)]
pub struct RankedMove {
    #[serde(rename = "move")]
    pub played: String,
    pub score: f32,
    pub exact: bool,
    pub line: Vec<String>,
}

impl SearchResult {
    pub fn new(
        game: &AnyGame,
        position: &AnyPosition,
        analysis: &Analysis<AnyMove>,
        seconds: f64,
    ) -> SearchResult {
        let mut legal_moves = move_texts(game, &game.legal_moves(position));
        legal_moves.sort();
        SearchResult {
            score: analysis.score,
            best: analysis.best.map(|best| game.move_text(best)),
            line: move_texts(game, &analysis.pv),
            legal_moves,
            to_move: game.to_move(position).name(),
            board: game.board_text(position),
            depth: analysis.depth,
            exact: analysis.exact,
            nodes: analysis.nodes,
            seconds,
            variations: None,
        }
    }

    /// The same result with [`Analysis::variations`].
    pub fn with_variations(self, game: &AnyGame, analysis: &Analysis<AnyMove>) -> SearchResult {
        let ranked = |variation: &Variation<AnyMove>| RankedMove {
            played: game.move_text(variation.played),
            score: variation.score,
            exact: variation.exact,
            line: move_texts(game, &variation.pv),
        };
        SearchResult {
            variations: Some(analysis.variations.iter().map(ranked).collect()),
            ..self
        }
    }
}

/// What a solve found in the last position of a record. Without a proof it has no move or score.
#[derive(Clone, Debug, Serialize)]
pub struct Solution {
    #[serde(rename = "move")]
    pub best: Option<String>,
    pub score: Option<i32>,
    pub solved: bool,
    /// A forced win, from a search that spells one out.
    pub line: Vec<String>,
    /// The most plies that the game can still last.
    pub empties: usize,
    /// Whether the score and the move are those of the record, if it gives an exact score.
    pub agrees: Option<bool>,
    pub nodes: u64,
    pub seconds: f64,
}

impl Solution {
    pub fn new(
        game: &AnyGame,
        record: &Record<AnyGame>,
        analysis: &Analysis<AnyMove>,
        seconds: f64,
    ) -> Solution {
        let proof = Some(analysis).filter(|analysis| analysis.exact);
        Solution {
            best: proof
                .and_then(|proof| proof.best)
                .map(|best| game.move_text(best)),
            score: proof.map(|proof| proof.score as i32),
            solved: analysis.exact,
            line: move_texts(game, &analysis.line),
            empties: game.max_ply() - game.ply(record.line.end()),
            agrees: proof.and_then(|proof| agrees(record, proof)),
            nodes: analysis.nodes,
            seconds,
        }
    }
}

fn agrees(record: &Record<AnyGame>, analysis: &Analysis<AnyMove>) -> Option<bool> {
    let expected = record
        .label(record.line.moves().len())
        .filter(|label| label.kind == LabelKind::Exact)?
        .score;
    let listed = record
        .move_scores
        .iter()
        .find(|scored| Some(scored.0) == analysis.best);
    Some(analysis.score == expected && listed.is_none_or(|scored| scored.1 == expected))
}

/// The solves of several positions, with their totals.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Solutions {
    pub results: Vec<Solution>,
    pub nodes: u64,
    pub seconds: f64,
    /// How many results differ from their record's.
    pub disagreements: u64,
}

impl Solutions {
    pub fn push(&mut self, solution: Solution) {
        self.nodes += solution.nodes;
        self.seconds += solution.seconds;
        self.disagreements += u64::from(solution.agrees == Some(false));
        self.results.push(solution);
    }
}
