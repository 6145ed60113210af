//! Text as lines, however it was saved: any line end, a byte-order mark, UTF-16, Latin-1 or GBK.

use crate::formats::MAX_RECORD;
use encoding_rs::{GBK, UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;
use evalsmith_engine::Error;
use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

/// A format is recognised by so many lines, or by fewer that take so many bytes.
const HEAD_LINES: usize = 200;
const HEAD_BYTES: usize = 2 << 20;

/// A line that is not blank, without the space around it.
#[derive(Clone)]
pub(crate) struct TextLine {
    pub(crate) number: u64,
    pub(crate) text: String,
    /// If so, `text` is only its start.
    pub(crate) too_long: bool,
}

impl TextLine {
    pub(crate) fn is_comment(&self) -> bool {
        !self.too_long && (self.text.starts_with(['#', '%']) || self.text.starts_with("//"))
    }
}

/// What went wrong, and on which line.
pub(crate) type Failure = (u64, io::Error);

pub(crate) struct Lines<'a> {
    reader: BufReader<Box<dyn Read + 'a>>,
    number: u64,
    after_carriage_return: bool,
}

impl<'a> Lines<'a> {
    pub(crate) fn new(bytes: impl Read + 'a) -> Lines<'a> {
        Lines {
            reader: BufReader::with_capacity(1 << 14, Box::new(decoded(bytes))),
            number: 0,
            after_carriage_return: false,
        }
    }

    /// The first lines, by which a format is recognised, and any failure after them.
    pub(crate) fn head(&mut self) -> (Vec<TextLine>, Option<Failure>) {
        let (mut head, mut lines, mut bytes) = (Vec::new(), 0, 0);
        while lines < HEAD_LINES && bytes < HEAD_BYTES {
            match self.next() {
                Ok(Some(line)) => {
                    (lines, bytes) =
                        (lines + usize::from(!line.is_comment()), bytes + line.text.len() + size_of::<TextLine>());
                    head.push(line);
                }
                end => return (head, end.err()),
            }
        }
        (head, None)
    }

    /// A line that an error cuts short is never returned.
    pub(crate) fn next(&mut self) -> Result<Option<TextLine>, Failure> {
        while let Some(bytes) = self.next_bytes().map_err(|error| (self.number + 1, error))? {
            self.number += 1;
            // Files that were joined end to end have byte-order marks in the middle.
            let text = to_text(&bytes[..if bytes.len() > MAX_RECORD { 256 } else { bytes.len() }]);
            let is_space = |c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{1a}');
            // A tab at either end may bound an empty field of a table.
            let is_row = text.trim_matches(is_space).contains('\t');
            let text = text.trim_matches(|c: char| is_space(c) && !(is_row && c == '\t'));
            if !text.is_empty() || bytes.len() > MAX_RECORD {
                return Ok(Some(TextLine {
                    number: self.number,
                    text: text.to_string(),
                    too_long: bytes.len() > MAX_RECORD,
                }));
            }
        }
        Ok(None)
    }

    fn next_bytes(&mut self) -> io::Result<Option<Vec<u8>>> {
        let mut line = Vec::new();
        loop {
            let buffer = self.reader.fill_buf()?;
            if buffer.is_empty() {
                return Ok((!line.is_empty()).then_some(line));
            }
            if std::mem::take(&mut self.after_carriage_return) && buffer[0] == b'\n' {
                self.reader.consume(1);
                continue;
            }
            let end = buffer.iter().position(|&byte| byte == b'\n' || byte == b'\r');
            let length = end.unwrap_or(buffer.len());
            line.extend_from_slice(&buffer[..length.min(MAX_RECORD + 1 - line.len())]);
            self.after_carriage_return = end.is_some_and(|end| buffer[end] == b'\r');
            self.reader.consume(length + usize::from(end.is_some()));
            if end.is_some() {
                return Ok(Some(line));
            }
        }
    }
}

/// Reads a small text file, such as a recipe, however it was saved. Its lines end in LF.
pub fn read_text(path: &Path) -> Result<String, Error> {
    const MAX_TEXT: u64 = 1 << 20;
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| decoded(file).take(MAX_TEXT + 1).read_to_end(&mut bytes));
    if read.map_err(|error| Error::at(path.display(), error))? as u64 > MAX_TEXT {
        return Err(Error::at(path.display(), "it is larger than 1 MiB, so it is not what was meant"));
    }
    Ok(to_text(&bytes).replace("\r\n", "\n").replace('\r', "\n"))
}

/// Opens a text file as bytes without a byte-order mark, and as UTF-8 if it is UTF-16.
pub fn open_text(path: &Path) -> Result<impl Read + use<>, Error> {
    File::open(path).map(decoded).map_err(|error| Error::at(path.display(), error))
}

/// The first bytes of a stream, and the whole of it.
pub(crate) fn peek<R: Read>(mut bytes: R) -> io::Result<(Vec<u8>, impl Read)> {
    let mut start = Vec::new();
    bytes.by_ref().take(16).read_to_end(&mut start)?;
    Ok((start.clone(), Cursor::new(start).chain(bytes)))
}

fn decoded(mut bytes: impl Read) -> impl Read {
    let mut start = Vec::new();
    // A failure here comes again at the next read.
    let _ = bytes.by_ref().take(4).read_to_end(&mut start);
    let unmarked = match start[..] {
        [1..=127, 0, 1..=127, 0] => Some(UTF_16LE),
        [0, 1..=127, 0, 1..=127] => Some(UTF_16BE),
        _ => None,
    };
    let mut builder = DecodeReaderBytesBuilder::new();
    builder
        .encoding(unmarked)
        .bom_override(true)
        .utf8_passthru(true)
        .strip_bom(true)
        .build(Cursor::new(start).chain(bytes))
}

/// Text that is not UTF-8 is GBK or Latin-1. The second byte of a GBK letter may look like a bracket,
/// and a Latin-1 letter before a bracket like GBK, so the reading whose brackets match is taken.
fn to_text(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes) {
        return text.into();
    }
    let latin = WINDOWS_1252.decode_without_bom_handling(bytes).0;
    let unmatched = |text: &str| text.matches(['[', '{']).count().abs_diff(text.matches([']', '}']).count());
    let chinese = GBK.decode_without_bom_handling_and_without_replacement(bytes);
    chinese.filter(|chinese| unmatched(chinese) <= unmatched(&latin)).unwrap_or(latin)
}
