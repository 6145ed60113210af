//! Writes CSV in which a spreadsheet takes no text for a formula.

use std::borrow::Cow;
use std::io::{self, Write};

/// No name is as long as the smallest board, and made of its letters alone.
const SMALLEST_BOARD: usize = 25;

/// Writes every CSV file of evalsmith.
pub struct CsvWriter<W: Write>(csv::Writer<W>);

impl<W: Write> CsvWriter<W> {
    /// A writer of rows that end in LF.
    pub fn new(out: W) -> CsvWriter<W> {
        CsvWriter(csv::Writer::from_writer(out))
    }

    /// Writes a row. Numbers are left as they are, and any other cell stays text.
    pub fn row(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) -> io::Result<()> {
        let written = cells
            .into_iter()
            .try_for_each(|cell| self.0.write_field(as_text(cell.as_ref()).as_bytes()));
        Ok(written.and_then(|()| self.0.write_record(None::<&[u8]>))?)
    }

    /// Writes what is still held back, and returns the destination.
    pub fn finish(self) -> io::Result<W> {
        self.0.into_inner().map_err(csv::IntoInnerError::into_error)
    }
}

fn as_text(cell: &str) -> Cow<'_, str> {
    let opens_formula =
        cell.starts_with(['\t', '\r']) || cell.trim_start().starts_with(['=', '+', '-', '@']);
    if !opens_formula || cell.parse::<f64>().is_ok_and(f64::is_finite) {
        return cell.into();
    }
    let is_board =
        cell.len() >= SMALLEST_BOARD && cell.bytes().all(|letter| b"XO-# ".contains(&letter));
    match cell.strip_prefix('-').filter(|_| is_board) {
        // Programs find a square by its place in the row, so a board may not shift. A dot is an empty square too.
        Some(rest) => format!(".{rest}").into(),
        None => format!("'{cell}").into(),
    }
}

#[test]
fn no_cell_opens_a_formula_and_boards_keep_their_places() {
    let mut writer = CsvWriter::new(Vec::new());
    writer
        .row([
            "=1+1",
            "@SUM(A1)",
            "+/-",
            " -x",
            "-1.5",
            "a,b",
            "-inf",
            "------------X------------ O",
        ])
        .unwrap();
    let text = String::from_utf8(writer.finish().unwrap()).unwrap();
    assert_eq!(
        text,
        "'=1+1,'@SUM(A1),'+/-,' -x,-1.5,\"a,b\",'-inf,.-----------X------------ O\n"
    );
}
