//! The opening books of Edax and Egaroucid. Each position is a record, with the book's score as its label.

use crate::formats::grammar::{Grammar, Layout, Taker};
use crate::records::LabelKind;
use crate::replay::{Parsed, Rules, letter};
use crate::text::describe;
use evalsmith_engine::{Color, Error};
use std::io::{BufReader, Read};

const EDAX_MAGIC: &[u8] = b"XADEKOOB";
const EDAX_VERSION: u8 = 4;
/// Edax's code for no move. Its squares and its pass have our codes.
const EDAX_NO_MOVE: u8 = 65;
const EGAROUCID_MAGIC: &[u8] = b"DICUORAGE";

pub(super) const EDAX: Grammar = Grammar::new(
    "edax-book",
    Layout::Binary {
        recognises: |start| start.starts_with(EDAX_MAGIC),
        read: read_edax,
    },
);

pub(super) const EGAROUCID: Grammar = Grammar::new(
    "egaroucid-book",
    Layout::Binary {
        recognises: |start| start.starts_with(EGAROUCID_MAGIC),
        read: read_egaroucid,
    },
);

/// The program whose Reversi book opens with these bytes.
pub fn program_of_book(start: &[u8]) -> Option<&'static str> {
    let programs = [(EDAX_MAGIC, "Edax"), (EGAROUCID_MAGIC, "Egaroucid")];
    let found = programs.iter().find(|own| start.starts_with(own.0));
    found.map(|own| own.1)
}

/// A book's bytes, with the place that its errors name.
struct Source<'a> {
    bytes: BufReader<&'a mut dyn Read>,
    name: &'a str,
    /// The position that is being read, from 1, and the number of them all.
    place: Option<(u32, u32)>,
}

impl<'a> Source<'a> {
    fn new(name: &'a str, bytes: &'a mut dyn Read) -> Source<'a> {
        Source {
            bytes: BufReader::new(bytes),
            name,
            place: None,
        }
    }

    fn next<const N: usize>(&mut self) -> Result<[u8; N], Error> {
        let mut bytes = [0; N];
        self.bytes.read_exact(&mut bytes).map_err(|error| {
            let place = match self.place {
                Some((number, count)) => format!("position {number} of {count}"),
                None => "the book's header".to_string(),
            };
            Error::at(format!("{}: {place}", self.name), describe(&error))
        })?;
        Ok(bytes)
    }

    /// The discs of the side to move, and those of the other.
    fn discs(&mut self) -> Result<[u64; 2], Error> {
        Ok([self.next()?, self.next()?].map(u64::from_le_bytes))
    }

    /// Skips a count of moves, and then as many pairs of a score and a square. Their positions are records too.
    fn skip_links(&mut self, count: u8) -> Result<(), Error> {
        (0..count).try_for_each(|_| self.next::<2>().map(drop))
    }

    /// Reads the count of positions, and each of them with `read`, which gives `None` for one that has no score yet.
    fn positions(
        mut self,
        take: Taker,
        read: impl Fn(&mut Source) -> Result<Option<Parsed>, Error>,
    ) -> Result<bool, Error> {
        let count = u32::from_le_bytes(self.next()?);
        for number in 1..=count {
            self.place = Some((number, count));
            if let Some(parsed) = read(&mut self)? {
                take(number.into(), parsed)?;
            }
        }
        match self.bytes.read(&mut [0]) {
            Ok(0) => Ok(true),
            Ok(_) => Err(Error::at(
                self.name,
                format!(
                    "the book is corrupt: it goes on after the {count} positions of its header"
                ),
            )),
            Err(error) => Err(Error::at(self.name, describe(&error))),
        }
    }
}

/// A board and its score. Neither program stores whose turn it is, so that is taken from the number of discs.
fn scored_board(rules: &Rules, [mover, opponent]: [u64; 2], score: i16) -> Parsed {
    if mover & opponent != 0 {
        return Err(Error::new("a square has a disc of each colour").into());
    }
    let side = match (mover | opponent).count_ones() % 2 {
        0 => Color::Black,
        _ => Color::White,
    };
    let cell = |square: u32| match (mover >> square & 1, opponent >> square & 1) {
        (1, _) => letter(side),
        (_, 1) => letter(!side),
        _ => '-',
    };
    let board: String = (0..64).map(cell).chain([' ', letter(side)]).collect();
    let mut entry = rules.set_up(&board).expect("the text is a board")?;
    entry.set_label(0, LabelKind::Search, checked(rules, score)?);
    entry.is_in_game_units = true;
    Ok(entry)
}

fn checked(rules: &Rules, score: i16) -> Result<f32, Error> {
    if i32::from(score).abs() > rules.max_score {
        return Err(Error::new(format!("the score {score} is beyond 64 discs")));
    }
    Ok(score.into())
}

/// Both programs give a position that has not been searched a score at the end of a byte's range.
fn is_unscored(score: i16) -> bool {
    (126..=127).contains(&score.unsigned_abs())
}

fn other_version(name: &str, program: &str, version: u8, known: &str) -> Error {
    let cause = format!("this {program} book has version {version}, and evalsmith reads {known}");
    Error::at(name, cause)
}

fn read_edax(rules: &Rules, name: &str, bytes: &mut dyn Read, take: Taker) -> Result<bool, Error> {
    let mut source = Source::new(name, bytes);
    // The magic word, the version, the release, a date and five settings.
    let version = source.next::<38>()?[EDAX_MAGIC.len()];
    if version != EDAX_VERSION {
        return Err(other_version(name, "Edax", version, "version 4"));
    }
    source.positions(take, |source| {
        let discs = source.discs()?;
        let _line_counts = source.next::<16>()?;
        let score = i16::from_le_bytes(source.next()?);
        let _bounds = source.next::<4>()?;
        let [links, _level] = source.next()?;
        source.skip_links(links)?;
        let leaf = source.next()?;
        Ok((!is_unscored(score)).then(|| edax_position(rules, discs, score, leaf)))
    })
}

/// Edax's leaf is the best move that leads out of the book. It becomes the record's one move.
fn edax_position(rules: &Rules, discs: [u64; 2], score: i16, leaf: [u8; 2]) -> Parsed {
    let mut entry = scored_board(rules, discs, score)?;
    let leaf_score = i16::from(leaf[0].cast_signed());
    if leaf[1] == EDAX_NO_MOVE || is_unscored(leaf_score) || entry.line.result().is_some() {
        return Ok(entry);
    }
    entry = entry.after(&[leaf[1].into()])?;
    entry.set_label(1, LabelKind::Search, 0.0 - checked(rules, leaf_score)?);
    // It need not be the best move, so its score says nothing of the position before it.
    entry.trusted_from = entry.line.ply(1);
    Ok(entry)
}

/// Egaroucid counts its squares from h8, which is an image of the board. It does not play its leaves, so they are left out.
fn read_egaroucid(
    rules: &Rules,
    name: &str,
    bytes: &mut dyn Read,
    take: Taker,
) -> Result<bool, Error> {
    let mut source = Source::new(name, bytes);
    let version = source.next::<10>()?[EGAROUCID_MAGIC.len()];
    if !(2..=3).contains(&version) {
        return Err(other_version(
            name,
            "Egaroucid",
            version,
            "versions 2 and 3",
        ));
    }
    source.positions(take, |source| {
        let discs = source.discs()?.map(u64::reverse_bits);
        let [score, _level] = source.next()?;
        if version == 2 {
            let [links] = source.next()?;
            source.skip_links(links)?;
        } else {
            let _line_count_and_leaf = source.next::<7>()?;
        }
        let score = score.cast_signed().into();
        Ok((!is_unscored(score)).then(|| scored_board(rules, discs, score)))
    })
}
