//! Logistello's opening book: `+d3-c3...: +00 10`, with each move's colour and Black's raw disc difference.

use crate::formats::grammar::{Grammar, Layout};
use crate::records::{Cause, LabelKind};
use crate::replay::{Code, Parsed, Rules};
use evalsmith_engine::reversi::{Move, Reversi, Square};
use evalsmith_engine::{Color, Error, Game};

pub(super) const GRAMMAR: Grammar = Grammar::new(
    "logistello",
    Layout::Lines {
        resembles: |_, line| line.starts_with('+') && signed_move(line).is_some(),
        parse: |context, line| parse(context.rules, line),
    },
);

/// The book is a tree whose games share long openings, so it is split by the position after this many moves.
const SHARED_OPENING: usize = 20;

fn signed_move(text: &str) -> Option<(Color, Code)> {
    let color = match text.get(..1)? {
        "+" => Color::Black,
        "-" => Color::White,
        _ => return None,
    };
    Some((
        color,
        Reversi.move_code(Move::Place(Square::parse(text.get(1..3)?)?)),
    ))
}

fn parse(rules: &Rules, text: &str) -> Parsed {
    let (mut rest, trailer) = text
        .split_once(':')
        .ok_or_else(|| Error::new("the colon and the score are missing"))?;
    let mut moves = Vec::with_capacity(rules.max_ply);
    while !rest.trim().is_empty() {
        rest = rest.trim_start_matches([' ', '\t', ',']);
        let found = || rest.chars().take(3).collect::<String>();
        let expected = || {
            format!(
                "move {}: expected a move such as +d3, found {:?}",
                moves.len() + 1,
                found()
            )
        };
        moves.push(signed_move(rest).ok_or_else(|| Error::new(expected()))?);
        rest = &rest[3..];
    }
    let mut entry = rules.replay_colored(rules.start(), &moves)?;
    let fields: Vec<&str> = trailer
        .split(['#', '%'])
        .next()
        .unwrap_or_default()
        .split_whitespace()
        .collect();
    let stated = fields
        .first()
        .and_then(|score| score.parse::<i32>().ok())
        .filter(|_| fields.len() <= 2 && !moves.is_empty());
    let stated = stated.ok_or_else(|| {
        Error::new("expected moves, a colon, a score such as +04, and one more number")
    })?;
    let last = entry.line.last();
    let opening = (SHARED_OPENING..=last).find(|&index| entry.line.ply(index) == SHARED_OPENING);
    entry.group = opening.map(|index| entry.line.key(index));
    match entry.line.result() {
        Some(result) if stated != result && stated != entry.raw_margin() => {
            let cause = format!(
                "the file's score is {stated:+}, but the moves give {:+}",
                entry.raw_margin()
            );
            return Err(Cause::WrongScore.because(cause));
        }
        Some(_) => {}
        None => {
            let score = rules.parse_score(fields[0])? * entry.line.to_move(last).sign() as f32;
            entry.set_label(last, LabelKind::Search, score);
        }
    }
    Ok(entry)
}
