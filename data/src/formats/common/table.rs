//! Tables with a column of moves or of boards, split at commas, semicolons or tabs.

use super::boards::{Board, parse_board_or_moves, parse_side};
use super::columns::{Columns, is_header, names};
use super::moves;
use crate::formats::grammar::{Context, Grammar, Layout, Taker, too_long};
use crate::records::{Cause, LabelKind, Skip};
use crate::replay::{Entry, Parsed, Rules};
use crate::text::{Lines, Row, Rows, TextLine, excerpt, is_prose};
use evalsmith_engine::{Color, Error, Scale};

pub(crate) const GRAMMAR: Grammar = Grammar::new(
    "csv",
    Layout::Text {
        recognises: |context, head| Columns::find(context.rules, head, context.is_forced).is_some(),
        read,
    },
);

fn read(context: &Context, lines: &mut Lines, take: Taker) -> Result<(), Error> {
    let rules = context.rules;
    let Some(mut columns) = Columns::find(rules, lines.head(), context.is_forced) else {
        return take(1, Err(Error::new("no column holds moves or boards").into()));
    };
    let mut rows = Rows::new(lines, columns.delimiter);
    let mut has_begun = false;
    let mut next_header = None;
    let mut is_quote_open = false;
    while let Some(mut row) = rows.next_row()? {
        let number = row.line().number;
        let has_stray_quote = has_stray_quote(rules, &columns, &row);
        if has_stray_quote {
            rows.give_back(&mut row);
        }
        // What is no row after one whose quote is left open is the rest of that one.
        let follows_open_quote = std::mem::replace(&mut is_quote_open, has_stray_quote);
        if follows_open_quote
            && !has_stray_quote
            && !holds_a_record(rules, &columns, &row)
            && !is_header(rules, &row)
        {
            continue;
        }
        let header_line = columns.header.as_ref().map(|header| header.0);
        if header_line == Some(number) || (row.filled() == 0 && !row.line().too_long) {
            continue;
        }
        // Files that were joined end to end repeat their header, perhaps with other columns.
        if let Some(header) = next_header.take() {
            match Columns::under(rules, &header, std::slice::from_ref(&row)) {
                Some(next) => {
                    columns = Columns {
                        delimiter: columns.delimiter,
                        ..next
                    }
                }
                None => take(
                    header.line().number,
                    Err(Error::new("the header does not fit the next row").into()),
                )?,
            }
        }
        let parsed = if row.line().too_long {
            Err(too_long("line"))
        } else if has_stray_quote {
            Err(Cause::CutOff.because("a quote is not closed"))
        } else {
            parse_row(rules, &columns, &row)
        };
        if parsed.is_err() {
            let is_repeat = columns.header.as_ref().is_some_and(|(_, own)| {
                own.ends_with(&names(&row)) && own.len() <= row.filled() + 1
            });
            let is_title = is_prose(&row.line().text)
                && header_line.map_or(
                    !has_begun && !holds_a_record(rules, &columns, &row),
                    |header| number < header,
                );
            if is_repeat
                || is_title
                || (row.line().is_comment() && !holds_a_record(rules, &columns, &row))
            {
                continue;
            } else if is_header(rules, &row) {
                next_header = Some(row);
                continue;
            }
        }
        has_begun = true;
        take(number, parsed)?;
    }
    Ok(())
}

/// Whether the row has something like a game or a board where one belongs.
fn holds_a_record(rules: &Rules, columns: &Columns, row: &Row) -> bool {
    let cell = row.cell(columns.board.or(columns.moves).unwrap_or(0));
    (row.width() >= columns.width || row.is_open)
        && (!is_prose(cell) || moves::resembles(rules, cell))
}

/// Whether a quote that opens in the row's first line has swallowed rows of their own.
fn has_stray_quote(rules: &Rules, columns: &Columns, row: &Row) -> bool {
    // A line that only closes the quote has an odd number of them, and opens none.
    let is_row = |line: &TextLine| {
        Row::of(line, columns.delimiter).is_some_and(|alone| {
            (alone.is_open || line.text.matches('"').count().is_multiple_of(2))
                && holds_a_record(rules, columns, &alone)
        })
    };
    row.is_open
        || (row.lines.len() > 1
            && (row.width() < columns.width || row.lines[1..].iter().any(is_row)))
}

fn parse_row(rules: &Rules, columns: &Columns, row: &Row) -> Parsed {
    let is_ragged = row.width() < columns.width || row.filled() > columns.width;
    // What follows a game in the first column cannot have moved it.
    if is_ragged && (columns.header.is_some() || columns.moves != Some(0)) {
        return Err(Error::new(format!(
            "the row has {} fields, not {}",
            row.width(),
            columns.width
        ))
        .into());
    }
    let list = columns.moves.map(|column| row.cell(column));
    let mut entry = match (columns.board, list) {
        (Some(column), _) if columns.header.is_none() => {
            let rest = row.cells().skip(column).collect::<Vec<_>>().join("\t");
            return parse_board_or_moves(rules, &rest);
        }
        (Some(column), Some(list)) if row.cell(column).is_empty() => {
            parse_board_or_moves(rules, list)?
        }
        (Some(column), None | Some("")) => board(rules, columns, row, column)?,
        (Some(column), Some(list)) => {
            moves::parse(rules, board(rules, columns, row, column)?, list)?
        }
        (None, list) => parse_board_or_moves(rules, list.unwrap_or_default())?,
    };
    if let Some(cell) = columns.score.map(|column| row.cell(column))
        && (entry.line.last() == 0 || entry.line.result().is_none())
    {
        // A score is for the row's position, and says nothing of those on the way to it.
        let index = if columns.board.is_some() {
            0
        } else {
            entry.line.last()
        };
        entry.trusted_from = if index > 0 { entry.line.ply(index) } else { 0 };
        let is_exact = columns.exact.is_some_and(|column| {
            ["true", "1"]
                .iter()
                .any(|yes| yes.eq_ignore_ascii_case(row.cell(column)))
        });
        let kind = if is_exact {
            LabelKind::Exact
        } else {
            LabelKind::Search
        };
        entry.set_label(index, kind, score(rules, columns, cell)?);
        entry.is_reference = columns.is_reference;
        entry.is_in_game_units =
            columns.is_reference || (columns.is_label && rules.scale == Scale::Odds);
    }
    if let Some(side) = columns.split.map(|column| row.cell(column).to_lowercase()) {
        let is_validation = side.starts_with("val") || side == "test";
        entry.validation = (is_validation || side.starts_with("train")).then_some(is_validation);
    }
    if let Some(column) = columns.winner {
        check_winner(&entry, row.cell(column))?;
    }
    Ok(entry)
}

fn board(rules: &Rules, columns: &Columns, row: &Row, column: usize) -> Parsed {
    let cell = row.cell(column);
    let mut board = Board::split(rules, cell)
        .ok_or_else(|| Error::new(format!("expected a board, found {}", excerpt(cell))))?;
    if let Some(cell) = columns.side.map(|column| row.cell(column)) {
        let side = parse_side(cell).filter(|&side| board.side.is_none_or(|own| own == side));
        board.side = Some(side.ok_or_else(|| {
            Error::new(format!("{} is not the board's side to move", excerpt(cell)))
        })?);
    }
    // A board and a margin alone are Egaroucid's, in which X is the side to move.
    if columns.width == 2 && columns.score.is_some() && rules.scale == Scale::Margin {
        board.side = board.side.or(Some(Color::Black));
    }
    board.parse(rules)
}

fn score(rules: &Rules, columns: &Columns, cell: &str) -> Result<f32, Error> {
    // No score is large enough for a thousands mark.
    let number = cell.replacen(',', ".", 1);
    if !columns.is_label || rules.scale == Scale::Margin {
        return rules.parse_score(&number);
    }
    let chance = number
        .parse()
        .ok()
        .filter(|chance| (0.0..=1.0).contains(chance));
    let chance = chance.ok_or_else(|| {
        Error::new(format!(
            "expected a label from 0 to 1, found {}",
            excerpt(cell)
        ))
    })?;
    Ok(rules.scale.score(chance))
}

fn check_winner(entry: &Entry, cell: &str) -> Result<(), Skip> {
    let stated = match cell.to_lowercase().as_str() {
        "1" | "black" => 1,
        "-1" | "white" => -1,
        "0" | "draw" => 0,
        _ => return Ok(()),
    };
    match entry.line.result() {
        Some(result) if stated != result.signum() => Err(Cause::WrongScore.because(format!(
            "the file's winner is {stated}, but the moves give Black {result:+}"
        ))),
        _ => Ok(()),
    }
}
