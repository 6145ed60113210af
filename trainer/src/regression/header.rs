//! The row of a table that names its columns.

use super::numbers::Number;
use evalsmith_data::{Lines, Row as Cells, Rows, TextLine};
use evalsmith_engine::Error;

const MAX_TITLES: usize = 200;
pub(super) const ENCODING_ADVICE: &str = "name the file's encoding, as in --encoding gbk";

/// NumPy opens its header with `#`.
pub(super) fn names(header: &Cells) -> Vec<String> {
    let name = |(column, cell): (usize, &str)| {
        cell.strip_prefix("# ")
            .filter(|_| column == 0)
            .unwrap_or(cell)
            .to_string()
    };
    header
        .cells()
        .take(header.filled())
        .enumerate()
        .map(name)
        .collect()
}

/// The number of lines before the header, and the delimiter that gives it the most cells.
pub(super) fn find_header(head: &[TextLine]) -> Result<(usize, u8), Error> {
    for (index, line) in head.iter().enumerate().take(MAX_TITLES) {
        // A quoted name may span lines.
        let row = |delimiter: u8| {
            Rows::new(
                &mut Lines::of(&head[index..head.len().min(index + 20)]),
                delimiter,
            )
            .next_row()
            .ok()?
        };
        let rows = Cells::DELIMITERS
            .into_iter()
            .rev()
            .filter_map(|delimiter| Some((delimiter, row(delimiter)?)));
        let (headers, others): (Vec<_>, Vec<_>) = rows.partition(|(_, row)| {
            names(row)
                .iter()
                .any(|name| name.eq_ignore_ascii_case("label"))
        });
        if let Some((delimiter, _)) = headers.iter().max_by_key(|(_, row)| row.width()) {
            return Ok((index, *delimiter));
        }
        let is_data = |row: &Cells| {
            row.filled() > 1
                && row
                    .cells()
                    .take(row.filled())
                    .all(|cell| Number::parse(cell).is_some())
        };
        if others.iter().any(|(_, row)| is_data(row)) && !line.is_comment() {
            break;
        }
    }
    Err(Error::new(match head {
        [] => "it is empty".to_string(),
        _ if head.iter().any(TextLine::is_garbled) => {
            format!("it is not UTF-8, and no column is called label; {ENCODING_ADVICE}")
        }
        _ => "there is no header with a column called label above the rows".to_string(),
    }))
}
