//! The WTHOR database of the Fédération Française d'Othello.

use crate::formats::grammar::{Grammar, Layout, Taker};
use crate::records::{Cause, LabelKind};
use crate::replay::{Code, Parsed, Rules};
use crate::text::describe;
use evalsmith_engine::Error;
use std::io::{self, Read};

pub(super) const GRAMMAR: Grammar = Grammar::new("wthor", Layout::Binary { recognises, read });

/// What Edax writes in place of 0 after the last move.
const EDAX_PADDING: u8 = 92;

/// The header opens with a date, whose century is a letter of no text.
fn recognises(start: &[u8]) -> bool {
    matches!(start, [19 | 20, 0..=99, 0..=12, 0..=31, _, _, _, 0, ..])
}

fn read(rules: &Rules, name: &str, bytes: &mut dyn Read, take: Taker) -> Result<bool, Error> {
    let mut bytes = io::BufReader::new(bytes);
    let mut header = [0; 16];
    let mut record = [0; 68];
    bytes
        .read_exact(&mut header)
        .map_err(|error| Error::at(name, describe(&error)))?;
    let games = u32::from_le_bytes([header[4], header[5], header[6], header[7]]);
    match header[12..14] {
        _ if games == 0 && header[8..10] != [0, 0] => return Ok(false),
        [0 | 8, 0] => {}
        [0 | 8, _] => return Err(Error::at(name, "this WTHOR file holds puzzles, not games")),
        _ => {
            return Err(Error::at(
                name,
                format!("this WTHOR file has boards of size {}, not 8", header[12]),
            ));
        }
    }
    for number in 1..=games {
        let cut_off = |error| {
            Error::at(
                format!("{name}: game {number} of {games}"),
                describe(&error),
            )
        };
        bytes.read_exact(&mut record).map_err(cut_off)?;
        take(number.into(), parse(rules, &record, header[14].into()))?;
    }
    match bytes
        .read(&mut [0])
        .map_err(|error| Error::at(name, describe(&error)))?
    {
        0 => Ok(true),
        _ => Err(Error::at(
            name,
            format!("the file is corrupt: it goes on after the {games} games of its header"),
        )),
    }
}

/// `empties` is where the theoretical score applies.
fn parse(rules: &Rules, bytes: &[u8; 68], empties: usize) -> Parsed {
    let (facts, codes) = bytes.split_at(8);
    let count = codes
        .iter()
        .rposition(|&code| code != 0 && code != EDAX_PADDING)
        .map_or(0, |last| last + 1);
    let square = |(&code, number): (&u8, u32)| {
        let place = [code % 10, code / 10].map(|place| i32::from(place) - 1);
        let square = rules
            .move_at(&place)
            .filter(|&played| Some(played) != rules.pass);
        square.ok_or_else(|| Error::new(format!("move {number}: {code} is no square")))
    };
    let moves: Vec<Code> = codes[..count]
        .iter()
        .zip(1..)
        .map(square)
        .collect::<Result<_, _>>()?;
    let [actual, theoretical] = [facts[6], facts[7]].map(|discs| 2 * i32::from(discs) - 64);
    // Edax writes itself as both players of tournament 0, and repeats the result as the theoretical score.
    let is_from_edax = codes[count..].contains(&EDAX_PADDING)
        || (facts[..2] == [0, 0] && facts[2..4] == facts[4..6] && actual == theoretical);
    if moves.is_empty() {
        return Err(Error::new("there are no moves").into());
    } else if actual.max(theoretical) > 64 && !is_from_edax {
        return Err(Error::new("a score is above 64 discs").into());
    }
    let mut entry = rules.start().after(&moves)?;
    if let Some(result) = entry.line.result().filter(|&result| result != actual) {
        return Err(Cause::WrongScore.because(format!(
            "the file's score is {actual:+}, but the moves give {result:+}"
        )));
    }
    let solved =
        (0..entry.line.last()).find(|&index| entry.line.ply(index) + empties == rules.max_ply);
    if let Some(index) = solved.filter(|_| empties > 0 && !is_from_edax) {
        entry.set_label(
            index,
            LabelKind::Exact,
            (entry.line.to_move(index).sign() * theoretical) as f32,
        );
    }
    Ok(entry)
}
