//! The WTHOR database of the Fédération Française d'Othello.

use super::{Format, Layout, Parsed, Taker, replay};
use crate::LabelKind;
use crate::container::describe;
use crate::skip::Cause;
use evalsmith_engine::reversi::{Move, Reversi, Square};
use evalsmith_engine::{Error, Game};
use std::io::{self, Read};

pub(crate) const FORMAT: Format<Reversi> = Format { name: "wthor", layout: Layout::Binary { recognises, read } };

/// The header opens with a date, whose century is a letter of no text.
pub(crate) fn recognises(start: &[u8]) -> bool {
    matches!(start, [19 | 20, 0..=99, 0..=12, 0..=31, _, _, _, 0, ..])
}

fn read(name: &str, bytes: &mut dyn Read, take: Taker<Reversi>) -> Result<bool, Error> {
    let mut bytes = io::BufReader::new(bytes);
    let (mut header, mut record) = ([0; 16], [0; 68]);
    bytes.read_exact(&mut header).map_err(|error| Error::at(name, describe(&error)))?;
    let games = u32::from_le_bytes([header[4], header[5], header[6], header[7]]);
    match header[12..14] {
        _ if games == 0 && header[8..10] != [0, 0] => return Ok(false),
        [0 | 8, 0] => {}
        [0 | 8, _] => return Err(Error::at(name, "this WTHOR file holds puzzles, not games")),
        _ => return Err(Error::at(name, format!("this WTHOR file has boards of size {}, not 8", header[12]))),
    }
    for number in 1..=games {
        let cut_off = |error| Error::at(format!("{name}: game {number} of {games}"), describe(&error));
        bytes.read_exact(&mut record).map_err(cut_off)?;
        take(number.into(), parse(&record, header[14].into()))?;
    }
    match bytes.read(&mut [0]).map_err(|error| Error::at(name, describe(&error)))? {
        0 => Ok(true),
        _ => Err(Error::at(name, format!("the file is corrupt: it goes on after the {games} games of its header"))),
    }
}

/// `empties` is where the theoretical score applies.
fn parse(bytes: &[u8; 68], empties: usize) -> Parsed<Reversi> {
    let codes = &bytes[8..bytes.iter().rposition(|&code| code != 0).map_or(0, |last| last + 1).max(8)];
    let square = |(code, number): (&u8, u32)| {
        let square = Square::at(usize::from(code % 10).wrapping_sub(1), usize::from(code / 10).wrapping_sub(1));
        square.map(Move::Place).ok_or_else(|| Error::new(format!("move {number}: {code} is no square")))
    };
    let moves: Vec<Move> = codes.iter().zip(1..).map(square).collect::<Result<_, _>>()?;
    let [actual, theoretical] = [bytes[6], bytes[7]].map(|discs| 2 * i32::from(discs) - 64);
    if moves.is_empty() || actual.max(theoretical) > 64 {
        return Err(
            Error::new(if moves.is_empty() { "there are no moves" } else { "a score is above 64 discs" }).into()
        );
    }
    let mut record = replay(&Reversi, Reversi.start(), &moves)?;
    if let Some(result) = record.result(&Reversi).filter(|&result| result != actual) {
        return Err(Cause::WrongScore.because(format!("the file's score is {actual:+}, but the moves give {result:+}")));
    }
    let solved =
        record.line.positions().iter().position(|position| Reversi.ply(position) + empties == Reversi.max_ply());
    if let Some(index) = solved.filter(|&index| empties > 0 && index < record.line.moves().len()) {
        let sign = Reversi.to_move(&record.line.positions()[index]).sign();
        record.set_label(index, LabelKind::Exact, (sign * theoretical) as f32);
    }
    Ok(record)
}
