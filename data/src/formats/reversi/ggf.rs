//! The Generic Game Format of the GGS server and of NBoard.

use crate::formats::claim::Claim;
use crate::formats::common::properties::{Property, Scanner, value};
use crate::formats::grammar::{Grammar, Layout, feed};
use crate::records::Cause;
use crate::replay::{Parsed, Rules};
use crate::text::{TextLine, excerpt, strip_prefix_in_any_case};
use evalsmith_engine::{Color, Error, mix};

pub(super) const GRAMMAR: Grammar = Grammar {
    name: "ggf",
    layout: Layout::Text {
        recognises: |_, head| recognises(head),
        read: |context, lines, take| {
            feed(
                &mut Scanner::new(false, &mut |properties| {
                    interpret(context.rules, properties)
                }),
                lines,
                take,
            )
        },
    },
    claim: |_, head| recognises(head).then(|| Claim::new("reversi", None, None)),
};

/// SGF looks alike, but numbers its games and has no `BO`.
fn recognises(head: &[TextLine]) -> bool {
    let has = |key: &str, value: &str| {
        head.iter().filter(|line| !line.is_comment()).any(|line| {
            line.text.match_indices('[').any(|(bracket, _)| {
                let before = bracket
                    .checked_sub(key.len())
                    .and_then(|start| line.text.get(start..bracket));
                before.is_some_and(|before| before.eq_ignore_ascii_case(key))
                    && strip_prefix_in_any_case(line.text[bracket + 1..].trim_start(), value)
                        .is_some()
            })
        })
    };
    has("GM", "othello") && has("BO", "")
}

fn interpret(rules: &Rules, properties: &[Property]) -> Parsed {
    let field = |key: &str| value(properties, key).unwrap_or_default();
    let kind = field("TY").to_ascii_lowercase();
    if !field("GM").eq_ignore_ascii_case("othello") {
        return Err(Cause::OtherVariant
            .because(format!("the game is {}, not Othello", excerpt(field("GM")))));
    }
    let (size, board) = field("BO")
        .split_once(char::is_whitespace)
        .ok_or_else(|| Error::new("the board, BO, is missing"))?;
    if size != "8" {
        return Err(rules.other_size(size));
    }
    if kind.contains('a') {
        return Err(
            Cause::OtherVariant.because("it is an anti game, which the side with fewer discs wins")
        );
    }
    if field("RE").contains(':') {
        return Err(Cause::Abandoned.because(format!(
            "the result {} was not reached by play",
            excerpt(field("RE"))
        )));
    }
    let start = rules
        .set_up(board)
        .ok_or_else(|| Error::new("the board, BO, is malformed"))??;
    let mut moves = Vec::new();
    for Property { key, value } in properties
        .iter()
        .filter(|property| property.key == "B" || property.key == "W")
    {
        let expected = || {
            format!(
                "move {}: expected a square or a pass, found {}",
                moves.len() + 1,
                excerpt(value)
            )
        };
        let played = rules
            .parse_move(value.split('/').next().unwrap_or_default())
            .ok_or_else(|| Error::new(expected()))?;
        moves.push((
            if key == "B" {
                Color::Black
            } else {
                Color::White
            },
            played,
        ));
    }
    let mut entry = rules.replay_colored(start, &moves)?;
    if let (Some(result), Ok(stated)) = (entry.line.result(), field("RE").parse::<f32>()) {
        let with_komi = stated + field("KM").parse().unwrap_or(0.0);
        let differs = |replayed: i32| (with_komi - replayed as f32).abs() > 0.05;
        if differs(result) && differs(entry.raw_margin()) {
            return Err(Cause::WrongScore.because(format!(
                "the file's score is {with_komi:+}, but the moves give {result:+}"
            )));
        }
    }
    // The two games of a synchro match share their start, or else their date.
    let date = kind
        .starts_with('s')
        .then(|| field("DT").bytes().map(u64::from).fold(0, mix));
    let is_usual = entry.line.board_text(0) == rules.start().line.board_text(0);
    entry.group = if is_usual {
        date
    } else {
        Some(entry.line.key(0))
    };
    Ok(entry.played_by(["PB", "PW"].map(|key| value(properties, key))))
}
