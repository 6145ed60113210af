//! The words of a C, C++ or Java source. It is read as bytes, since comments come in every encoding.

use std::ops::Range;

/// A name, a number, a quoted text, a single sign, or the end of a preprocessor's line.
#[derive(Clone, Debug)]
pub(super) struct Token<'a> {
    bytes: &'a [u8],
    pub(super) place: Range<usize>,
}

impl<'a> Token<'a> {
    /// Empty if it is not UTF-8.
    pub(super) fn text(&self) -> &'a str {
        str::from_utf8(self.bytes).unwrap_or_default()
    }
}

pub(super) fn contains(text: &[u8], part: &str) -> bool {
    find(text, part.as_bytes()).is_some()
}

/// The text with no byte-order mark, and with `\n` for a lone `\r`, which compilers also take as a line's end.
pub(super) fn normalised(text: &[u8]) -> Vec<u8> {
    let mut text = text.strip_prefix(b"\xef\xbb\xbf").unwrap_or(text).to_vec();
    for index in 0..text.len() {
        if text[index] == b'\r' && text.get(index + 1) != Some(&b'\n') {
            text[index] = b'\n';
        }
    }
    text
}

fn find(text: &[u8], part: &[u8]) -> Option<usize> {
    text.windows(part.len()).position(|window| window == part)
}

/// The length of `text` up to and with the first `end` after `start`, or all of it.
fn through(text: &[u8], start: usize, end: &[u8]) -> usize {
    find(&text[start..], end).map_or(text.len(), |place| start + place + end.len())
}

/// The length of the backslash and line end with which `text` may begin. Compilers allow spaces between them.
fn splice(text: &[u8]) -> Option<usize> {
    let rest = text.strip_prefix(b"\\")?;
    let spaces = rest.iter().position(|byte| !b" \t\r".contains(byte))?;
    (rest[spaces] == b'\n').then_some(spaces + 2)
}

fn line_comment(text: &[u8]) -> usize {
    let mut length = 0;
    while length < text.len() && text[length] != b'\n' {
        length += splice(&text[length..]).unwrap_or(1);
    }
    length
}

/// A quote that is not closed, as in the prose of an `#if 0`, ends with its line.
fn quoted(text: &[u8]) -> usize {
    let mut length = 1;
    while let Some(&byte) = text.get(length) {
        match byte {
            b'\n' => return length,
            b'\\' => length += splice(&text[length..]).unwrap_or(2),
            _ if byte == text[0] => return length + 1,
            _ => length += 1,
        }
    }
    text.len()
}

fn is_letter(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

fn number(text: &[u8]) -> usize {
    let goes_on = |pair: &[u8]| match pair[1] {
        b'+' | b'-' => b"eEpP".contains(&pair[0]),
        byte => is_letter(byte) || byte == b'.' || byte == b'\'',
    };
    1 + text.windows(2).take_while(|pair| goes_on(pair)).count()
}

/// A name, or a raw string such as `R"end(...)end"`.
fn word(text: &[u8]) -> usize {
    let length = text.iter().take_while(|&&byte| is_letter(byte)).count();
    let is_raw = matches!(&text[..length], b"R" | b"LR" | b"uR" | b"UR" | b"u8R");
    if is_raw
        && let Some(rest) = text[length..].strip_prefix(b"\"")
        && let Some(bracket) = find(rest, b"(")
    {
        return through(text, length + 1, &[b")", &rest[..bracket], b"\""].concat());
    }
    length
}

/// Leaves out comments and space. A line that has a `#` ends with the token `\n`, unless the text ends first.
pub(super) fn split(text: &[u8]) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut is_directive = false;
    let mut start = 0;
    while start < text.len() {
        let rest = &text[start..];
        let (length, is_token) = match rest {
            [b'/', b'/', ..] => (line_comment(rest), false),
            [b'/', b'*', ..] => (through(rest, 2, b"*/"), false),
            [b'\\', ..] => (splice(rest).unwrap_or(1), false),
            [b'\n', ..] => (1, std::mem::take(&mut is_directive)),
            [b'"' | b'\'', ..] => (quoted(rest), true),
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (number(rest), true),
            _ if is_letter(rest[0]) => (word(rest), true),
            _ => (1, !rest[0].is_ascii_whitespace()),
        };
        is_directive |= rest[0] == b'#';
        if is_token {
            tokens.push(Token {
                bytes: &rest[..length],
                place: start..start + length,
            });
        }
        start += length;
    }
    tokens
}
