//! Text as lines, whatever ends them.

use super::decode::{decoded, describe};
use evalsmith_engine::Error;
use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read};

/// The most text that one record may have.
pub const MAX_RECORD: usize = 4 << 20;

/// A format is recognised by so many lines, or by fewer that take so many bytes.
const HEAD_LINES: usize = 200;
const HEAD_BYTES: usize = 2 << 20;
/// So many indented lines count as one, since one record in JSON may have thousands.
const INDENTED_LINES: usize = 50;
/// Five lines this short count as one, since a game may have a line for each move and name its rule after them.
const SHORT_LINE: usize = 16;

/// A line that is not blank, without the space around it.
#[derive(Clone, Debug)]
pub struct TextLine {
    /// From 1.
    pub number: u64,
    /// Without its end.
    pub text: String,
    /// Whether it is longer than [`MAX_RECORD`]. If so, `text` is only its start.
    pub too_long: bool,
    pub(crate) is_indented: bool,
}

impl TextLine {
    /// Whether it opens as a comment does, or is the fence around text that was copied from a page.
    pub fn is_comment(&self) -> bool {
        !self.too_long
            && ["#", "%", "//", "```"]
                .iter()
                .any(|mark| self.text.starts_with(mark))
    }

    /// Whether it shows that the file has another encoding than it was read in.
    pub fn is_garbled(&self) -> bool {
        self.text.contains('\u{fffd}') || self.text.contains('\0')
    }
}

/// The lines of a stream.
pub struct Lines<'a> {
    name: String,
    reader: BufReader<Box<dyn Read + 'a>>,
    number: u64,
    after_carriage_return: bool,
    /// Lines that have been looked at or given back.
    ahead: VecDeque<TextLine>,
    /// An error waits until the whole lines before it have been used.
    failure: Option<Error>,
}

impl<'a> Lines<'a> {
    /// The lines of `bytes`, whose errors are placed in `name`.
    pub fn new(
        name: &str,
        bytes: impl Read + 'a,
        encoding: Option<&str>,
    ) -> Result<Lines<'a>, Error> {
        let bytes: Box<dyn Read + 'a> = Box::new(bytes);
        let reader = BufReader::with_capacity(
            1 << 14,
            Box::new(decoded(bytes, encoding)?) as Box<dyn Read>,
        );
        Ok(Lines {
            name: name.to_string(),
            reader,
            ..Lines::of(&[])
        })
    }

    /// These lines and no more.
    pub fn of(lines: &[TextLine]) -> Lines<'a> {
        Lines {
            name: String::new(),
            reader: BufReader::with_capacity(0, Box::new(io::empty())),
            number: 0,
            after_carriage_return: false,
            ahead: lines.iter().cloned().collect(),
            failure: None,
        }
    }

    /// The first lines, by which a format is recognised. They are still to be read.
    pub fn head(&mut self) -> &[TextLine] {
        let weight = |line: &TextLine| match line {
            _ if line.is_comment() => 0,
            TextLine {
                is_indented: true, ..
            } => 1,
            _ if line.text.len() <= SHORT_LINE => INDENTED_LINES / 5,
            _ => INDENTED_LINES,
        };
        let mut lines: usize = self.ahead.iter().map(weight).sum();
        let mut bytes: usize = self
            .ahead
            .iter()
            .map(|line| line.text.len() + size_of::<TextLine>())
            .sum();
        while lines < HEAD_LINES * INDENTED_LINES && bytes < HEAD_BYTES && self.failure.is_none() {
            match self.read() {
                Ok(Some(line)) => {
                    lines += weight(&line);
                    bytes += line.text.len() + size_of::<TextLine>();
                    self.ahead.push_back(line);
                }
                Ok(None) => break,
                Err(error) => self.failure = Some(error),
            }
        }
        self.ahead.make_contiguous()
    }

    /// The error that cut the head short, if one did.
    pub fn failure(&self) -> Option<&Error> {
        self.failure.as_ref()
    }

    /// The next line. One that an error cuts short is never returned.
    pub fn next_line(&mut self) -> Result<Option<TextLine>, Error> {
        match self.ahead.pop_front() {
            Some(line) => Ok(Some(line)),
            None => self.failure.clone().map_or_else(|| self.read(), Err),
        }
    }

    /// Makes `line` the next one.
    pub(crate) fn give_back(&mut self, line: TextLine) {
        self.ahead.push_front(line);
    }

    fn read(&mut self) -> Result<Option<TextLine>, Error> {
        loop {
            let bytes = self.read_bytes();
            let place = || format!("{}:{}", self.name, self.number + 1);
            let Some(mut bytes) = bytes.map_err(|error| Error::at(place(), describe(&error)))?
            else {
                return Ok(None);
            };
            self.number += 1;
            let too_long = bytes.len() > MAX_RECORD;
            bytes.truncate(if too_long { 256 } else { MAX_RECORD });
            let mut text = String::from_utf8(bytes)
                .unwrap_or_else(|cut| String::from_utf8_lossy(cut.as_bytes()).into_owned());
            let is_indented = text.starts_with(char::is_whitespace);
            // Files that were joined end to end have byte-order marks in the middle.
            let is_space =
                |letter: char| letter.is_whitespace() || matches!(letter, '\u{feff}' | '\u{1a}');
            let trimmed = text.trim_matches(is_space);
            if trimmed.len() < text.len() {
                // A tab at either end may bound an empty cell of a table.
                let is_row = trimmed.contains('\t');
                text = text
                    .trim_matches(|letter: char| is_space(letter) && !(is_row && letter == '\t'))
                    .to_string();
            }
            if !text.is_empty() || too_long {
                return Ok(Some(TextLine {
                    number: self.number,
                    text,
                    too_long,
                    is_indented,
                }));
            }
        }
    }

    fn read_bytes(&mut self) -> io::Result<Option<Vec<u8>>> {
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
            let end = memchr::memchr2(b'\n', b'\r', buffer);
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
