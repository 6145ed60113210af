//! Just enough JSON for Botzone's requests.

use crate::Error;

const MAX_DEPTH: usize = 64;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Json {
    Number(f64),
    Text(String),
    List(Vec<Json>),
    Object(Vec<(String, Json)>),
    /// `true`, `false` or `null`.
    Other,
}

impl Json {
    pub(super) fn parse(text: &str) -> Result<Json, Error> {
        let mut parser = Parser(text);
        match parser.value(0) {
            Some(value) if parser.0.trim().is_empty() => Ok(value),
            _ => Err(Error::new(format!(
                "malformed JSON at byte {}",
                text.len() - parser.0.len()
            ))),
        }
    }

    pub(super) fn get(&self, key: &str) -> Option<&Json> {
        match *self {
            Json::Object(ref members) => members
                .iter()
                .find(|member| member.0 == key)
                .map(|member| &member.1),
            _ => None,
        }
    }
}

/// The text as a JSON string, in ASCII.
pub(super) fn quote(text: &str) -> String {
    let escape = |unit: u16| match unit {
        0x20..=0x7e if unit != 0x22 && unit != 0x5c => char::from(unit as u8).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    format!(
        "\"{}\"",
        text.encode_utf16().map(escape).collect::<String>()
    )
}

/// What is left to read.
struct Parser<'a>(&'a str);

impl<'a> Parser<'a> {
    fn eat(&mut self, token: &str) -> bool {
        self.0
            .trim_start()
            .strip_prefix(token)
            .map(|rest| self.0 = rest)
            .is_some()
    }

    fn value(&mut self, depth: usize) -> Option<Json> {
        if depth > MAX_DEPTH {
            None
        } else if self.eat("[") {
            self.sequence("]", |parser| parser.value(depth + 1))
                .map(Json::List)
        } else if self.eat("{") {
            let member = |parser: &mut Parser<'a>| {
                let key = parser.eat("\"").then(|| parser.text())??;
                Some((key, parser.eat(":").then(|| parser.value(depth + 1))??))
            };
            self.sequence("}", member).map(Json::Object)
        } else if self.eat("\"") {
            self.text().map(Json::Text)
        } else if self.eat("true") || self.eat("false") || self.eat("null") {
            Some(Json::Other)
        } else {
            let start = self.0.trim_start();
            self.0 = start.trim_start_matches(|letter: char| {
                letter.is_ascii_digit() || "+-.eE".contains(letter)
            });
            start[..start.len() - self.0.len()]
                .parse()
                .ok()
                .map(Json::Number)
        }
    }

    fn sequence<T, F: Fn(&mut Parser<'a>) -> Option<T>>(
        &mut self,
        end: &str,
        item: F,
    ) -> Option<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(end) {
            if !items.is_empty() && !self.eat(",") {
                return None;
            }
            items.push(item(self)?);
        }
        Some(items)
    }

    /// The rest of a string. Only keys and moves are looked at, so surrogate pairs need not be joined.
    fn text(&mut self) -> Option<String> {
        let mut text = String::new();
        let mut letters = self.0.chars();
        loop {
            text.push(match letters.next()? {
                '"' => break,
                '\\' => match letters.next()? {
                    'u' => char::from_u32(
                        u32::from_str_radix(&letters.by_ref().take(4).collect::<String>(), 16)
                            .ok()?,
                    )
                    .unwrap_or('?'),
                    'b' | 'f' | 'n' | 'r' | 't' => ' ',
                    other => other,
                },
                letter => letter,
            });
        }
        self.0 = letters.as_str();
        Some(text)
    }
}
