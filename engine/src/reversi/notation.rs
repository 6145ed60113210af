//! Moves and boards as text.

use super::{Move, Position, Square};
use crate::{Color, Error};

const PASSES: [&str; 4] = ["pass", "pa", "ps", "--"];

/// Reads squares and passes, in either case, with or without spaces, commas and move numbers between them.
pub(super) fn parse_moves(text: &str) -> Result<Vec<Move>, Error> {
    let mut moves = Vec::with_capacity(text.len().min(128) / 2);
    let mut rest = text;
    while let Some(first) = rest.as_bytes().first() {
        let bytes = rest.as_bytes();
        let digits = |from: usize| bytes[from..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        let square = bytes.get(1).and_then(|&row| Square::from_letters(*first, row));
        let starts_with = |word: &str| rest.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
        let length = if let Some(square) = square.filter(|_| digits(2) == 0) {
            moves.push(Move::Place(square));
            2
        } else if let Some(word) = PASSES.iter().find(|word| starts_with(word)) {
            moves.push(Move::Pass);
            word.len()
        } else if let Some(gap) = rest.chars().next().filter(|&c| c.is_whitespace() || matches!(c, ',' | ';' | '，')) {
            gap.len_utf8()
        } else if digits(0) > 0 && matches!(bytes.get(digits(0)), Some(&b'.') | Some(&b')')) {
            digits(0) + 1
        } else {
            let found: String = rest.chars().take_while(|c| !c.is_whitespace()).take(8).collect();
            return Err(Error::new(format!(
                "move {}: expected a square from a1 to h8, found {:?}",
                moves.len() + 1,
                found
            )));
        };
        rest = &rest[length..];
    }
    Ok(moves)
}

/// What a letter of a board says: a colour, or an empty square.
fn cell(letter: char) -> Option<Option<Color>> {
    match letter.to_ascii_uppercase() {
        'X' | '*' => Some(Some(Color::Black)),
        'O' => Some(Some(Color::White)),
        '-' | '.' => Some(None),
        _ => None,
    }
}

pub(super) fn board_text(position: &Position) -> String {
    let (black, white) = (position.discs(Color::Black), position.discs(Color::White));
    let letter = |index: u32| ['-', 'X', 'O'][(((black >> index) & 1) + 2 * ((white >> index) & 1)) as usize];
    let mut text: String = (0..64).map(letter).collect();
    text.push_str(if position.to_move == Color::Black { " X" } else { " O" });
    text
}

/// Reads 64 cells, which white space may separate, and the side to move.
pub(super) fn parse_board(text: &str) -> Option<Result<Position, Error>> {
    let mut letters = text.trim().trim_end_matches(';').chars().filter(|c| !c.is_whitespace()).peekable();
    if letters.clone().take(4).filter_map(cell).count() < 4 {
        return None;
    }
    let refuse = |cause: String| Some(Err(Error::new(cause)));
    let (mut black, mut white) = (0, 0);
    for index in 0..64 {
        match letters.next().map(|letter| (letter, cell(letter))) {
            Some((_, Some(Some(Color::Black)))) => black |= 1 << index,
            Some((_, Some(Some(Color::White)))) => white |= 1 << index,
            Some((_, Some(None))) => {}
            Some((letter, None)) => {
                return refuse(format!("square {} is {:?}; expected X, O or -", Square::from_index(index), letter));
            }
            None => return refuse(format!("a board needs 64 squares and the side to move; found {index} letters")),
        }
    }
    let to_move = match letters.collect::<String>().to_ascii_lowercase().as_str() {
        "x" | "*" | "b" | "black" => Color::Black,
        "o" | "w" | "white" => Color::White,
        "" => return refuse("the side to move, X or O, must follow the 64 squares".to_string()),
        other => {
            let found: String = other.chars().take(12).collect();
            return refuse(format!("expected X or O to move after the 64 squares, found {found:?}"));
        }
    };
    Position::new(black, white, to_move).map(Ok)
}
