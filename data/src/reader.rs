//! Recognises each stream's format, reads its records, and deals with what is bad.

use crate::container::{self, Origin, Visitor, describe};
use crate::lines::{Lines, MAX_LINE, TextLine};
use crate::{Archived, Format, Input, Record, transcript};
use evalsmith_engine::{Error, Game};
use std::io::Read;

/// The lines by which a format is recognised.
const LINES_TO_RECOGNISE: usize = 200;
/// Bad records of one input that are reported; the rest are only counted.
const REPORTED: u64 = 5;

/// What to do about bad input.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The first bad record is an error, where it would be skipped and counted.
    pub strict: bool,
    /// A bad file is reported, where it would be an error. What was whole in it is used.
    pub keep_going: bool,
}

/// What a reader finds.
#[derive(Debug)]
pub enum Event<G: Game> {
    /// A sound record.
    Record(Record<G>),
    /// Something was skipped.
    Warning(String),
}

/// What one input gave.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Summary {
    /// Sound records.
    pub records: u64,
    /// Bad records.
    pub rejected: u64,
    /// Bad files that were passed over.
    pub bad_files: u64,
    /// The formats found.
    pub formats: Vec<&'static str>,
    /// The SHA-256 of the files that held games, end to end.
    pub sha256: String,
}

/// Streams the records of an input to `sink`. An error from `sink` ends the reading.
pub fn read<G: Archived>(
    game: &G,
    input: &Input,
    options: &ReadOptions,
    sink: &mut dyn FnMut(Event<G>) -> Result<(), Error>,
) -> Result<Summary, Error> {
    let mut formats = game.formats();
    formats.push(transcript::format());
    let known = formats.iter().map(|format| format.name).collect::<Vec<_>>().join(", ");
    if let Some(name) = &input.format {
        formats.retain(|format| format.name == name);
        if formats.is_empty() {
            return Err(Error::new(format!("unknown format {name:?}; for {} there are {known}", game.name())));
        }
    }
    let mut reader = Reader { game, input, options, formats, known, sink, summary: Summary::default(), fatal: false };
    reader.summary.sha256 = container::walk(input, &mut reader)?;
    if reader.summary.records == 0 && reader.summary.bad_files == 0 {
        reader.bad_file(Error::at(input.path.display(), "there are no games in it"))?;
    }
    if reader.summary.rejected > REPORTED {
        reader.warn(format!(
            "{}: {} bad records were skipped in all",
            input.path.display(),
            reader.summary.rejected
        ))?;
    }
    Ok(reader.summary)
}

struct Reader<'a, G: Game> {
    game: &'a G,
    input: &'a Input,
    options: &'a ReadOptions,
    formats: Vec<Format<G>>,
    known: String,
    sink: &'a mut dyn FnMut(Event<G>) -> Result<(), Error>,
    summary: Summary,
    /// Set for errors that are not a file's fault, which `keep_going` must not swallow.
    fatal: bool,
}

impl<G: Archived> Reader<'_, G> {
    fn emit(&mut self, event: Event<G>) -> Result<(), Error> {
        (self.sink)(event).inspect_err(|_| self.fatal = true)
    }

    fn warn(&mut self, warning: String) -> Result<(), Error> {
        self.emit(Event::Warning(warning))
    }

    /// The next line that is not a comment.
    fn next_line(&self, origin: &Origin, lines: &mut Lines) -> Result<Option<TextLine>, Error> {
        loop {
            let line = lines
                .next()
                .map_err(|error| Error::at(format!("{}:{}", origin.name, lines.number + 1), describe(&error)))?;
            match line {
                Some(line) if line.text.starts_with(['#', '%']) => {
                    transcript::check_comment(self.game, &line.text).map_err(|error| Error::at(&origin.name, error))?;
                }
                line => return Ok(line),
            }
        }
    }

    /// The format that most of the lines resemble. Earlier formats are the more particular, and win a tie.
    fn recognise(&self, origin: &Origin, head: &[TextLine]) -> Option<usize> {
        let votes = |format: &Format<G>| head.iter().filter(|line| (format.resembles)(self.game, &line.text)).count();
        let (index, format) = self.formats.iter().enumerate().rev().max_by_key(|(_, format)| votes(format))?;
        let file_name = origin.name.rsplit(['/', '\\']).next().unwrap_or_default().to_lowercase();
        let prose = file_name.starts_with("readme") || file_name.ends_with(".md");
        let sound = || head.iter().any(|line| (format.parse)(self.game, &line.text).is_ok());
        let likely = if origin.among_others && prose {
            2 * votes(format) > head.len()
        } else {
            2 * votes(format) > head.len() || sound()
        };
        (likely || (self.input.format.is_some() && !origin.among_others)).then_some(index)
    }

    fn reject(&mut self, origin: &Origin, line: &TextLine, cause: Error) -> Result<(), Error> {
        let error = Error::at(format!("{}:{}", origin.name, line.number), cause);
        self.summary.rejected += 1;
        self.fatal |= self.options.strict;
        match self.summary.rejected {
            _ if self.options.strict => Err(error),
            ..=REPORTED => self.warn(error.to_string()),
            _ => Ok(()),
        }
    }
}

impl<G: Archived> Visitor for Reader<'_, G> {
    fn stream(&mut self, origin: &Origin, bytes: &mut dyn Read) -> Result<bool, Error> {
        let mut lines = Lines::new(bytes);
        let mut head = Vec::new();
        // An error waits until the whole lines before it have been used.
        let mut after_head = self.next_line(origin, &mut lines);
        while head.len() < LINES_TO_RECOGNISE
            && let Some(line) = after_head.as_mut().ok().and_then(Option::take)
        {
            head.push(line);
            after_head = self.next_line(origin, &mut lines);
        }
        let Some(index) = self.recognise(origin, &head).filter(|_| !head.is_empty()) else {
            after_head?;
            let cause = if head.is_empty() {
                "it is empty".to_string()
            } else {
                format!("it is in no known format ({})", self.known)
            };
            if !origin.among_others {
                return Err(Error::at(&origin.name, format!("no games: {cause}")));
            }
            return self.warn(format!("{}: passed over: {cause}", origin.name)).map(|()| false);
        };
        let Format { name, parse, .. } = self.formats[index];
        if !self.summary.formats.contains(&name) {
            self.summary.formats.push(name);
        }
        let random_opening = self.game.random_opening(&origin.full_path, &head[0].text).unwrap_or(0);
        let records_before = self.summary.records;
        let (mut head, mut after_head) = (head.into_iter(), Some(after_head));
        loop {
            let next = head.next().map(|line| Ok(Some(line))).or_else(|| after_head.take());
            let Some(line) = next.unwrap_or_else(|| self.next_line(origin, &mut lines))? else { break };
            let too_long = || Err(Error::new(format!("the line is longer than {MAX_LINE} bytes")));
            match if line.too_long { too_long() } else { parse(self.game, &line.text) } {
                Ok(mut record) => {
                    record.trusted_from = self.input.trust_from.unwrap_or(record.trusted_from.max(random_opening));
                    self.summary.records += 1;
                    self.emit(Event::Record(record))?;
                }
                Err(cause) => self.reject(origin, &line, cause)?,
            }
        }
        if self.summary.records == records_before {
            return Err(Error::at(&origin.name, format!("no games: read as {name}, none of its records is usable")));
        }
        Ok(true)
    }

    fn bad_file(&mut self, error: Error) -> Result<(), Error> {
        if self.fatal || !self.options.keep_going {
            return Err(error);
        }
        self.summary.bad_files += 1;
        self.warn(error.to_string())
    }
}
