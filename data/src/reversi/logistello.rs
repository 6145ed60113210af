//! Logistello's opening book: `+d3-c3...: +00 10`, with each move's colour and Black's raw disc difference.

use crate::{Format, Record};
use evalsmith_engine::reversi::{Move, Reversi, Square};
use evalsmith_engine::{Color, Error, Game, Line};

pub(super) const FORMAT: Format<Reversi> = Format { name: "logistello", resembles, parse };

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

fn parse(game: &Reversi, text: &str) -> Result<Record<Reversi>, Error> {
    let (mut rest, trailer) = text.split_once(':').ok_or_else(|| Error::new("the colon and the score are missing"))?;
    let (mut colors, mut moves) = (Vec::new(), Vec::new());
    while !rest.trim().is_empty() {
        rest = rest.trim_start();
        let expected = || {
            format!(
                "move {}: expected a move such as +d3, found {:?}",
                moves.len() + 1,
                rest.chars().take(3).collect::<String>()
            )
        };
        let (color, played) = signed_move(rest).ok_or_else(|| Error::new(expected()))?;
        colors.push(color);
        moves.push(played);
        rest = &rest[3..];
    }
    let line = Line::replay(game, game.start(), &moves)?;
    let movers = line.positions().iter().zip(line.moves()).filter(|(_, played)| **played != Move::Pass);
    for (index, (position, &played)) in movers.enumerate() {
        let mover = game.to_move(position);
        if mover != colors[index] {
            return Err(Error::new(format!(
                "move {} ({}) is marked as {}'s, but it is {mover}'s turn",
                index + 1,
                game.move_text(played),
                !mover
            )));
        }
    }
    let fields: Vec<&str> = trailer.split_whitespace().collect();
    let stated =
        fields.first().and_then(|score| score.parse::<i32>().ok()).filter(|_| fields.len() <= 2 && !moves.is_empty());
    let stated =
        stated.ok_or_else(|| Error::new("expected moves, a colon, a score such as +04, and one more number"))?;
    let count = |color: Color| line.end().discs(color).count_ones() as i32;
    let replayed = count(Color::Black) - count(Color::White);
    let opening = line.positions().iter().find(|position| game.ply(position) == SHARED_OPENING);
    let mut record = Record { group: opening.map(|position| game.key(position)), ..Record::new(line) };
    match record.result(game) {
        Some(result) if stated != replayed && stated != result => {
            return Err(Error::new(format!("the file's score is {stated:+}, but the moves give {replayed:+}")));
        }
        Some(_) => {}
        None => {
            let score =
                crate::transcript::parse_score(game, fields[0])? * game.to_move(record.line.end()).sign() as f32;
            record.set_label(record.line.moves().len(), crate::LabelKind::Search, score);
        }
    }
    Ok(record)
}
