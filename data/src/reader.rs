//! Recognises each stream's format, reads its records, and deals with what is bad.

use crate::container::{self, Origin, Visitor, describe};
use crate::formats::{Found, Layout, MAX_RECORD, Parsed, Parser, transcript};
use crate::lines::{Lines, TextLine, peek};
use crate::skip::{Cause, excerpt};
use crate::{Archived, Format, Input, Record, sniff};
use evalsmith_engine::{Error, Game};
use std::collections::BTreeMap;
use std::io::Read;

/// Bad records and passed-over files of one input that are reported; the rest are only counted.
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
#[non_exhaustive]
pub enum Event<G: Game> {
    /// A sound record.
    Record(Record<G>),
    /// Something was skipped.
    Warning(String),
}

impl<G: Game> Event<G> {
    /// The same event for another game type.
    #[doc(hidden)]
    pub fn map<H: Game>(self, record: impl FnOnce(Record<G>) -> Record<H>) -> Event<H> {
        match self {
            Event::Record(own) => Event::Record(record(own)),
            Event::Warning(warning) => Event::Warning(warning),
        }
    }
}

/// What one input gave.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Summary {
    /// Sound records.
    pub records: u64,
    /// Records that were skipped.
    pub rejected: u64,
    /// Those, by cause.
    pub skipped: BTreeMap<&'static str, u64>,
    /// Bad files that were passed over.
    pub bad_files: u64,
    /// Files that hold no games, or those of another game, size or rule.
    pub other_files: u64,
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
    game.read_input(input, options, sink)
}

pub(crate) fn read_own<G: Archived>(
    game: &G,
    input: &Input,
    options: &ReadOptions,
    sink: &mut dyn FnMut(Event<G>) -> Result<(), Error>,
) -> Result<Summary, Error> {
    let mut formats = game.formats();
    formats.push(transcript::format());
    let known = formats.iter().map(|format| format.name).collect::<Vec<_>>().join(", ");
    if let Some(name) = &input.format {
        formats.retain(|format| format.name.eq_ignore_ascii_case(name));
        if formats.is_empty() {
            return Err(Error::new(format!("unknown format {name:?}; for {} there are {known}", game.name())));
        }
    }
    let (summary, formats) = (Summary::default(), &formats[..]);
    let mut reader = Reader {
        game,
        input,
        options,
        formats,
        known,
        sink,
        summary,
        fatal: false,
        foreign: None,
        companion: false,
        file: File::default(),
    };
    reader.summary.sha256 = container::walk(input, &mut reader)?;
    let (path, Summary { records, rejected, bad_files, other_files, .. }) =
        (input.path.display(), reader.summary.clone());
    if records == 0 && bad_files == 0 && !reader.companion {
        let others = reader.foreign.as_ref().map(|advice| format!(" for {}; it holds {advice}", game.variant()));
        reader.bad_file(Error::at(&path, format!("there are no games in it{}", others.unwrap_or_default())))?;
    }
    if rejected > REPORTED {
        let causes: Vec<String> =
            reader.summary.skipped.iter().map(|(cause, count)| format!("{count} {cause}")).collect();
        reader.warn(format!("{path}: {rejected} bad records were skipped in all ({})", causes.join("; ")))?;
    }
    if other_files > REPORTED {
        reader.warn(format!("{path}: {other_files} files were passed over in all"))?;
    }
    Ok(reader.summary)
}

/// How the stream in hand has gone.
#[derive(Default)]
struct File {
    random_opening: usize,
    sound: u64,
    damaged: u64,
}

struct Reader<'a, G: Game> {
    game: &'a G,
    input: &'a Input,
    options: &'a ReadOptions,
    formats: &'a [Format<G>],
    known: String,
    sink: &'a mut dyn FnMut(Event<G>) -> Result<(), Error>,
    summary: Summary,
    /// Set for errors that are not a file's fault, which `keep_going` must not swallow.
    fatal: bool,
    /// What the files of another game were.
    foreign: Option<String>,
    /// Whether the input is a file that only goes with an archive, such as its list of players.
    companion: bool,
    file: File,
}

/// A format with a record on each line, as a parser.
struct ByLine<G: Game> {
    game: G,
    parse: fn(&G, &str) -> Parsed<G>,
}

impl<G: Game> Parser<G> for ByLine<G> {
    fn line(&mut self, line: &TextLine, found: &mut Found<G>) {
        found.extend((!line.is_comment()).then(|| (line.number, (self.parse)(&self.game, &line.text))));
    }

    fn end(&mut self, _: &mut Found<G>) {}
}

/// Whether a line is words, and no damaged record: those have many squares or digits.
fn is_prose(line: &TextLine) -> bool {
    let squares =
        line.text.as_bytes().windows(2).filter(|pair| pair[0].is_ascii_alphabetic() && pair[1].is_ascii_digit());
    line.text.len() < 200 && squares.count() < 3 && !line.text.contains(['{', '\0'])
}

impl<'a, G: Archived> Reader<'a, G> {
    fn emit(&mut self, event: Event<G>) -> Result<(), Error> {
        self.input.cancel.check().and_then(|()| (self.sink)(event)).inspect_err(|_| self.fatal = true)
    }

    fn warn(&mut self, warning: String) -> Result<(), Error> {
        self.emit(Event::Warning(warning))
    }

    /// Deals with a file that has no games for us. Only among others is that to be expected.
    fn pass_over(&mut self, origin: &Origin, cause: &str) -> Result<bool, Error> {
        if !origin.among_others && !self.companion {
            return Err(Error::at(&origin.name, format!("no games: {cause}")));
        }
        self.summary.other_files += 1;
        if self.summary.other_files <= REPORTED {
            self.warn(format!("{}: passed over: {cause}", origin.name))?;
        }
        Ok(false)
    }

    /// The first format of several lines that knows the file, or else the one that most of its lines resemble.
    fn recognise(&self, origin: &Origin, head: &[TextLine]) -> Option<&'a Format<G>> {
        let lines = || head.iter().filter(|line| !line.is_comment()).map(|line| line.text.as_str());
        let file_name = origin.name.rsplit(['/', '\\']).next().unwrap_or_default().to_lowercase();
        let is_manual = origin.among_others && (file_name.starts_with("readme") || file_name.ends_with(".md"));
        let votes = |format: &Format<G>| match format.layout {
            Layout::Text { recognises, .. } if !is_manual && recognises(self.game, head) => usize::MAX,
            Layout::Lines { resembles, parse } => {
                let votes = lines().filter(|line| resembles(self.game, line)).count();
                let has_sound_line =
                    || !is_manual && lines().any(|line| resembles(self.game, line) && parse(self.game, line).is_ok());
                if 2 * votes > lines().count() || has_sound_line() { votes } else { 0 }
            }
            _ => 0,
        };
        // Earlier formats are the more particular, and win a tie.
        let (votes, format) =
            self.formats.iter().map(|format| (votes(format), format)).rev().max_by_key(|voted| voted.0)?;
        (votes > 0 || (self.input.format.is_some() && !origin.among_others && lines().count() > 0)).then_some(format)
    }

    fn begin(&mut self, format: &Format<G>, random_opening: usize) {
        self.file = File { random_opening, ..File::default() };
        if !self.summary.formats.contains(&format.name) {
            self.summary.formats.push(format.name);
        }
    }

    fn take(&mut self, place: impl FnOnce() -> String, parsed: Parsed<G>) -> Result<(), Error> {
        let skip = match parsed {
            Ok(mut record) => {
                record.trusted_from =
                    self.input.trust_from.unwrap_or(record.trusted_from.max(self.file.random_opening));
                (self.summary.records, self.file.sound) = (self.summary.records + 1, self.file.sound + 1);
                return self.emit(Event::Record(record));
            }
            Err(skip) => skip,
        };
        self.summary.rejected += 1;
        self.file.damaged += u64::from(skip.cause.is_damage());
        *self.summary.skipped.entry(skip.cause.name()).or_default() += 1;
        self.fatal |= self.options.strict;
        match self.summary.rejected {
            _ if self.options.strict => Err(Error::at(place(), skip.error)),
            ..=REPORTED => self.warn(Error::at(place(), skip.error).to_string()),
            _ => Ok(()),
        }
    }

    /// Fails a file that gave nothing, unless it is one game among others, or only holds other variants.
    fn conclude(&self, origin: &Origin, format: &Format<G>) -> Result<bool, Error> {
        if self.file.sound == 0 && (!origin.among_others || self.file.damaged > 1) {
            return Err(Error::at(
                &origin.name,
                format!("no games: read as {}, none of its records is usable", format.name),
            ));
        }
        Ok(true)
    }

    fn text(&mut self, origin: &Origin, bytes: impl Read) -> Result<bool, Error> {
        let mut lines = Lines::new(bytes);
        let failed =
            |(number, error): (u64, std::io::Error)| Error::at(format!("{}:{number}", origin.name), describe(&error));
        // An error waits until the whole lines before it have been used.
        let (mut head, failure) = lines.head();
        let claim = sniff::claim(origin, &head).filter(|claim| !claim.fits(self.game) && self.input.format.is_none());
        if let Some(advice) = claim.map(|claim| claim.advice()) {
            let cause = format!("it holds {advice}, not {}", self.game.variant());
            self.foreign = Some(advice);
            return self.pass_over(origin, &cause);
        }
        let check = |game: &G, line: &TextLine| {
            transcript::check_header(game, &line.text).map_err(|error| Error::at(&origin.name, error))
        };
        head.iter().try_for_each(|line| check(self.game, line))?;
        let Some(format) = self.recognise(origin, &head) else {
            failure.map_or(Ok(()), |failure| Err(failed(failure)))?;
            let cause = match head.iter().find(|line| !line.is_comment()) {
                None => "it is empty".to_string(),
                Some(line) if line.too_long => format!("it has a line of more than {MAX_RECORD} bytes"),
                Some(_) => format!("it is in no known format ({})", self.known),
            };
            return self.pass_over(origin, &cause);
        };
        let mut parser: Box<dyn Parser<G>> = match format.layout {
            Layout::Lines { resembles, parse } => {
                let is_title =
                    |line: &&TextLine| line.is_comment() || (is_prose(line) && !resembles(self.game, &line.text));
                let titles: Vec<TextLine> = head.drain(..head.iter().take_while(is_title).count()).collect();
                if let Some(title) = titles.iter().find(|line| !line.is_comment()) {
                    self.warn(format!(
                        "{}:{}: {} is taken for a title",
                        origin.name,
                        title.number,
                        excerpt(&title.text)
                    ))?;
                }
                Box::new(ByLine { game: self.game.clone(), parse })
            }
            Layout::Text { start, .. } => start(self.game),
            Layout::Binary { .. } => {
                return Err(Error::at(&origin.name, format!("it does not open as {} does", format.name)));
            }
        };
        let random_opening = head.first().and_then(|first| self.game.random_opening(&origin.full_path, &first.text));
        self.begin(format, random_opening.unwrap_or(0));
        let (mut head, mut failure, mut found) = (head.into_iter(), failure, Vec::new());
        loop {
            let next = head.next().map(|line| Ok(Some(line))).or_else(|| failure.take().map(Err));
            let line = next.unwrap_or_else(|| lines.next()).map_err(failed)?;
            match &line {
                Some(line) if line.too_long => {
                    parser.end(&mut found);
                    found.push((
                        line.number,
                        Err(Cause::TooLong.because(format!("the line is longer than {MAX_RECORD} bytes"))),
                    ));
                }
                Some(line) => check(self.game, line).map(|()| parser.line(line, &mut found))?,
                None => parser.end(&mut found),
            }
            found
                .drain(..)
                .try_for_each(|(number, parsed)| self.take(|| format!("{}:{number}", origin.name), parsed))?;
            if line.is_none() {
                return self.conclude(origin, format);
            }
        }
    }
}

impl<G: Archived> Visitor for Reader<'_, G> {
    fn stream(&mut self, origin: &Origin, bytes: &mut dyn Read) -> Result<bool, Error> {
        let (start, mut bytes) = peek(bytes).map_err(|error| Error::at(&origin.name, describe(&error)))?;
        for format in self.formats {
            if let Layout::Binary { recognises, read } = format.layout
                && recognises(&start)
            {
                self.begin(format, 0);
                let place = |number: u64| format!("{}: game {number}", origin.name);
                if read(&origin.name, &mut bytes, &mut |number, parsed| self.take(|| place(number), parsed))? {
                    return self.conclude(origin, format);
                }
                self.companion = !origin.among_others;
                return self.pass_over(origin, "it is a list of names");
            }
        }
        self.text(origin, bytes)
    }

    fn bad_file(&mut self, error: Error) -> Result<(), Error> {
        if self.fatal || !self.options.keep_going {
            return Err(error);
        }
        self.summary.bad_files += 1;
        self.warn(error.to_string())
    }
}
