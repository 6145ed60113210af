//! evalsmith's own archives: a header, and lists of moves with fields after a `|`.

use crate::formats::claim::Claim;
use crate::records::{Label, LabelKind, Record};
use crate::replay::{Parsed, Rules};
use crate::text::{TextLine, excerpt};
use evalsmith_engine::{Error, Game};
use std::fmt::Write;

const HEADER: &str = "# evalsmith games ";
const VERSION: u32 = 1;
const FIELDS: [&str; 5] = ["start", "trust", "group", "scores", "note"];

/// The first line of an archive. `origin` says how the games were made.
pub fn archive_header<G: Game>(game: &G, origin: &str) -> String {
    format!("{HEADER}{VERSION} {} {}", game.variant(), plain(origin))
}

/// The variant that an archive's header names.
pub(super) fn claim(head: &[TextLine]) -> Option<Claim> {
    let variant = head
        .iter()
        .find_map(|line| line.text.strip_prefix(HEADER)?.split_whitespace().nth(1))?;
    variant.parse().ok().map(Claim::whole)
}

/// What [`archive_header`] was told of how the games were made, if this is a header.
pub fn archive_origin(line: &str) -> Option<&str> {
    line.strip_prefix(HEADER)?.splitn(3, ' ').nth(2)
}

/// A line of an archive without its note, and the note, which may hold any text.
pub fn split_note(line: &str) -> (&str, &str) {
    const NOTE: &str = "| note ";
    let opens_note = |&bar: &usize| {
        line.get(bar..bar + NOTE.len())
            .is_some_and(|name| name.eq_ignore_ascii_case(NOTE))
    };
    let bar = line
        .match_indices('|')
        .map(|found| found.0)
        .find(opens_note);
    bar.map_or((line, ""), |bar| (&line[..bar], &line[bar + NOTE.len()..]))
}

/// Refuses the header of a later version or of another game. Other lines are fine.
pub(crate) fn check_header(rules: &Rules, comment: &str) -> Result<(), Error> {
    let Some(mut words) = comment.strip_prefix(HEADER).map(str::split_whitespace) else {
        return Ok(());
    };
    match (
        words.next().and_then(|word| word.parse::<u32>().ok()),
        words.next(),
    ) {
        (Some(version), _) if version > VERSION => Err(Error::new(format!(
            "the archive has format version {version}, and this evalsmith reads up to {VERSION}"
        ))),
        (Some(_), Some(name)) if name != rules.variant() => Err(Error::new(format!(
            "these are {name} games, not {}",
            rules.variant()
        ))),
        _ => Ok(()),
    }
}

/// Text that cannot end its line.
fn plain(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// A record as one line of an archive. Scores keep two decimals.
pub fn archive_line<G: Game>(game: &G, record: &Record<G>) -> String {
    let mut text = game.moves_text(&record.line.placements(game));
    let mut field = |name: &str, value: &str| {
        let _ = write!(text, " | {name} {value}");
    };
    if *record.line.start() != game.start() || record.line.moves().is_empty() {
        field("start", &game.board_text(record.line.start()));
    }
    if record.trusted_from > 0 {
        field("trust", &record.trusted_from.to_string());
    }
    if let Some(group) = record.group {
        field("group", &format!("{group:x}"));
    }
    if !record.labels.is_empty() {
        let score = |label: &Option<Label>| match label {
            Some(label) => {
                let mark = if label.kind == LabelKind::Exact {
                    "="
                } else {
                    ""
                };
                format!("{mark}{}", (label.score * 100.0).round() / 100.0 + 0.0)
            }
            None => "?".to_string(),
        };
        field(
            "scores",
            &record
                .labels
                .iter()
                .map(score)
                .collect::<Vec<_>>()
                .join(" "),
        );
    }
    if !record.note.is_empty() {
        field("note", &plain(&record.note));
    }
    text.trim().to_string()
}

/// Undoes [`archive_line`], and replays the moves.
pub fn parse_archive_line<G: Game>(game: &G, text: &str) -> Result<Record<G>, Error> {
    parse(&Rules::new(game, None), text)
        .map(|entry| entry.into_record(game))
        .map_err(|skip| skip.error)
}

/// Whether a `|` in the line opens a field, if perhaps a misspelt one, and is no mere mark before a move or a name.
pub(super) fn has_fields(line: &str) -> bool {
    line.split('|').skip(1).any(|field| {
        let (name, value) = field
            .trim()
            .split_once(char::is_whitespace)
            .unwrap_or((field.trim(), ""));
        let has_numbers =
            value.starts_with(|letter: char| letter.is_ascii_digit() || "-=?".contains(letter));
        FIELDS.iter().any(|own| own.eq_ignore_ascii_case(name))
            || (has_numbers
                && name.len() > 3
                && name.bytes().all(|letter| letter.is_ascii_lowercase()))
    })
}

pub(super) fn parse(rules: &Rules, text: &str) -> Parsed {
    let (text, note) = split_note(text);
    let (moves, fields) = text.split_once('|').unwrap_or((text, ""));
    let mut start = None;
    let mut trusted_from = 0;
    let mut group = None;
    let mut labels = Vec::new();
    for field in fields
        .split('|')
        .map(str::trim)
        .filter(|field| !field.is_empty())
    {
        let (name, value) = field.split_once(char::is_whitespace).unwrap_or((field, ""));
        let malformed = || Error::new(format!("the {name} field is malformed"));
        match name.to_ascii_lowercase().as_str() {
            "start" => start = Some(rules.set_up(value).ok_or_else(malformed)??),
            "trust" => trusted_from = value.parse().map_err(|_| malformed())?,
            "group" => group = Some(u64::from_str_radix(value, 16).map_err(|_| malformed())?),
            "scores" => {
                labels = value
                    .split_whitespace()
                    .map(|score| label(rules, score))
                    .collect::<Result<_, _>>()?
            }
            _ => return Err(Error::new(format!("unknown field {}", excerpt(name))).into()),
        }
    }
    // A comment may follow the moves.
    let moves = rules.parse_moves(
        moves
            .split(['#', '%'])
            .next()
            .unwrap_or_default()
            .trim_end(),
    )?;
    if moves.is_empty() && start.is_none() {
        return Err(Error::new("there are no moves").into());
    }
    let mut entry = start.unwrap_or_else(|| rules.start()).after(&moves)?;
    if let Some(pass) = rules.pass.filter(|_| labels.len() > entry.line.last() + 1) {
        entry.line.push(pass);
    }
    let positions = entry.line.last() + 1;
    if labels.len() > positions {
        return Err(Error::new(format!(
            "there are {} scores for {positions} positions",
            labels.len()
        ))
        .into());
    }
    entry.labels = labels;
    entry.is_in_game_units = true;
    entry.trusted_from = trusted_from;
    entry.group = group;
    entry.note = note.to_string();
    Ok(entry)
}

fn label(rules: &Rules, text: &str) -> Result<Option<Label>, Error> {
    let (kind, number) = match text.strip_prefix('=') {
        _ if text == "?" => return Ok(None),
        Some(number) => (LabelKind::Exact, number),
        None => (LabelKind::Search, text),
    };
    Ok(Some(Label {
        kind,
        score: rules.parse_score(number)?,
    }))
}

#[test]
fn a_note_is_found_in_any_case_and_may_hold_its_own_mark() {
    assert_eq!(
        split_note("f5 | trust 1 | Note a | note b"),
        ("f5 | trust 1 ", "a | note b")
    );
    assert_eq!(split_note("f5 | 记录"), ("f5 | 记录", ""));
}
