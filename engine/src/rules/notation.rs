//! What the games' moves and boards have in common as text.

use crate::{Color, Error};

/// What people put between moves. None stands for a move of its own, as `?` and `--` may.
const MARKS: &str =
    "-\u{2013}\u{2014}>\u{2192}/|_.:!\"'\u{2018}\u{2019}\u{201c}\u{201d}\u{3001}\u{b7}";

/// The length of the space, mark or move number that `text` opens with, if it does.
pub(crate) fn gap(text: &str) -> Option<usize> {
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    match text[digits..].chars().next()? {
        letter if letter.is_whitespace() || matches!(letter, ',' | ';' | '，' | '；') => {
            Some(digits + letter.len_utf8())
        }
        '.' | ')' | ':' if digits > 0 => Some(digits + 1),
        _ if text.starts_with("-->") => Some(3),
        _ if ["--", "..", "//"].iter().any(|pair| text.starts_with(pair)) => None,
        mark if digits == 0 && MARKS.contains(mark) => Some(mark.len_utf8()),
        _ => None,
    }
}

/// Parts a board and its side to move from what follows them.
pub(crate) fn split_after_board(text: &str) -> (&str, &str) {
    let cells = text
        .find(|letter: char| cell(letter).is_none() && !letter.is_whitespace())
        .unwrap_or(text.len());
    let letters = text[cells..]
        .bytes()
        .take_while(u8::is_ascii_alphabetic)
        .count();
    let is_move = text[cells + letters..].starts_with(|letter: char| letter.is_ascii_digit());
    // A side may be a word, and a move may open with a letter of the board.
    let end = match letters {
        0 if is_move && text[..cells].ends_with(|letter: char| letter.is_ascii_alphabetic()) => {
            cells - 1
        }
        _ if is_move => cells,
        _ if text[..cells].trim_end().ends_with(['X', 'x', 'O', 'o'])
            && text[cells..].starts_with(['p', 'P']) =>
        {
            cells
        }
        _ => cells + letters,
    };
    text.split_at(end)
}

/// The complaint about a move list that goes on with `rest` after so many moves.
pub(crate) fn unexpected(moves: usize, expected: &str, rest: &str) -> Error {
    let found: String = rest
        .chars()
        .take_while(|letter| !letter.is_whitespace())
        .take(12)
        .collect();
    Error::new(format!(
        "move {}: expected {}, found {:?}",
        moves + 1,
        expected,
        found
    ))
}

/// Takes a letter and a number from 1 to 26 off the start of `rest`, and returns both from 0.
pub(crate) fn take_square(rest: &mut &str) -> Option<(u8, u8)> {
    let column = rest
        .bytes()
        .next()
        .filter(u8::is_ascii_alphabetic)?
        .to_ascii_lowercase()
        - b'a';
    let end = 1 + rest[1..].bytes().take_while(u8::is_ascii_digit).count();
    let row = rest[1..end]
        .parse::<u8>()
        .ok()
        .filter(|row| (1..=26).contains(row))?;
    *rest = &rest[end..];
    Some((column, row - 1))
}

/// The letter that a board's cell is written as: `X`, `O`, `-`, or `#` for an arrow.
fn cell(letter: char) -> Option<char> {
    match letter.to_ascii_uppercase() {
        '*' => Some('X'),
        '.' => Some('-'),
        letter @ ('X' | 'O' | '-' | '#') => Some(letter),
        _ => None,
    }
}

/// A board's cells, and after a space the side to move.
pub(crate) fn board_text<I: Iterator<Item = char>>(cells: I, to_move: Color) -> String {
    cells
        .chain([' ', if to_move == Color::Black { 'X' } else { 'O' }])
        .collect()
}

/// Reads `count` cells out of `allowed`, which white space may separate, and the side to move.
/// `None` if the text is not meant as a board.
pub(crate) fn parse_board(
    text: &str,
    count: usize,
    allowed: &str,
    name: &dyn Fn(usize) -> String,
) -> Option<Result<(Vec<char>, Color), Error>> {
    let mut letters = text
        .trim()
        .trim_end_matches(';')
        .chars()
        .filter(|letter| !letter.is_whitespace());
    if letters.clone().take(4).filter_map(cell).count() < 4 {
        return None;
    }
    let refuse = |cause: String| Some(Err(Error::new(cause)));
    // A fit reads millions of boards, so this is asked once and not for each square.
    let has_arrows = allowed.contains('#');
    let mut cells = Vec::with_capacity(count);
    for index in 0..count {
        let Some(letter) = letters.next() else {
            return refuse(format!(
                "a board needs {count} squares and the side to move; found {index} letters"
            ));
        };
        match cell(letter).filter(|&cell| has_arrows || cell != '#') {
            Some(cell) => cells.push(cell),
            None => {
                return refuse(format!(
                    "square {} is {:?}; expected {}",
                    name(index),
                    letter,
                    allowed
                ));
            }
        }
    }
    match letters.collect::<String>().to_ascii_lowercase().as_str() {
        "x" | "*" | "b" | "black" => Some(Ok((cells, Color::Black))),
        "o" | "w" | "white" => Some(Ok((cells, Color::White))),
        "" => refuse(format!(
            "the side to move, X or O, must follow the {count} squares"
        )),
        other => {
            let found: String = other.chars().take(12).collect();
            refuse(format!(
                "expected X or O to move after the {count} squares, found {found:?}"
            ))
        }
    }
}
