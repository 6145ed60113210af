//! Moves as UAI writes them, and boards as a letter for each square or as a FEN.

use super::board::{ALL, SIZE, Square};
use super::rules::{Ataxx, Move, Position, Rule};
use crate::rules::game::{position_after, read_position};
use crate::{Color, Error, notation};
use std::fmt;

const PASS: &str = "0000";
const EXPECTED: &str = "a move such as b6 or a7c5, from a1 to g7";

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if *self == Move::PASS {
            return f.write_str(PASS);
        }
        self.squares().iter().try_for_each(|square| square.fmt(f))
    }
}

/// Takes a move off the start of `rest`. Two squares with no space between them are one move.
fn take_move(rest: &mut &str) -> Option<Move> {
    for word in &[PASS, "pass"] {
        if rest
            .get(..word.len())
            .is_some_and(|start| start.eq_ignore_ascii_case(word))
        {
            *rest = &rest[word.len()..];
            return Some(Move::PASS);
        }
    }
    let first = Square::named(notation::take_square(rest)?)?;
    let mut after = rest.strip_prefix('-').unwrap_or(rest);
    let Some(second) = notation::take_square(&mut after) else {
        return Some(Move::adding(first));
    };
    *rest = after;
    Move::between(
        first,
        Square::named(second).filter(|&second| second != first)?,
    )
}

pub(super) fn read_moves(text: &str) -> Result<Vec<Move>, Error> {
    let mut moves = Vec::new();
    let mut rest = text;
    while !rest.is_empty() {
        // A pass would go for a move's number.
        if let Some(length) = notation::gap(rest).filter(|_| !rest.starts_with(PASS)) {
            rest = &rest[length..];
            continue;
        }
        let word = rest;
        let played = take_move(&mut rest);
        moves.push(played.ok_or_else(|| notation::unexpected(moves.len(), EXPECTED, word))?);
    }
    Ok(moves)
}

/// The letter of each square, from the top left.
fn cells(position: &Position) -> impl Iterator<Item = char> + '_ {
    Square::each(ALL).map(move |square| match square.bit() {
        bit if position.mover & bit != 0 => position.to_move.letter(),
        bit if position.opponent & bit != 0 => (!position.to_move).letter(),
        bit if position.empty & bit != 0 => '-',
        _ => '#',
    })
}

pub(super) fn write_board(position: &Position) -> String {
    notation::board_text(cells(position), position.to_move)
}

/// The letters of a FEN's squares, as a board has them.
fn fen_cells(rows: &str) -> Result<Vec<char>, Error> {
    let mut cells = Vec::new();
    let count = rows.split('/').count();
    if count != SIZE {
        return Err(Error::new(format!("the FEN has {count} rows, not {SIZE}")));
    }
    for (y, row) in rows.split('/').enumerate() {
        let refusal =
            |cause: String| Error::new(format!("row {} of the FEN has {cause}", SIZE - y));
        for letter in row.chars() {
            match letter.to_ascii_uppercase() {
                stone @ ('X' | 'O') => cells.push(stone),
                '-' => cells.push('#'),
                digit @ '1'..='9' => cells.extend((b'0'..digit as u8).map(|_| '-')),
                _ => return Err(refusal(format!("{letter:?}; expected x, o, - or a digit"))),
            }
        }
        if cells.len() != SIZE * (y + 1) {
            return Err(refusal(format!(
                "{} squares, not {SIZE}",
                cells.len() - SIZE * y
            )));
        }
    }
    Ok(cells)
}

/// The first word, and what follows it.
fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    text.split_at(text.find(char::is_whitespace).unwrap_or(text.len()))
}

/// Whether the text opens with a FEN's rows, sound or not. A list of moves may have slashes too, but opens with a square.
fn is_fen(text: &str) -> bool {
    let rows = first_word(text).0;
    let is_of_fen = |letter: char| "xXoO-/".contains(letter) || letter.is_ascii_digit();
    rows.matches('/').count() >= 3 && rows.chars().take(2).all(is_of_fen)
}

impl Ataxx {
    /// The position as UAI engines take it.
    pub fn fen(&self, position: &Position) -> String {
        let cells: Vec<char> = cells(position).collect();
        let write_run = |run: &[char]| match run[0] {
            '-' => run.len().to_string(),
            '#' => "-".to_string(),
            stone => stone.to_ascii_lowercase().to_string(),
        };
        let write_row = |row: &[char]| {
            let runs = row.chunk_by(|&one, &other| one == '-' && other == '-');
            runs.map(write_run).collect::<String>()
        };
        let rows: Vec<String> = cells.chunks(SIZE).map(write_row).collect();
        let side = position.to_move.letter().to_ascii_lowercase();
        let (stalled, number) = match self.0 {
            Rule::Botzone => (0, position.clock / 2 + 1),
            Rule::Standard => (position.clock, 1),
        };
        format!("{} {side} {stalled} {number}", rows.join("/"))
    }

    fn set_up(&self, cells: &[char], to_move: Color) -> Result<Position, Error> {
        let squares = |letter: char| {
            let own = Square::each(ALL)
                .zip(cells)
                .filter(|cell| *cell.1 == letter);
            own.fold(0, |squares, cell| squares | cell.0.bit())
        };
        if squares('#') != 0 && self.0 == Rule::Botzone {
            return Err(Error::new("squares are blocked only under --rule standard"));
        }
        let mover = squares(to_move.letter());
        let opponent = squares((!to_move).letter());
        Ok(Position::new(mover, opponent, squares('-'), to_move))
    }

    /// The position of a FEN, whose two counters may be left out, and the text that follows it.
    fn take_fen<'a>(&self, text: &'a str) -> Result<(Position, &'a str), Error> {
        let (rows, rest) = first_word(text);
        let cells = fen_cells(rows)?;
        let (side, mut rest) = first_word(rest);
        let to_move = match side {
            "x" | "X" => Color::Black,
            "o" | "O" => Color::White,
            _ => {
                return Err(Error::new(
                    "the side to move, x or o, must follow the rows of the FEN",
                ));
            }
        };
        let mut counters = [0u16, 1];
        for counter in &mut counters {
            let (word, after) = first_word(rest);
            let Ok(number) = word.parse() else { break };
            *counter = number;
            rest = after;
        }
        let [stalled, number] = counters;
        let played = number.saturating_sub(1).saturating_mul(2);
        let clock = match self.0 {
            Rule::Botzone => played.saturating_add(to_move as u16),
            Rule::Standard => stalled,
        };
        Ok((
            Position {
                clock,
                ..self.set_up(&cells, to_move)?
            },
            rest.trim(),
        ))
    }

    pub(super) fn read_board(&self, text: &str) -> Option<Result<Position, Error>> {
        if is_fen(text) {
            return Some(self.take_fen(text).and_then(|(position, rest)| match rest {
                "" => Ok(position),
                _ => Err(Error::new(format!(
                    "{:?} follows the FEN",
                    first_word(rest).0
                ))),
            }));
        }
        let name = |index: usize| {
            let square = Square::at(index % SIZE, index / SIZE);
            square.map(|square| square.to_string()).unwrap_or_default()
        };
        let board = notation::parse_board(text, SIZE * SIZE, "X, O, # or -", &name)?;
        Some(board.and_then(|(cells, to_move)| self.set_up(&cells, to_move)))
    }

    pub(super) fn read_position(&self, text: &str) -> Result<Position, Error> {
        if !is_fen(text) {
            return read_position(self, text);
        }
        match self.take_fen(text)? {
            (position, "") => Ok(position),
            (position, rest) => {
                position_after(self, position, rest.strip_prefix("moves").unwrap_or(rest))
            }
        }
    }
}
