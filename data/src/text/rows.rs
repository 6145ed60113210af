//! The rows of a table, for games and for `fit`.

use super::lines::{Lines, MAX_RECORD, TextLine};
use evalsmith_engine::Error;
use std::collections::VecDeque;
use std::io::{self, Read};

/// A quoted cell may span this many lines.
const MAX_LINES: usize = 100;

/// A row, with the lines that it was read from.
#[derive(Debug)]
pub struct Row {
    cells: csv::StringRecord,
    /// More than one if a quoted cell spans lines.
    pub lines: Vec<TextLine>,
    /// Whether a quote in it is never closed.
    pub is_open: bool,
}

impl Row {
    /// What may part the cells.
    pub const DELIMITERS: [u8; 3] = [b',', b';', b'\t'];

    /// One line as a row.
    pub fn of(line: &TextLine, delimiter: u8) -> Option<Row> {
        Rows::new(&mut Lines::of(std::slice::from_ref(line)), delimiter)
            .next_row()
            .ok()?
    }

    /// A cell without the space around it. Those past the row's end are empty.
    pub fn cell(&self, column: usize) -> &str {
        let cell = self.cells.get(column).unwrap_or_default().trim();
        // Quotes after a space are not CSV's own, but are meant so.
        cell.strip_prefix('"')
            .and_then(|inner| inner.strip_suffix('"'))
            .unwrap_or(cell)
    }

    /// All the cells.
    pub fn cells(&self) -> impl Iterator<Item = &str> {
        (0..self.width()).map(|column| self.cell(column))
    }

    /// The number of cells.
    pub fn width(&self) -> usize {
        self.cells.len()
    }

    /// The number of cells up to the last that is not empty. Spreadsheets leave separators at the ends of rows.
    pub fn filled(&self) -> usize {
        (0..self.width())
            .rfind(|&column| !self.cell(column).is_empty())
            .map_or(0, |last| last + 1)
    }

    /// The line on which it starts.
    pub fn line(&self) -> &TextLine {
        &self.lines[0]
    }
}

/// Hands the CSV reader a line at a time, and so learns which lines each row took.
struct Feed<'a, 'b> {
    lines: &'a mut Lines<'b>,
    pending: VecDeque<u8>,
    taken: Vec<TextLine>,
    is_open: bool,
    failure: Option<Error>,
}

impl Feed<'_, '_> {
    fn take_line(&mut self, line: TextLine) {
        self.pending.extend(line.text.as_bytes());
        self.pending.push_back(b'\n');
        self.taken.push(line);
    }
}

impl Read for Feed<'_, '_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // A row's first line is pending when it begins, so more is asked for only within a quote.
        if self.pending.is_empty() && !self.is_open {
            let length: usize = self.taken.iter().map(|line| line.text.len()).sum();
            let has_room = self.taken.len() < MAX_LINES && length < MAX_RECORD;
            match if has_room {
                self.lines.next_line()
            } else {
                Ok(None)
            } {
                Ok(Some(line)) => self.take_line(line),
                end => {
                    self.failure = end.err();
                    self.is_open = true;
                    self.pending.extend(b"\"\n");
                }
            }
        }
        self.pending.read(buffer)
    }
}

/// Reads rows from lines.
pub struct Rows<'a, 'b>(csv::Reader<Feed<'a, 'b>>);

impl<'a, 'b> Rows<'a, 'b> {
    /// The rows of `lines`, whose cells `delimiter` parts.
    pub fn new(lines: &'a mut Lines<'b>, delimiter: u8) -> Rows<'a, 'b> {
        let feed = Feed {
            lines,
            pending: VecDeque::new(),
            taken: Vec::new(),
            is_open: false,
            failure: None,
        };
        Rows(
            csv::ReaderBuilder::new()
                .delimiter(delimiter)
                .has_headers(false)
                .flexible(true)
                .from_reader(feed),
        )
    }

    /// The next row, be it a comment or a title.
    pub fn next_row(&mut self) -> Result<Option<Row>, Error> {
        let Some(line) = self.0.get_mut().lines.next_line()? else {
            return Ok(None);
        };
        let mut cells = csv::StringRecord::with_capacity(line.text.len(), 16);
        self.0.get_mut().take_line(line);
        self.0
            .read_record(&mut cells)
            .map_err(|error| Error::new(error.to_string()))?;
        let feed = self.0.get_mut();
        let row = Row {
            cells,
            lines: std::mem::take(&mut feed.taken),
            is_open: std::mem::take(&mut feed.is_open),
        };
        feed.failure.take().map_or(Ok(Some(row)), Err)
    }

    /// Takes the quote in a row's first line for a stray one, so that its other lines are read again.
    pub fn give_back(&mut self, row: &mut Row) {
        row.lines
            .drain(1..)
            .rev()
            .for_each(|line| self.0.get_mut().lines.give_back(line));
    }
}
