//! Logistello's opening book: `+d3-c3...: +00 10`, with each move's colour and Black's raw disc difference.

use super::{Format, Layout, Parsed, replay_colored};
use crate::skip::Cause;
use evalsmith_engine::reversi::{Move, Reversi, Square};
use evalsmith_engine::{Color, Error, Game};

pub(crate) const FORMAT: Format<Reversi> = Format { name: "logistello", layout: Layout::Lines { resembles, parse } };

/// The book is a tree whose games share long openings, so it is split by the position after this many moves.
const SHARED_OPENING: usize = 20;

fn signed_move(text: &str) -> Option<(Color, Move)> {
    let color = match text.get(..1)? {
        "+" => Color::Black,
        "-" => Color::White,
        _ => return None,
    };
    Some((color, Move::Place(Square::parse(text.get(1..3)?)?)))
}

fn resembles(_: &Reversi, line: &str) -> bool {
    signed_move(line).is_some()
}

fn parse(game: &Reversi, text: &str) -> Parsed<Reversi> {
    let (mut rest, trailer) = text.split_once(':').ok_or_else(|| Error::new("the colon and the score are missing"))?;
    let mut moves = Vec::new();
    while !rest.trim().is_empty() {
        rest = rest.trim_start_matches([' ', '\t', ',']);
        let expected = || {
            format!(
                "move {}: expected a move such as +d3, found {:?}",
                moves.len() + 1,
                rest.chars().take(3).collect::<String>()
            )
        };
        moves.push(signed_move(rest).ok_or_else(|| Error::new(expected()))?);
        rest = &rest[3..];
    }
    let mut record = replay_colored(game, game.start(), &moves)?;
    let line = &record.line;
    let fields: Vec<&str> = trailer.split_whitespace().collect();
    let stated =
        fields.first().and_then(|score| score.parse::<i32>().ok()).filter(|_| fields.len() <= 2 && !moves.is_empty());
    let stated =
        stated.ok_or_else(|| Error::new("expected moves, a colon, a score such as +04, and one more number"))?;
    let count = |color: Color| line.end().discs(color).count_ones() as i32;
    let replayed = count(Color::Black) - count(Color::White);
    let opening = line.positions().iter().find(|position| game.ply(position) == SHARED_OPENING);
    record.group = opening.map(|position| game.key(position));
    match record.result(game) {
        Some(result) if stated != replayed && stated != result => {
            return Err(
                Cause::WrongScore.because(format!("the file's score is {stated:+}, but the moves give {replayed:+}"))
            );
        }
        Some(_) => {}
        None => {
            let score =
                super::transcript::parse_score(game, fields[0])? * game.to_move(record.line.end()).sign() as f32;
            record.set_label(record.line.moves().len(), crate::LabelKind::Search, score);
        }
    }
    Ok(record)
}
