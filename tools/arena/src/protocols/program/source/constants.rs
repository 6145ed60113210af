//! The places where a C or C++ source gives a name its value, and putting other values there.

use super::tokens::{self, Token};
use std::ops::Range;

/// The words that show that a constant's type holds no fraction.
const WHOLE_TYPES: [&str; 7] = ["int", "long", "short", "unsigned", "char", "bool", "size_t"];

/// A `#define` with no parameters, or a `const` or `constexpr` variable.
pub(super) struct Constant {
    pub(super) name: String,
    /// On one line, with no comments.
    pub(super) value: String,
    /// Where the value is.
    pub(super) place: Range<usize>,
    pub(super) is_macro: bool,
    /// Whether it is declared with a type that holds no fraction.
    pub(super) is_whole: bool,
    /// Where its `constexpr` is.
    pub(super) constexpr: Option<Range<usize>>,
}

impl Constant {
    fn new(name: &Token, value: &[Token]) -> Constant {
        let place = match (value.first(), value.last()) {
            (Some(first), Some(last)) => first.place.start..last.place.end,
            _ => name.place.end..name.place.end,
        };
        let mut text = String::new();
        let mut end = place.start;
        for token in value {
            if token.place.start > end {
                text.push(' ');
            }
            text += token.text();
            end = token.place.end;
        }
        Constant {
            name: name.text().to_string(),
            value: text,
            place,
            is_macro: true,
            is_whole: false,
            constexpr: None,
        }
    }
}

/// The macro of a line whose tokens after its `#` are these.
fn macro_of(line: &[Token]) -> Option<Constant> {
    let [directive, name, value @ ..] = line else {
        return None;
    };
    let has_parameters = value
        .first()
        .is_some_and(|next| next.text() == "(" && next.place.start == name.place.end);
    (directive.text() == "define" && !has_parameters).then(|| Constant::new(name, value))
}

/// The tokens up to the first of `ends` that is outside brackets, or up to a bracket that closes an earlier one.
fn until<'a, 'b>(tokens: &'a [Token<'b>], ends: &[&str]) -> &'a [Token<'b>] {
    let mut depth = 0;
    for (index, token) in tokens.iter().enumerate() {
        match token.text() {
            word if depth == 0 && ends.contains(&word) => return &tokens[..index],
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" if depth == 0 => return &tokens[..index],
            ")" | "]" | "}" => depth -= 1,
            _ => {}
        }
    }
    tokens
}

/// The variables of a declaration such as `const int A = 1, B{2};`, whose tokens start at its `const`.
fn variables_of(tokens: &[Token]) -> Vec<Constant> {
    let is_word = |token: &&Token| {
        let word = token.text();
        word == ":" || word.starts_with(|first: char| first.is_alphabetic() || first == '_')
    };
    let words = tokens.iter().take_while(is_word).count();
    let type_words = &tokens[..words - 1];
    let has = |test: fn(&str) -> bool| type_words.iter().any(|token| test(token.text()));
    let is_whole =
        has(|word| WHOLE_TYPES.contains(&word) || word.contains("int") && word.ends_with("_t"))
            && !has(|word| word == "double");
    let constexpr = type_words.iter().find(|token| token.text() == "constexpr");

    let mut variables = Vec::new();
    let mut rest = &tokens[words - 1..];
    // A function's `const` has no type after it.
    while !type_words.is_empty()
        && let [name, sign, after @ ..] = rest
        && ["=", "{", "["].contains(&sign.text())
    {
        if sign.text() != "[" {
            variables.push(Constant {
                is_macro: false,
                is_whole,
                constexpr: constexpr.map(|token| token.place.clone()),
                ..Constant::new(name, until(after, &[",", ";"]))
            });
        }
        rest = match &rest[until(rest, &[",", ";"]).len()..] {
            [comma, next @ ..] if comma.text() == "," => next,
            _ => &[],
        };
    }
    variables
}

/// All of a source's constants, whether or not an `#if` leaves them out.
pub(super) fn constants(text: &[u8]) -> Vec<Constant> {
    let tokens = tokens::split(text);
    let mut found: Vec<Constant> = Vec::new();
    let mut brackets = 0;
    let mut rest = &tokens[..];
    while let [first, after @ ..] = rest {
        let mut skipped = 0;
        match first.text() {
            "#" => {
                skipped = after
                    .iter()
                    .take_while(|token| token.text() != "\n")
                    .count();
                found.extend(macro_of(&after[..skipped]));
            }
            "(" => brackets += 1,
            ")" => brackets = (brackets - 1).max(0),
            // Inside brackets it is a parameter.
            "const" | "constexpr" if brackets == 0 => found.extend(variables_of(rest)),
            _ => {}
        }
        rest = &after[skipped..];
    }
    // `constexpr const` is found twice.
    found.sort_by_key(|constant| constant.place.start);
    found.dedup_by_key(|constant| constant.place.start);
    found
}

/// The source with each of these ranges replaced. Every line keeps its number.
pub(super) fn edited(text: &[u8], mut edits: Vec<(Range<usize>, String)>) -> Vec<u8> {
    edits.sort_by_key(|(place, _)| place.start);
    let mut result = Vec::new();
    let mut done = 0;
    for (place, new) in edits {
        // The variables of one declaration share its `constexpr`.
        if place.start < done {
            continue;
        }
        let line_ends = text[place.clone()]
            .iter()
            .filter(|&&byte| byte == b'\n')
            .count();
        result.extend(&text[done..place.start]);
        result.extend(format!(" {new}{}", " \\\n".repeat(line_ends)).bytes());
        done = place.end;
    }
    result.extend(&text[done..]);
    result
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(text: &str) -> Vec<String> {
        let show = |constant: Constant| format!("{}={}", constant.name, constant.value);
        constants(&tokens::normalised(text.as_bytes()))
            .into_iter()
            .map(show)
            .collect()
    }

    #[test]
    fn macros_are_found_in_code_alone() {
        assert_eq!(found("\u{feff}// old Mac\r#define W 3\rint x;"), ["W=3"]);
        assert_eq!(
            found(" # define\tW 3 // weight\r\n#define E"),
            ["W=3", "E="]
        );
        assert_eq!(
            found("#define W \\\r\n (1 /* a\nb */ << 2) /* c\n*/\nint x;"),
            ["W=(1 << 2)"]
        );
        assert_eq!(
            found("#if 0\nit's off\n#endif\n#define W 1'000"),
            ["W=1'000"]
        );
        for text in [
            "#define W(x) x",
            "// #define W 3",
            "/*\n#define W 3\n*/",
            "// \\\n#define W 3",
            "auto text = R\"x(\n#define W 3\n)x\";",
        ] {
            assert_eq!(found(text), [""; 0], "{text}");
        }
    }

    #[test]
    fn variables_are_found_but_no_parameter_or_array() {
        let text = "static const int A = f(1, 2), T[2] = {1, 2}, B{3};\nconstexpr double C = .5;\n\
                    int g(const int P = 1) const { const auto D = 2.f; }";
        assert_eq!(found(text), ["A=f(1, 2)", "B=3", "C=.5", "D=2.f"]);
    }

    #[test]
    fn an_edit_keeps_the_lines() {
        let text = b"#define W 1 + \\\n 2 // two\nint x;";
        let edits = vec![(constants(text).remove(0).place, "7".to_string())];
        assert_eq!(edited(text, edits), b"#define W  7 \\\n // two\nint x;");
    }
}
