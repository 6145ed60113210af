//! `eval --explain`: the board, the value of each move, and the parts of the score.

use super::moves::{MOST_MOVES, move_values};
use crate::games::{AnyGame, AnyPosition, AnySearcher};
use crate::learned::parts::{Worths, seen};
use crate::text::table;
use evalsmith_engine::{Error, Evaluator, Features, Game, Limits, Values};
use evalsmith_models::Model;
use serde::Serialize;

#[derive(Serialize)]
pub struct Explanation {
    /// Best first.
    pub moves: Vec<MoveValue>,
    pub parts: Vec<Part>,
    pub static_score: f64,
    /// Those of tables do. Each of a net's is what the score would lose without it.
    pub parts_add_up: bool,
}

#[derive(Serialize)]
pub struct MoveValue {
    #[serde(rename = "move")]
    pub played: String,
    pub score: f32,
}

#[derive(Serialize)]
pub struct Part {
    pub name: String,
    pub value: f64,
}

impl Explanation {
    pub fn new(
        game: &AnyGame,
        position: &AnyPosition,
        model: &Model,
        searcher: &mut AnySearcher,
        limits: &Limits,
    ) -> Result<Explanation, Error> {
        let evaluator = model.evaluator(game)?;
        let features = game.features(&model.weights.shape)?;
        let moves = move_values(game, position, &evaluator, searcher, limits).into_iter();
        let moves = moves
            .map(|(played, score)| MoveValue {
                played: game.move_text(played),
                score,
            })
            .collect();
        let static_score = f64::from(evaluator.evaluate(position));
        if game.result(position).is_some() {
            let parts = vec![Part {
                name: "the result".to_string(),
                value: static_score,
            }];
            return Ok(Explanation {
                moves,
                parts,
                static_score,
                parts_add_up: true,
            });
        }
        let kinds = Worths::new(&model.weights.values)?
            .of_kinds(&seen(game, &features, position), &|row| {
                features.describe(row)
            });
        let mut parts: Vec<Part> = kinds
            .into_iter()
            .map(|(name, value)| Part { name, value })
            .collect();
        let rest = static_score - parts.iter().map(|part| part.value).sum::<f64>();
        let parts_add_up = matches!(model.weights.values, Values::Tables(_));
        if parts_add_up && rest.abs() > 1e-9 {
            parts.push(Part {
                name: "rounding, and the limit on an estimate".to_string(),
                value: rest,
            });
        }
        Ok(Explanation {
            moves,
            parts,
            static_score,
            parts_add_up,
        })
    }

    pub fn text(&self, game: &AnyGame, position: &AnyPosition) -> String {
        let mut sections = vec![diagram(game, position)];
        let unit = game.about().unit;
        if !self.moves.is_empty() {
            let shown = self
                .moves
                .iter()
                .take(MOST_MOVES)
                .map(|own| [own.played.clone(), format!("{:+.2}", own.score)]);
            let others = game.count_moves(position).saturating_sub(MOST_MOVES);
            let more = if others > 0 {
                format!("\nand {others} more")
            } else {
                String::new()
            };
            sections.push(table(&["move", unit], shown) + &more);
        }
        let parts = self
            .parts
            .iter()
            .map(|part| (part.name.as_str(), part.value));
        let rows = parts
            .chain([("static score", self.static_score)])
            .map(|(name, value)| [name.to_string(), format!("{value:+.2}")]);
        let caveat = "\nA net's parts do not add up: each is what the score would lose without it.";
        sections.push(table(&["part", unit], rows) + if self.parts_add_up { "" } else { caveat });
        sections.join("\n\n")
    }
}

/// A position as lines of text.
pub fn diagram(game: &AnyGame, position: &AnyPosition) -> String {
    let size = game.size();
    let cells = game.board_text(position).replace('-', ".");
    let spaced = |letters: &str| {
        letters
            .chars()
            .flat_map(|letter| [' ', letter])
            .collect::<String>()
    };
    let rows: String = (0..size)
        .map(|y| {
            format!(
                "{:>2} {}\n",
                game.row_number(y),
                spaced(&cells[y * size..][..size])
            )
        })
        .collect();
    format!(
        "   {}\n{rows}X is Black and O is White; {} is to move",
        spaced(game.column_letters()),
        game.to_move(position)
    )
}
