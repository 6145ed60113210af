//! The Smart Game Format, for all three games.

use super::properties::{Properties, Scanner, value};
use super::{Format, Layout, Parsed, other_size, replay_colored};
use crate::lines::TextLine;
use crate::skip::{Cause, Skip, excerpt};
use evalsmith_engine::botzone::BotzoneGame;
use evalsmith_engine::{Color, Error};

/// Each game's number in `GM`, and its size where there is no `SZ`.
pub(crate) const GAMES: [(&str, &str, usize); 3] = [("reversi", "2", 8), ("gomoku", "4", 15), ("amazons", "18", 10)];

pub(crate) fn format<G: BotzoneGame>() -> Format<G> {
    Format { name: "sgf", layout: Layout::Text { recognises, start: |game| Scanner::start(game, true, interpret) } }
}

fn recognises<G>(_: &G, head: &[TextLine]) -> bool {
    let opens =
        |line: &TextLine| line.text.starts_with("(;") || line.text == "(" || super::properties::opens_game(&line.text);
    head.iter().any(opens) && head.iter().any(|line| line.text.contains('['))
}

/// Columns and rows from the top left, written as `fe` or, in Reversi, as `f5`.
fn coordinates(text: &str) -> Option<Vec<i32>> {
    let number = |(index, letter): (usize, u8)| match letter.to_ascii_lowercase() {
        letter @ b'a'..=b'z' => Some(i32::from(letter - b'a')),
        digit @ b'1'..=b'8' if index == 1 && text.len() == 2 => Some(i32::from(digit - b'1')),
        _ => None,
    };
    text.bytes().enumerate().map(number).collect()
}

/// The board of the root's `AB`, `AW` and `AA`, if it has any. `black` is the colour that SGF calls Black.
fn set_up<G: BotzoneGame>(game: &G, root: &[(String, String)], black: Color) -> Result<Option<String>, Skip> {
    let (size, mut cells) = (game.size(), None);
    for (key, text) in root {
        let letter = match key.as_str() {
            "AB" | "AW" if (key == "AB") == (black == Color::Black) => 'X',
            "AB" | "AW" => 'O',
            "AA" => '#',
            "AE" => '-',
            _ => continue,
        };
        let (first, last) = text.trim().split_once(':').unwrap_or((text.trim(), text.trim()));
        let corners = coordinates(first).zip(coordinates(last)).map(|(first, last)| [first, last].concat());
        let Some(&[left, top, right, bottom]) =
            corners.filter(|corners| corners.iter().all(|&place| place < size as i32)).as_deref()
        else {
            return Err(Error::new(format!("{key} has {}, which is no square", excerpt(text))).into());
        };
        let cells = cells.get_or_insert_with(|| vec!['-'; size * size]);
        (top..=bottom).for_each(|y| (left..=right).for_each(|x| cells[y as usize * size + x as usize] = letter));
    }
    Ok(cells.map(String::from_iter))
}

fn interpret<G: BotzoneGame>(game: &G, properties: &Properties) -> Parsed<G> {
    let (_, number, usual_size) = GAMES.iter().find(|known| known.0 == game.name()).unwrap_or(&("", "", 0));
    let stated = value(properties, "GM").unwrap_or("1");
    if stated != *number {
        return Err(Cause::OtherVariant.because(format!(
            "it is game {} of SGF, and {} is {number}",
            excerpt(stated),
            game.name()
        )));
    }
    let size = value(properties, "SZ").map_or(usual_size.to_string(), str::to_string);
    if size != game.size().to_string() {
        return Err(other_size(game, &size));
    }
    // In Amazons, SGF's Black stands on the squares of the usual White.
    let black = game.to_move(&game.start());
    let color = |key: &str| if key.eq_ignore_ascii_case("B") || key == "1" { black } else { !black };
    let (root, rest) = properties
        .split_at(properties.iter().position(|property| matches!(&*property.0, "B" | "W")).unwrap_or(properties.len()));
    let mut moves = Vec::new();
    for (key, text) in rest {
        let text = text.trim().to_ascii_lowercase();
        let played = match key.as_str() {
            "AB" | "AW" | "AE" | "AA" => {
                return Err(Cause::OtherVariant.because("the board is set up again after a move"));
            }
            "B" | "W" if text == "resign" => break,
            "B" | "W" if game.pass().is_some() && ["", "tt", "pa", "ps", "pass"].contains(&text.as_str()) => {
                game.pass()
            }
            "B" | "W" => coordinates(&text).and_then(|coordinates| game.move_at(&coordinates)),
            _ => continue,
        };
        let malformed = || Error::new(format!("move {}: {} is no move on this board", moves.len() + 1, excerpt(&text)));
        moves.push((color(key), played.ok_or_else(malformed)?));
    }
    let to_move = value(properties, "PL").map(color).or(moves.first().map(|first| first.0)).unwrap_or(black);
    let board = set_up(game, root, black)?.map(|cells| format!("{cells} {}", to_move.name()));
    let start = board.and_then(|board| game.parse_board(&board)).transpose()?;
    if moves.is_empty() && start.is_none() {
        return Err(Error::new("there are no moves").into());
    }
    let record = replay_colored(game, start.unwrap_or(game.start()), &moves)?;
    let stated = value(properties, "RE").and_then(|result| result.split_once('+'));
    // Only a margin claims that the board decided; `B+R` and `B+T` do not.
    if let (Some((winner, margin)), Some(result)) = (stated, record.result(game))
        && margin.parse::<f32>().is_ok_and(|margin| margin > 0.0)
        && result * color(winner).sign() <= 0
    {
        return Err(Cause::WrongScore
            .because(format!("the file's winner is {}, but the moves do not give that", excerpt(winner))));
    }
    Ok(record)
}
