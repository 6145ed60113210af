//! OBF problems: a board, the side to move, and exact scores of moves, as in `... X; G8:+18; H1:+12;`.

use super::transcript::parse_score;
use super::{Format, Layout, Parsed, split_board};
use crate::skip::Cause;
use crate::{LabelKind, Record};
use evalsmith_engine::reversi::Reversi;
use evalsmith_engine::{Error, Game, Line};

pub(crate) const FORMAT: Format<Reversi> = Format { name: "obf", layout: Layout::Lines { resembles, parse } };

/// Some files end every line with this, which is no move.
const DUMMY: &str = "--:-127";

fn resembles(_: &Reversi, line: &str) -> bool {
    split_board(line).is_some()
}

fn parse(game: &Reversi, text: &str) -> Parsed<Reversi> {
    let mut fields = text.split('%').next().unwrap_or_default().split(';').map(str::trim);
    let board = fields.next().and_then(|board| game.parse_board(board));
    let position = board.ok_or_else(|| Error::new("expected a board of X, O and -"))??;
    let mut record = Record::new(Line::new(position));
    for field in fields.filter(|field| !field.is_empty() && *field != DUMMY) {
        let malformed = || {
            Error::new(format!(
                "expected a move and its score, such as G8:+18, found {:?}",
                field.chars().take(20).collect::<String>()
            ))
        };
        let (name, score) = field.split_once(':').ok_or_else(malformed)?;
        let &[played] = &game.parse_moves(name).map_err(|_| malformed())?[..] else { return Err(malformed().into()) };
        if game.play(&position, played).is_none() {
            return Err(Cause::IllegalMove.because(format!(
                "{} {}",
                game.move_text(played),
                game.objection(&position, played)
            )));
        }
        if record.move_scores.iter().any(|scored| scored.0 == played) {
            return Err(Cause::Malformed.because(format!("{} is scored twice", game.move_text(played))));
        }
        record.move_scores.push((played, parse_score(game, score)?));
    }
    // The moves are not always sorted.
    if let Some(best) = record.move_scores.iter().map(|scored| scored.1).reduce(f32::max) {
        record.set_label(0, LabelKind::Exact, best);
    }
    Ok(record)
}
