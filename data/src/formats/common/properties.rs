//! The `(;KEY[value]...)` syntax that SGF and GGF share.

use crate::formats::grammar::{Found, Parser, count_stray, too_long};
use crate::records::{Cause, Skip};
use crate::replay::Parsed;
use crate::text::{MAX_RECORD, TextLine, strip_prefix_in_any_case};

/// Keys that only the first node of a game has.
const ROOT_KEYS: [&str; 12] = [
    "GM[", "FF[", "SZ[", "CA[", "AP[", "EV[", "GN[", "PB[", "PW[", "PC[", "DT[", "RU[",
];
const LONGEST_KEY: usize = 32;

/// A key with several values is repeated.
pub(crate) struct Property {
    /// In upper case.
    pub(crate) key: String,
    pub(crate) value: String,
}

pub(crate) fn value<'a>(properties: &'a [Property], key: &str) -> Option<&'a str> {
    properties
        .iter()
        .find(|property| property.key == key)
        .map(|property| property.value.trim())
}

/// Whether the text opens a game, and not a variation. Damage ends there, even inside a value.
pub(super) fn opens_game(text: &str) -> bool {
    let node = text
        .strip_prefix('(')
        .and_then(|rest| rest.trim_start().strip_prefix(';'))
        .map(str::trim_start);
    node.is_some_and(|node| {
        ROOT_KEYS
            .iter()
            .any(|key| strip_prefix_in_any_case(node, key).is_some())
    })
}

/// Finds the games, and hands the properties of each one's main line to `interpret`.
pub(crate) struct Scanner<'a> {
    interpret: &'a mut dyn FnMut(&[Property]) -> Parsed,
    /// Whether `\` escapes the next letter of a value.
    escapes: bool,
    open: Option<Open>,
    /// Whether the text since the last game has been counted as the rest of a broken one.
    in_wreckage: bool,
}

#[derive(Default)]
struct Open {
    line: u64,
    length: usize,
    depth: usize,
    properties: Vec<Property>,
    key: String,
    /// Whether a value has followed `key`, so that a letter starts a new one.
    key_is_whole: bool,
    value: Option<String>,
    escaped: bool,
    /// The first branch is the game, so the first `)` ends what is kept.
    past_main_line: bool,
    fault: Option<Skip>,
}

impl Open {
    fn take(&mut self, letter: char, escapes: bool) {
        self.length += letter.len_utf8();
        match (&mut self.value, letter) {
            (Some(value), _) if std::mem::take(&mut self.escaped) => value.push(letter),
            (Some(_), '\\') if escapes => self.escaped = true,
            (Some(value), ']') => {
                if !self.past_main_line {
                    self.properties.push(Property {
                        key: self.key.clone(),
                        value: std::mem::take(value),
                    });
                }
                self.value = None;
                self.key_is_whole = true;
            }
            (Some(value), _) => value.push(letter),
            (None, '[') if !self.key.is_empty() => self.value = Some(String::new()),
            (None, '(' | ')' | ';') => {
                if !self.key.is_empty() && !self.key_is_whole {
                    self.refuse(letter);
                }
                self.key.clear();
                self.depth = self.depth + usize::from(letter == '(') - usize::from(letter == ')');
                self.past_main_line |= letter == ')';
            }
            (None, _)
                if letter.is_ascii_alphanumeric()
                    && (self.key_is_whole || self.key.len() < LONGEST_KEY) =>
            {
                if std::mem::take(&mut self.key_is_whole) {
                    self.key.clear();
                }
                self.key.push(letter.to_ascii_uppercase());
            }
            (None, _) if letter.is_whitespace() => {}
            (None, _) => self.refuse(letter),
        }
    }

    fn refuse(&mut self, letter: char) {
        self.fault.get_or_insert_with(|| {
            Cause::Malformed.because(format!("expected KEY[value], found {letter:?}"))
        });
    }
}

impl<'a> Scanner<'a> {
    pub(crate) fn new(
        escapes: bool,
        interpret: &'a mut dyn FnMut(&[Property]) -> Parsed,
    ) -> Scanner<'a> {
        Scanner {
            interpret,
            escapes,
            open: None,
            in_wreckage: false,
        }
    }

    /// Gives the properties so far of a game that has not ended.
    pub(super) fn into_unfinished(self) -> Option<Vec<Property>> {
        self.open.map(|open| open.properties)
    }

    /// A count or a heading may stand between games, but a property may not.
    fn between_games(&mut self, text: &str, line: &TextLine, found: &mut Found) {
        if self.in_wreckage {
            // A game ends with its line, so one with no root may begin on the next.
            self.in_wreckage = !text.trim_end().ends_with(')');
        } else if text.contains("B[") || text.contains("W[") {
            found.push((
                line.number,
                Err(Cause::CutOff.because("the start of the game is missing")),
            ));
            self.in_wreckage = !text.trim_end().ends_with(')');
        } else {
            count_stray(text, line, found);
        }
    }
}

impl Parser for Scanner<'_> {
    fn line(&mut self, line: &TextLine, found: &mut Found) {
        if line.is_comment() && self.open.as_ref().is_none_or(|open| open.value.is_none()) {
            return;
        }
        let mut outside_from = 0;
        for (index, letter) in line.text.char_indices().chain([(line.text.len(), '\n')]) {
            let rest = &line.text[index..];
            let opens_any = || {
                !self.in_wreckage
                    && matches!(rest[1..].trim_start().chars().next(), None | Some(';'))
            };
            let opens = letter == '(' && (opens_game(rest) || (self.open.is_none() && opens_any()));
            if self.open.is_none() && (opens || rest.is_empty()) && outside_from < index {
                self.between_games(&line.text[outside_from..index], line, found);
            }
            if opens {
                self.end(found);
                self.open = Some(Open {
                    line: line.number,
                    ..Open::default()
                });
                self.in_wreckage = false;
            }
            let Some(open) = &mut self.open else { continue };
            open.take(letter, self.escapes);
            let parsed = match open.depth {
                _ if open.length > MAX_RECORD => Err(too_long("game")),
                1.. => continue,
                0 => open
                    .fault
                    .take()
                    .map_or_else(|| (self.interpret)(&open.properties), Err),
            };
            found.push((open.line, parsed));
            self.in_wreckage = open.depth > 0;
            self.open = None;
            outside_from = index + letter.len_utf8();
        }
    }

    fn end(&mut self, found: &mut Found) {
        let cut_off = |open: Open| {
            (
                open.line,
                Err(open
                    .fault
                    .unwrap_or(Cause::CutOff.because("the game has no end"))),
            )
        };
        found.extend(self.open.take().map(cut_off));
    }
}
