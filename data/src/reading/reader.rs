//! Reads the streams of one input, and counts what is bad.

use super::candidate::{Candidate, is_comment, read_lines, titles};
use super::chances::{Chances, Quarantine};
use super::gameless::without_games;
use super::sniff::{Sniffer, named};
use super::stream::peek;
use super::summary::{ReadOptions, Summary};
use crate::containers::{Origin, Visitor, copies_note, walk};
use crate::formats::{Claim, Grammar, Layout, check_header};
use crate::records::{Cause, Input};
use crate::replay::{Entry, Parsed};
use crate::text::{Lines, MAX_RECORD, TextLine, check_encoding, excerpt};
use evalsmith_engine::Error;
use std::io::Read;

/// Bad records and passed-over files of one input that are reported; the rest are only counted.
const REPORTED: u64 = 5;
const ENCODING_ADVICE: &str = "; the file is not UTF-8, so it may need --encoding";

/// An [`Event`](crate::Event) of any game.
pub(crate) enum Finding {
    Record(Entry),
    Warning(String),
}

/// The part of a reading that knows the game's type.
pub(crate) struct Destination<'a> {
    pub(crate) sink: &'a mut dyn FnMut(Finding) -> Result<(), Error>,
    pub(crate) random_opening: &'a dyn Fn(&str, &str) -> Option<usize>,
}

/// Reads an input as `game`. The `known` games serve to say what other files are.
pub(crate) fn read(
    mut game: Candidate,
    known: &[Candidate],
    input: &Input,
    options: &ReadOptions,
    destination: Destination,
) -> Result<Summary, Error> {
    if let Some(encoding) = &input.encoding {
        check_encoding(encoding)?;
    }
    let is_named = |name: &str| {
        input
            .format
            .as_ref()
            .is_some_and(|own| own.eq_ignore_ascii_case(name))
    };
    let chances = Chances::ALL
        .into_iter()
        .find(|kind| is_named(kind.format()));
    let forced = input.format.as_ref().filter(|_| chances.is_none());
    if let Some(name) = forced {
        let names = game.format_names();
        game.grammars
            .retain(|grammar| grammar.name.eq_ignore_ascii_case(name));
        if game.grammars.is_empty() {
            return Err(Error::new(format!(
                "unknown format {name:?}; for {} there are {names}",
                game.rules.name
            )));
        }
    }
    let mut reader = Reader {
        game: &game,
        known,
        input,
        options,
        destination,
        is_forced: forced.is_some(),
        chances,
        summary: Summary::default(),
        is_fatal: false,
        foreign: None,
        is_companion: false,
        file: File::default(),
    };
    reader.summary.sha256 = walk(input, &mut reader)?;
    reader.finish()
}

/// How the stream in hand has gone.
#[derive(Default)]
struct File {
    random_opening: usize,
    sound: u64,
    is_garbled: bool,
    quarantine: Quarantine,
}

struct Reader<'a, 'b> {
    game: &'a Candidate,
    known: &'a [Candidate],
    input: &'a Input,
    options: &'a ReadOptions,
    destination: Destination<'b>,
    /// Whether the user named the layout of the files.
    is_forced: bool,
    /// Set if the user said that the scores are chances.
    chances: Option<Chances>,
    summary: Summary,
    /// Set for errors that are not a file's fault, which `keep_going` must not swallow.
    is_fatal: bool,
    /// What the files of another game were.
    foreign: Option<String>,
    /// Whether the input is a file that only goes with an archive, such as its list of players.
    is_companion: bool,
    file: File,
}

impl Reader<'_, '_> {
    fn emit(&mut self, finding: Finding) -> Result<(), Error> {
        self.input
            .cancel
            .check()
            .and_then(|()| (self.destination.sink)(finding))
            .inspect_err(|_| self.is_fatal = true)
    }

    fn warn(&mut self, warning: String) -> Result<(), Error> {
        self.emit(Finding::Warning(warning))
    }

    fn finish(mut self) -> Result<Summary, Error> {
        let path = self.input.path.display();
        let Summary {
            records,
            rejected,
            bad_files,
            other_files,
            ..
        } = self.summary;
        let is_reported = bad_files > 0 && self.options.keep_going;
        if records == 0 && !is_reported && !self.is_companion && self.input.sorting.is_none() {
            let others = self
                .foreign
                .as_ref()
                .map(|advice| format!(" for {}; it holds {advice}", self.game.rules.variant()));
            self.bad_file(Error::at(
                &path,
                format!("there are no games in it{}", others.unwrap_or_default()),
            ))?;
        }
        if rejected > REPORTED {
            let causes: Vec<String> = self
                .summary
                .skipped
                .iter()
                .map(|(cause, count)| format!("{count} {cause}"))
                .collect();
            self.warn(format!(
                "{path}: {rejected} bad records were skipped in all ({})",
                causes.join("; ")
            ))?;
        }
        if other_files > REPORTED {
            self.warn(format!(
                "{path}: {other_files} files were passed over in all"
            ))?;
        }
        Ok(self.summary)
    }

    /// Deals with a file that has no games for us. Only among others is that to be expected.
    fn pass_over(&mut self, origin: &Origin, cause: &str) -> Result<bool, Error> {
        if !origin.among_others && !self.is_companion {
            return Err(Error::at(&origin.name, format!("no games: {cause}")));
        }
        self.summary.other_files += 1;
        if self.summary.other_files <= REPORTED {
            self.warn(format!("{}: passed over: {cause}", origin.name))?;
        }
        Ok(false)
    }

    fn pass_over_foreign(&mut self, origin: &Origin, claim: &Claim) -> Result<bool, Error> {
        let cause = format!(
            "it holds {}, not {}",
            claim.advice(),
            self.game.rules.variant()
        );
        self.foreign = Some(claim.advice());
        self.pass_over(origin, &cause)
    }

    fn accept(&mut self, grammar: &Grammar, mut entry: Entry) -> Result<(), Error> {
        let own = entry.trusted_from.max(self.file.random_opening);
        entry.trusted_from = self.input.trust_from.unwrap_or(own);
        if self.file.sound == 0 && !self.summary.formats.contains(&grammar.name) {
            self.summary.formats.push(grammar.name);
        }
        self.summary.records += 1;
        self.file.sound += 1;
        self.emit(Finding::Record(entry))
    }

    /// Accepts the records that were held back, unless their scores are chances.
    fn release(&mut self, origin: &Origin, grammar: &Grammar) -> Result<(), Error> {
        let held = self.file.quarantine.release().map_err(|chances| {
            Error::at(
                &origin.name,
                chances.refusal(&self.game.rules, grammar.name),
            )
        })?;
        held.into_iter()
            .try_for_each(|entry| self.accept(grammar, entry))
    }

    /// Takes a record of a text, whose scores may be chances.
    fn take_text(
        &mut self,
        origin: &Origin,
        grammar: &Grammar,
        line: u64,
        parsed: Parsed,
    ) -> Result<(), Error> {
        let parsed = match (parsed, self.chances) {
            (Ok(entry), Some(chances)) => chances.convert(&self.game.rules, entry),
            (Ok(entry), None) if !self.is_forced => {
                let free = self.file.quarantine.hold(entry);
                if free.is_some() || self.file.quarantine.is_full() {
                    self.release(origin, grammar)?;
                }
                match free {
                    Some(entry) => Ok(entry),
                    None => return Ok(()),
                }
            }
            (parsed, _) => parsed,
        };
        self.take(|| format!("{}:{line}", origin.name), grammar, parsed)
    }

    fn take(
        &mut self,
        place: impl FnOnce() -> String,
        grammar: &Grammar,
        parsed: Parsed,
    ) -> Result<(), Error> {
        let skip = match parsed {
            Ok(entry) => return self.accept(grammar, entry),
            Err(skip) => skip,
        };
        self.summary.rejected += 1;
        *self.summary.skipped.entry(skip.cause.name()).or_default() += 1;
        self.is_fatal |= self.options.strict;
        let may_be_garbled =
            self.file.is_garbled && matches!(skip.cause, Cause::Malformed | Cause::CutOff);
        let error = || {
            Error::at(
                place(),
                format!(
                    "{}{}",
                    skip.error,
                    if may_be_garbled { ENCODING_ADVICE } else { "" }
                ),
            )
        };
        match self.summary.rejected {
            _ if self.options.strict => Err(error()),
            ..=REPORTED => self.warn(error().to_string()),
            _ => Ok(()),
        }
    }

    /// Deals with a file that has been read. `other_game` is what else it may hold.
    fn conclude(
        &mut self,
        origin: &Origin,
        grammar: &Grammar,
        other_game: Option<&Claim>,
    ) -> Result<bool, Error> {
        // Its records have been counted as bad, and among others that is all that it costs.
        if self.file.sound > 0 || origin.among_others {
            return Ok(true);
        }
        let hint = other_game
            .map(|claim| format!("; it may hold {}", claim.advice()))
            .unwrap_or_default();
        self.pass_over(
            origin,
            &format!(
                "read as {}, none of its records is usable{hint}",
                grammar.name
            ),
        )
    }

    /// Whether another reading of a mixed input gets this file.
    fn is_read_elsewhere(&self, origin: &Origin, start: &[u8], head: &[TextLine]) -> bool {
        let Some(sorting) = &self.input.sorting else {
            return false;
        };
        let sniffer = Sniffer::new(
            self.known,
            named(self.known, &sorting.wanted),
            origin,
            false,
        );
        let variant = sniffer
            .variant(&sorting.wanted, start, head)
            .filter(|variant| sorting.variants.contains(variant));
        variant.as_ref().or(sorting.variants.first()) != Some(&self.game.rules.variant())
    }

    fn binary(
        &mut self,
        origin: &Origin,
        grammar: &Grammar,
        bytes: &mut dyn Read,
    ) -> Result<bool, Error> {
        let Layout::Binary { read, .. } = grammar.layout else {
            return Ok(false);
        };
        let place = |number: u64| format!("{}: game {number}", origin.name);
        if read(
            &self.game.rules,
            &origin.name,
            bytes,
            &mut |number, parsed| self.take(|| place(number), grammar, parsed),
        )? {
            return self.conclude(origin, grammar, None);
        }
        self.is_companion = !origin.among_others;
        self.pass_over(origin, "it is a list of names")
    }

    fn text(&mut self, origin: &Origin, lines: &mut Lines) -> Result<bool, Error> {
        let game = self.game;
        let is_forced = self.is_forced;
        let sniffer = Sniffer::new(self.known, Some(game), origin, is_forced);
        let head = lines.head();
        let claim = if is_forced { None } else { sniffer.claim(head) };
        if let Some(claim) = claim.as_ref().filter(|claim| !claim.fits(&game.rules)) {
            return self.pass_over_foreign(origin, claim);
        }
        head.iter()
            .try_for_each(|line| check_header(&game.rules, &line.text))
            .map_err(|error| error.context(&origin.name))?;
        self.file.is_garbled = head.iter().any(TextLine::is_garbled);
        let first = head.iter().find(|line| !is_comment(&game.rules, line));
        let forced = game
            .grammars
            .first()
            .filter(|_| is_forced && !origin.among_others && first.is_some());
        let grammar = sniffer.recognise(game, head).or(forced);
        let other = if is_forced || claim.is_some() {
            None
        } else {
            sniffer.other_game(game, grammar, head)
        };
        if let Some((claim, is_certain)) = &other
            && (*is_certain || origin.among_others || grammar.is_none())
        {
            return self.pass_over_foreign(origin, claim);
        }
        let Some(grammar) = grammar else {
            let advice = if self.file.is_garbled {
                ENCODING_ADVICE
            } else {
                ""
            };
            let cause = match first {
                None => "it is empty".to_string(),
                Some(line) if line.too_long => {
                    format!("it has a line of more than {MAX_RECORD} bytes")
                }
                Some(_) => format!(
                    "it is in no known format of {} ({}){advice}",
                    game.rules.name,
                    game.format_names()
                ),
            };
            return lines
                .failure()
                .cloned()
                .map_or_else(|| self.pass_over(origin, &cause), Err);
        };
        if let Some(title) = titles(&game.rules, grammar, head).first() {
            self.warn(format!(
                "{}:{}: {} is taken for a title",
                origin.name,
                title.number,
                excerpt(&title.text)
            ))?;
        }
        let random_opening = head
            .first()
            .and_then(|first| (self.destination.random_opening)(&origin.full_path, &first.text));
        self.file.random_opening = random_opening.unwrap_or(0);
        let read = read_lines(
            &sniffer.context(game),
            grammar,
            &origin.name,
            lines,
            &mut |line, parsed| self.take_text(origin, grammar, line, parsed),
        );
        // What was whole in a file that breaks off may still be used.
        if !self.is_fatal {
            self.release(origin, grammar)?;
        }
        read?;
        self.conclude(origin, grammar, other.as_ref().map(|(claim, _)| claim))
    }
}

impl Visitor for Reader<'_, '_> {
    fn stream(&mut self, origin: &Origin, bytes: &mut dyn Read) -> Result<bool, Error> {
        self.file = File::default();
        let (start, mut bytes) = peek(origin, bytes)?;
        let game = self.game;
        if let Some(grammar) = game.binary(&start) {
            return if self.is_read_elsewhere(origin, &start, &[]) {
                Ok(false)
            } else {
                self.binary(origin, grammar, &mut bytes)
            };
        }
        let mut lines = Lines::new(&origin.name, bytes, self.input.encoding.as_deref())?;
        if self.is_read_elsewhere(origin, &start, lines.head()) {
            return Ok(false);
        }
        if let Some(what) = without_games(&start, lines.head()) {
            return self.pass_over(origin, what);
        }
        match self
            .known
            .iter()
            .find(|other| !self.is_forced && other.binary(&start).is_some())
        {
            Some(other) => {
                self.pass_over_foreign(origin, &Claim::new(other.rules.name, None, None))
            }
            None => self.text(origin, &mut lines),
        }
    }

    fn bad_file(&mut self, error: Error) -> Result<(), Error> {
        if self.is_fatal || !self.options.keep_going {
            return Err(error);
        }
        self.summary.bad_files += 1;
        self.warn(error.to_string())
    }

    fn copies(&mut self, first: &str, count: usize) -> Result<(), Error> {
        // Of the readings of a mixed input, only the first tells.
        let first_variant = self
            .input
            .sorting
            .as_ref()
            .and_then(|sorting| sorting.variants.first());
        if first_variant.is_some_and(|variant| *variant != self.game.rules.variant()) {
            return Ok(());
        }
        self.warn(copies_note(first, count))
    }

    fn next_member(&mut self) {
        self.file = File::default();
    }

    /// A side file that cannot be used costs only itself, but games that break off are a bad file.
    fn bad_member(&mut self, error: Error) -> Result<bool, Error> {
        if self.file.sound > 0 || self.is_fatal || self.options.strict {
            return self.bad_file(error).map(|()| true);
        }
        self.summary.bad_files += 1;
        self.warn(format!("{error}; it is passed over"))
            .map(|()| false)
    }
}
