//! Lists of moves, one game a line, and evalsmith's own archives, which add fields after a `|`.

use super::{Format, Layout, Parsed, replay};
use crate::{Label, LabelKind, Record};
use evalsmith_engine::{Error, Game, Line};
use std::fmt::Write;

const HEADER: &str = "# evalsmith games ";
const VERSION: u32 = 1;

pub(crate) fn format<G: Game>() -> Format<G> {
    Format { name: "transcript", layout: Layout::Lines { resembles, parse } }
}

pub(super) fn resembles<G: Game>(game: &G, line: &str) -> bool {
    let opens_with_a_move = |end: usize| {
        let moves = line.trim_start_matches('"').get(..end).and_then(|start| game.parse_moves(start).ok());
        moves.is_some_and(|moves| moves.first().is_some_and(|&first| Some(first) != game.pass()))
    };
    line.starts_with('|') || (1..=line.len().min(20)).any(opens_with_a_move)
}

/// The first line of an archive. `origin` says how the games were made.
pub fn archive_header<G: Game>(game: &G, origin: &str) -> String {
    format!("{HEADER}{VERSION} {} {}", game.variant(), plain(origin))
}

/// The variant that an archive's header names.
pub(crate) fn variant(line: &str) -> Option<&str> {
    line.strip_prefix(HEADER)?.split_whitespace().nth(1)
}

/// What [`archive_header`] was told of how the games were made, if this is a header.
pub fn archive_origin(line: &str) -> Option<&str> {
    line.strip_prefix(HEADER)?.splitn(3, ' ').nth(2)
}

/// A line of an archive without its note, and the note, which may hold any text.
pub fn split_note(line: &str) -> (&str, &str) {
    const NOTE: &str = "| note ";
    let opens_note = |&bar: &usize| line.get(bar..bar + NOTE.len()).is_some_and(|name| name.eq_ignore_ascii_case(NOTE));
    let bar = line.match_indices('|').map(|found| found.0).find(opens_note);
    bar.map_or((line, ""), |bar| (&line[..bar], &line[bar + NOTE.len()..]))
}

/// Refuses the header of a later version or of another game. Other lines are fine.
pub(crate) fn check_header<G: Game>(game: &G, comment: &str) -> Result<(), Error> {
    let Some(mut words) = comment.strip_prefix(HEADER).map(str::split_whitespace) else { return Ok(()) };
    match (words.next().and_then(|word| word.parse::<u32>().ok()), words.next()) {
        (Some(version), _) if version > VERSION => Err(Error::new(format!(
            "the archive has format version {version}, and this evalsmith reads up to {VERSION}"
        ))),
        (Some(_), Some(name)) if name != game.variant() => {
            Err(Error::new(format!("these are {name} games, not {}", game.variant())))
        }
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
                let mark = if label.kind == LabelKind::Exact { "=" } else { "" };
                format!("{mark}{}", (label.score * 100.0).round() / 100.0 + 0.0)
            }
            None => "?".to_string(),
        };
        field("scores", &record.labels.iter().map(score).collect::<Vec<_>>().join(" "));
    }
    if !record.note.is_empty() {
        field("note", &plain(&record.note));
    }
    text.trim().to_string()
}

/// Undoes [`archive_line`], and replays the moves.
pub fn parse_archive_line<G: Game>(game: &G, text: &str) -> Result<Record<G>, Error> {
    parse(game, text).map_err(|skip| skip.error)
}

fn parse<G: Game>(game: &G, text: &str) -> Parsed<G> {
    let (text, note) = split_note(text);
    let (moves, fields) = text.split_once('|').unwrap_or((text, ""));
    // A comment may follow the moves.
    let moves = moves.split(['#', '%']).next().unwrap_or_default().trim_end().trim_matches('"');
    let mut start = None;
    let mut record = Record { note: note.to_string(), ..Record::new(Line::new(game.start())) };
    for field in fields.split('|').map(str::trim).filter(|field| !field.is_empty()) {
        let (name, value) = field.split_once(char::is_whitespace).unwrap_or((field, ""));
        let malformed = || Error::new(format!("the {name} field is malformed"));
        match name.to_ascii_lowercase().as_str() {
            "start" => start = Some(game.parse_board(value).ok_or_else(malformed)??),
            "trust" => record.trusted_from = value.parse().map_err(|_| malformed())?,
            "group" => record.group = Some(u64::from_str_radix(value, 16).map_err(|_| malformed())?),
            "scores" => {
                record.labels = value.split_whitespace().map(|score| label(game, score)).collect::<Result<_, _>>()?
            }
            _ => {
                return Err(Error::new(format!("unknown field {:?}", name.chars().take(20).collect::<String>())).into());
            }
        }
    }
    let moves = game.parse_moves(moves)?;
    if moves.is_empty() && start.is_none() {
        return Err(Error::new("there are no moves").into());
    }
    record.line = replay(game, start.unwrap_or(game.start()), &moves)?.line;
    if record.labels.len() > record.line.positions().len() {
        record.line.pass_if_forced(game);
    }
    if record.labels.len() > record.line.positions().len() {
        return Err(Error::new(format!(
            "there are {} scores for {} positions",
            record.labels.len(),
            record.line.positions().len()
        ))
        .into());
    }
    Ok(record)
}

fn label<G: Game>(game: &G, text: &str) -> Result<Option<Label>, Error> {
    let (kind, number) = match text.strip_prefix('=') {
        _ if text == "?" => return Ok(None),
        Some(number) => (LabelKind::Exact, number),
        None => (LabelKind::Search, text),
    };
    Ok(Some(Label { kind, score: parse_score(game, number)? }))
}

/// A number within the game's range of scores.
pub(crate) fn parse_score<G: Game>(game: &G, text: &str) -> Result<f32, Error> {
    let most = game.max_score();
    let score = text.trim().replace('−', "-").parse::<f32>().ok().filter(|score| score.abs() <= most as f32);
    let found = || text.trim().chars().take(20).collect::<String>();
    score.ok_or_else(|| Error::new(format!("expected a score from -{most} to {most}, found {:?}", found())))
}

#[test]
fn a_note_is_found_in_any_case_and_may_hold_its_own_mark() {
    assert_eq!(split_note("f5 | trust 1 | Note a | note b"), ("f5 | trust 1 ", "a | note b"));
    assert_eq!(split_note("f5 | 记录"), ("f5 | 记录", ""));
}
