//! The `(;KEY[value]...)` syntax that SGF and GGF share.

use super::{Found, MAX_RECORD, Parsed, Parser};
use crate::lines::TextLine;
use crate::skip::Cause;
use evalsmith_engine::Game;

/// Keys and values of the main line, in order. A key with several values is repeated.
pub(super) type Properties = Vec<(String, String)>;

pub(super) fn value<'a>(properties: &'a Properties, key: &str) -> Option<&'a str> {
    properties.iter().find(|property| property.0 == key).map(|property| property.1.trim())
}

/// Whether the text opens a game, and not a variation. Damage ends there, even inside a value.
pub(crate) fn opens_game(text: &str) -> bool {
    let node = text.strip_prefix('(').and_then(|rest| rest.trim_start().strip_prefix(';')).map(str::trim_start);
    let key = node.and_then(|node| node.get(..3));
    key.is_some_and(|key| ["GM[", "FF[", "SZ[", "CA[", "AP["].iter().any(|root| root.eq_ignore_ascii_case(key)))
}

pub(super) struct Scanner<G: Game> {
    game: G,
    interpret: fn(&G, &Properties) -> Parsed<G>,
    /// Whether `\` escapes the next letter of a value.
    escapes: bool,
    open: Option<Open>,
    /// Whether the text since the last game has been reported as the rest of a broken one.
    in_wreckage: bool,
}

#[derive(Default)]
struct Open {
    line: u64,
    length: usize,
    depth: usize,
    properties: Properties,
    key: String,
    /// Whether a value has followed `key`, so that a letter starts a new one.
    key_is_whole: bool,
    value: Option<String>,
    escaped: bool,
    /// The first branch is the game, so the first `)` ends what is kept.
    past_main_line: bool,
    stray: Option<char>,
}

impl<G: Game> Scanner<G> {
    pub(super) fn start(game: &G, escapes: bool, interpret: fn(&G, &Properties) -> Parsed<G>) -> Box<dyn Parser<G>> {
        Box::new(Scanner { game: game.clone(), interpret, escapes, open: None, in_wreckage: false })
    }
}

impl Open {
    fn take(&mut self, letter: char, escapes: bool) {
        self.length += letter.len_utf8();
        match (&mut self.value, letter) {
            (Some(value), _) if std::mem::take(&mut self.escaped) => value.push(letter),
            (Some(_), '\\') if escapes => self.escaped = true,
            (Some(value), ']') => {
                if !self.past_main_line {
                    self.properties.push((self.key.clone(), std::mem::take(value)));
                }
                (self.value, self.key_is_whole) = (None, true);
            }
            (Some(value), _) => value.push(letter),
            (None, '[') if !self.key.is_empty() => self.value = Some(String::new()),
            (None, '(' | ')' | ';') if self.key.is_empty() || self.key_is_whole => {
                self.key.clear();
                self.depth = self.depth + usize::from(letter == '(') - usize::from(letter == ')');
                self.past_main_line |= letter == ')';
            }
            (None, _) if letter.is_ascii_alphanumeric() && (self.key_is_whole || self.key.len() < 32) => {
                if std::mem::take(&mut self.key_is_whole) {
                    self.key.clear();
                }
                self.key.push(letter.to_ascii_uppercase());
            }
            (None, _) if letter.is_whitespace() => {}
            (None, _) => self.stray = self.stray.or(Some(letter)),
        }
    }
}

impl<G: Game> Parser<G> for Scanner<G> {
    fn line(&mut self, line: &TextLine, found: &mut Found<G>) {
        if line.is_comment() && self.open.as_ref().is_none_or(|open| open.value.is_none()) {
            return;
        }
        for (index, letter) in line.text.char_indices().chain([(line.text.len(), '\n')]) {
            let rest = &line.text[index..];
            let opens_any = || !self.in_wreckage && matches!(rest[1..].trim_start().chars().next(), None | Some(';'));
            if letter == '(' && (opens_game(rest) || (self.open.is_none() && opens_any())) {
                self.end(found);
                (self.open, self.in_wreckage) = (Some(Open { line: line.number, ..Open::default() }), false);
            }
            let Some(open) = &mut self.open else {
                // A count or a title may stand between games, but a property may not.
                if letter == '['
                    && line.text[..index].ends_with(['B', 'W'])
                    && !std::mem::replace(&mut self.in_wreckage, true)
                {
                    found.push((line.number, Err(Cause::CutOff.because("the start of the game is missing"))));
                }
                continue;
            };
            open.take(letter, self.escapes);
            let parsed = match open.stray {
                _ if open.length > MAX_RECORD => {
                    Err(Cause::TooLong.because(format!("the game is longer than {MAX_RECORD} bytes")))
                }
                Some(stray) => Err(Cause::Malformed.because(format!("expected KEY[value], found {stray:?}"))),
                None if open.depth > 0 => continue,
                None => (self.interpret)(&self.game, &open.properties),
            };
            found.push((open.line, parsed));
            (self.in_wreckage, self.open) = (open.depth > 0, None);
        }
    }

    fn end(&mut self, found: &mut Found<G>) {
        found.extend(self.open.take().map(|open| (open.line, Err(Cause::CutOff.because("the game has no end")))));
    }
}
