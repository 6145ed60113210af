//! A new value for a number in a C source, written so that it has the old one's type.

use super::tokens::{self, Token};

/// A number as C writes it, with any sign, and without brackets.
struct Literal<'a> {
    sign: &'a str,
    digits: &'a str,
    suffix: &'a str,
    is_fraction: bool,
}

impl Literal<'_> {
    fn parse(text: &str) -> Option<Literal<'_>> {
        let tokens = tokens::split(text.as_bytes());
        let words = tokens.iter().map(Token::text);
        let words: Vec<&str> = words.filter(|&word| word != "(" && word != ")").collect();
        let (sign, number) = match words[..] {
            [number] => ("", number),
            [sign @ ("-" | "+"), number] => (sign, number),
            _ => return None,
        };
        if !is_number(number) {
            return None;
        }
        let is_hexadecimal = number.starts_with("0x") || number.starts_with("0X");
        let is_fraction = number.contains('.') || (!is_hexadecimal && number.contains(['e', 'E']));
        let suffixes = if is_fraction { "fFlL" } else { "uUlL" };
        let digits = number.trim_end_matches(|letter| suffixes.contains(letter));
        Some(Literal {
            sign,
            digits,
            suffix: &number[digits.len()..],
            is_fraction,
        })
    }

    /// Whether its type does not come from its size, as that of `3000000000` does.
    fn shows_its_type(&self) -> bool {
        self.is_fraction || !self.suffix.is_empty() || self.digits.parse::<i32>().is_ok()
    }
}

fn is_number(word: &str) -> bool {
    word.trim_start_matches('.')
        .starts_with(|first: char| first.is_ascii_digit())
}

/// Whether it is made of numbers and signs alone, as `(1LL << 40)` is.
fn is_arithmetic(text: &str) -> bool {
    let tokens = tokens::split(text.as_bytes());
    let words = || tokens.iter().map(Token::text);
    words().any(is_number) && words().all(|word| is_number(word) || "()+-*/<>|&~%".contains(word))
}

/// `new` with the type of `old`. It stays as it is if it has a suffix of its own, is a fraction in a whole number's
/// place, or if either is not plainly a number.
pub(super) fn with_type_of(old: &str, new: &str) -> String {
    if is_arithmetic(old) {
        number_in_place_of(old, new)
    } else {
        new.to_string()
    }
}

/// The same where `old` is known to be a number, whatever names it holds.
pub(super) fn number_in_place_of(old: &str, new: &str) -> String {
    let Some(value) = Literal::parse(new).filter(|value| value.suffix.is_empty()) else {
        return new.to_string();
    };
    let digits = value.digits;
    let is_decimal = digits.bytes().all(|byte| byte.is_ascii_digit());
    let typed = match Literal::parse(old).filter(Literal::shows_its_type) {
        Some(old) if old.is_fraction == value.is_fraction => format!("{digits}{}", old.suffix),
        Some(old) if old.is_fraction && is_decimal => format!("{digits}.0{}", old.suffix),
        Some(_) => digits.to_string(),
        None if old.is_empty() => digits.to_string(),
        None if value.is_fraction => format!("((__typeof__(({old}) + 0.0f)){digits})"),
        // The two arms get a common type, and an `#if` can still read it.
        None => format!("(1 ? {digits} : ({old}))"),
    };
    match value.sign {
        "-" => format!("(-{typed})"),
        _ => typed,
    }
}

#[test]
fn a_value_keeps_the_type_of_the_one_that_it_replaces() {
    for (old, new, written) in [
        ("100000LL", "5", "5LL"),
        ("( - 2.5f )", "3", "3.0f"),
        ("2.5f", "-0.25", "(-0.25f)"),
        ("1e9", "7", "7.0"),
        ("0xFFu", "16", "16u"),
        ("2", "0.5", "0.5"),
        ("2.5f", "1.5L", "1.5L"),
        ("3000000000", "1", "(1 ? 1 : (3000000000))"),
        ("(1LL << 40)", "9", "(1 ? 9 : ((1LL << 40)))"),
        ("1", "fast", "fast"),
        ("\"text\"", "4", "4"),
    ] {
        assert_eq!(with_type_of(old, new), written, "{old}");
    }
}
