//! Records in JSON, whether each has a line, is indented over many, or is one of a list.

use crate::formats::grammar::{Found, Parser, count_stray, too_long};
use crate::records::{Cause, Skip};
use crate::replay::Parsed;
use crate::text::{MAX_RECORD, TextLine};
use serde_json::Value;

/// Whether a file with these first lines is JSON, and has all these keys.
pub(crate) fn has_keys(head: &[TextLine], keys: &[&str]) -> bool {
    let lines = || head.iter().filter(|line| !line.is_comment());
    lines().any(|line| line.text.starts_with(['{', '[']))
        && keys
            .iter()
            .all(|key| lines().any(|line| has_key(&line.text, key)))
}

fn has_key(text: &str, key: &str) -> bool {
    text.match_indices(key).any(|(start, _)| {
        let rest = text[start + key.len()..].strip_prefix('"');
        text[..start].ends_with('"')
            && !text[..start].ends_with("\\\"")
            && rest.is_some_and(|rest| rest.trim_start().starts_with(':'))
    })
}

/// Cuts the text into its outermost objects, so that a damaged one costs only itself and a long list streams.
pub(crate) struct Splitter<'a> {
    /// An object with one of these keys is a record. The others in a list are together one.
    keys: &'static [&'static str],
    interpret: &'a dyn Fn(&Value) -> Parsed,
    /// The object in hand.
    open: Option<Piece>,
    depth: usize,
    /// The line on which the list in hand opens.
    list_line: Option<u64>,
    /// The objects of that list which are no records, and their length as text.
    items: Vec<Value>,
    items_length: usize,
    /// Whether the text in hand is the rest of a record that has been counted as bad.
    in_wreckage: bool,
}

struct Piece {
    line: u64,
    text: String,
}

impl<'a> Splitter<'a> {
    pub(crate) fn new(
        keys: &'static [&'static str],
        interpret: &'a dyn Fn(&Value) -> Parsed,
    ) -> Splitter<'a> {
        Splitter {
            keys,
            interpret,
            open: None,
            depth: 0,
            list_line: None,
            items: Vec::new(),
            items_length: 0,
            in_wreckage: false,
        }
    }

    /// Whether a line plainly begins a record, whatever came before it.
    fn begins_record(&self, line: &TextLine) -> bool {
        let is_whole =
            || line.text.starts_with('{') && self.keys.iter().any(|key| has_key(&line.text, key));
        // Within a record whose lines are indented, only its own brackets are not.
        let is_outermost = !line.is_indented
            && (self.in_wreckage || self.open.as_ref().is_some_and(Piece::is_indented));
        line.text.starts_with("[{") && !line.is_indented
            || is_whole()
            || (is_outermost && line.text.starts_with(['{', '[']))
    }

    fn fail(&mut self, line: u64, parsed: Parsed, found: &mut Found) {
        found.push((
            if self.items.is_empty() {
                line
            } else {
                self.list_line.unwrap_or(line)
            },
            parsed,
        ));
        self.open = None;
        self.items.clear();
        self.items_length = 0;
        self.in_wreckage = true;
    }

    fn close_object(&mut self, piece: &Piece, found: &mut Found) {
        match serde_json::from_str::<Value>(&piece.text) {
            Ok(object)
                if self.list_line.is_none()
                    || self.keys.iter().any(|key| object.get(key).is_some()) =>
            {
                let parsed = (self.interpret)(&object);
                // A brace that damage has added ends a record early, and what is left of it is no other.
                self.in_wreckage =
                    parsed.is_err() && !self.keys.iter().any(|key| object.get(key).is_some());
                found.push((piece.line, parsed));
            }
            Ok(_) if self.items_length > MAX_RECORD => {
                self.fail(piece.line, Err(too_long("list")), found)
            }
            Ok(item) => {
                self.items_length += piece.text.len();
                self.items.push(item);
            }
            Err(error) => self.fail(piece.line, Err(piece.malformed(&error)), found),
        }
    }

    fn close_list(&mut self, found: &mut Found) {
        if let Some(line) = self.list_line.take().filter(|_| !self.items.is_empty()) {
            self.items_length = 0;
            found.push((
                line,
                (self.interpret)(&Value::Array(std::mem::take(&mut self.items))),
            ));
        }
    }

    /// Adds the text to the object in hand, as far as it belongs to that, and returns the rest.
    fn extend<'b>(&mut self, text: &'b str, found: &mut Found) -> &'b str {
        // No string spans lines.
        let mut in_string = false;
        let mut escaped = false;
        let is_end = |letter: char| {
            match letter {
                _ if std::mem::take(&mut escaped) => {}
                '\\' => escaped = in_string,
                '"' => in_string = !in_string,
                '{' if !in_string => self.depth += 1,
                '}' if !in_string => self.depth -= 1,
                _ => {}
            }
            self.depth == 0
        };
        let (own, rest) = text.split_at(text.find(is_end).map_or(text.len(), |last| last + 1));
        let Some(mut piece) = self.open.take() else {
            return rest;
        };
        piece.text.push_str(own);
        if self.depth == 0 {
            self.close_object(&piece, found);
        } else if piece.text.len() > MAX_RECORD {
            self.fail(piece.line, Err(too_long("record")), found);
        } else {
            self.open = Some(piece);
        }
        rest
    }
}

impl Piece {
    fn is_indented(&self) -> bool {
        self.text.starts_with("{\n ") || !self.text.contains('\n') && self.text.len() > 1
    }

    fn malformed(&self, error: &serde_json::Error) -> Skip {
        let message = error.to_string();
        let cause = message.split(" at line ").next().unwrap_or_default();
        let place = match error.line() {
            0 | 1 => format!("column {}", error.column()),
            line => format!("line {}", self.line + line as u64 - 1),
        };
        Cause::Malformed.because(format!("malformed JSON at {place}: {cause}"))
    }
}

impl Parser for Splitter<'_> {
    fn line(&mut self, line: &TextLine, found: &mut Found) {
        if line.is_comment() {
            return;
        }
        if self.begins_record(line) {
            self.end(found);
            self.in_wreckage = false;
        }
        if let Some(piece) = &mut self.open {
            piece
                .text
                .push_str(if line.is_indented { "\n " } else { "\n" });
        }
        let mut rest = line.text.as_str();
        while let Some(letter) = rest.chars().next().filter(|_| !self.in_wreckage) {
            match letter {
                _ if self.open.is_some() => {
                    rest = self.extend(rest, found);
                    continue;
                }
                '{' => {
                    self.open = Some(Piece {
                        line: line.number,
                        text: String::new(),
                    });
                    self.depth = 0;
                    continue;
                }
                '[' => self.list_line = Some(line.number),
                ']' => self.close_list(found),
                ',' | ';' => {}
                _ if letter.is_whitespace() => {}
                _ if !self.items.is_empty() || rest.contains("\":") => {
                    self.fail(
                        line.number,
                        Err(Cause::Malformed.because(format!("malformed JSON at {letter:?}"))),
                        found,
                    );
                }
                _ => return count_stray(rest, line, found),
            }
            rest = &rest[letter.len_utf8()..];
        }
    }

    fn end(&mut self, found: &mut Found) {
        let first_line = self
            .open
            .as_ref()
            .map(|piece| piece.line)
            .or(self.list_line.filter(|_| !self.items.is_empty()));
        if let Some(line) = first_line {
            self.fail(
                line,
                Err(Cause::CutOff.because("malformed JSON: the record has no end")),
                found,
            );
            self.in_wreckage = false;
        }
    }
}
