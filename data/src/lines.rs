//! Text as lines, however it was saved: any line end, a byte-order mark, or UTF-16.

use encoding_rs_io::DecodeReaderBytesBuilder;
use evalsmith_engine::Error;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

/// Far more than any record needs, and little enough that a file with no line ends cannot fill the memory.
pub(crate) const MAX_LINE: usize = 1 << 16;

/// A line that is not blank, without the space around it.
pub(crate) struct TextLine {
    pub(crate) number: u64,
    pub(crate) text: String,
    /// If so, `text` is only its start.
    pub(crate) too_long: bool,
}

pub(crate) struct Lines<'a> {
    reader: BufReader<Box<dyn Read + 'a>>,
    pub(crate) number: u64,
    after_carriage_return: bool,
}

impl<'a> Lines<'a> {
    pub(crate) fn new(bytes: impl Read + 'a) -> Lines<'a> {
        Lines {
            reader: BufReader::with_capacity(1 << 16, Box::new(decoded(bytes))),
            number: 0,
            after_carriage_return: false,
        }
    }

    /// A line that an error cuts short is never returned.
    pub(crate) fn next(&mut self) -> io::Result<Option<TextLine>> {
        while let Some(bytes) = self.next_bytes()? {
            self.number += 1;
            // Files that were joined end to end have byte-order marks in the middle.
            let text = String::from_utf8_lossy(&bytes);
            let text = text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{1a}'));
            if !text.is_empty() || bytes.len() > MAX_LINE {
                return Ok(Some(TextLine {
                    number: self.number,
                    text: text.to_string(),
                    too_long: bytes.len() > MAX_LINE,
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
            line.extend_from_slice(&buffer[..length.min(MAX_LINE + 1 - line.len())]);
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
    Ok(String::from_utf8_lossy(&bytes).replace("\r\n", "\n").replace('\r', "\n"))
}

fn decoded(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)
}
