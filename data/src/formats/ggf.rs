//! The Generic Game Format of the GGS server and of NBoard.

use super::properties::{Properties, Scanner, value};
use super::{Format, Layout, Parsed, other_size, replay_colored};
use crate::lines::TextLine;
use crate::skip::{Cause, excerpt};
use evalsmith_engine::reversi::Reversi;
use evalsmith_engine::{Color, Error, Game, mix};

pub(crate) const FORMAT: Format<Reversi> =
    Format { name: "ggf", layout: Layout::Text { recognises, start: |game| Scanner::start(game, false, interpret) } };

/// SGF looks alike, but numbers its games.
fn recognises(_: &Reversi, head: &[TextLine]) -> bool {
    head.iter().any(|line| !line.is_comment() && line.text.to_ascii_lowercase().contains("gm[othello]"))
}

fn interpret(game: &Reversi, properties: &Properties) -> Parsed<Reversi> {
    let field = |key: &str| value(properties, key).unwrap_or_default();
    let kind = field("TY").to_ascii_lowercase();
    if !field("GM").eq_ignore_ascii_case("othello") {
        return Err(Cause::OtherVariant.because(format!("the game is {}, not Othello", excerpt(field("GM")))));
    }
    let (size, board) =
        field("BO").split_once(char::is_whitespace).ok_or_else(|| Error::new("the board, BO, is missing"))?;
    if size != "8" {
        return Err(other_size(game, size));
    }
    if kind.contains('a') {
        return Err(Cause::OtherVariant.because("it is an anti game, which the side with fewer discs wins"));
    }
    if field("RE").contains(':') {
        return Err(Cause::Abandoned.because(format!("the result {} was not reached by play", excerpt(field("RE")))));
    }
    let start = game.parse_board(board).ok_or_else(|| Error::new("the board, BO, is malformed"))??;
    let mut moves = Vec::new();
    for (key, text) in properties.iter().filter(|property| property.0 == "B" || property.0 == "W") {
        let parsed = game.parse_moves(text.split('/').next().unwrap_or_default());
        let Ok(&[played]) = parsed.as_deref() else {
            return Err(Error::new(format!(
                "move {}: expected a square or a pass, found {}",
                moves.len() + 1,
                excerpt(text)
            ))
            .into());
        };
        moves.push((if key == "B" { Color::Black } else { Color::White }, played));
    }
    let mut record = replay_colored(game, start, &moves)?;
    if let (Some(result), Ok(stated)) = (record.result(game), field("RE").parse::<f32>()) {
        let count = |color: Color| record.line.end().discs(color).count_ones() as i32;
        let with_komi = stated + field("KM").parse().unwrap_or(0.0);
        if [result, count(Color::Black) - count(Color::White)]
            .iter()
            .all(|&replayed| (with_komi - replayed as f32).abs() > 0.05)
        {
            return Err(
                Cause::WrongScore.because(format!("the file's score is {with_komi:+}, but the moves give {result:+}"))
            );
        }
    }
    // The two games of a synchro match share their start, or else their date.
    let date = kind.starts_with('s').then(|| field("DT").bytes().map(u64::from).fold(0, mix));
    record.group = if start == game.start() { date } else { Some(game.key(&start)) };
    Ok(record)
}
