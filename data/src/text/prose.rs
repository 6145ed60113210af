//! Tells words from damaged records.

const LONGEST_TITLE: usize = 200;

/// How often a lone letter comes before a digit, as in `f5d6` and `h8 i9` but not in `bot2`.
pub(crate) fn count_squares(text: &str) -> usize {
    let bytes = text.as_bytes();
    let is_square = |index: &usize| {
        let follows_letter = index
            .checked_sub(1)
            .is_some_and(|before| bytes[before].is_ascii_alphabetic());
        bytes[*index].is_ascii_alphabetic() && bytes[index + 1].is_ascii_digit() && !follows_letter
    };
    (0..bytes.len().saturating_sub(1)).filter(is_square).count()
}

/// Whether a line is words, such as a title, and no damaged record: those have squares, cells or numbers in a row.
pub(crate) fn is_prose(text: &str) -> bool {
    if text.len() >= LONGEST_TITLE || text.contains(['{', '\0']) {
        return false;
    }
    let count = |is_counted: fn(&char) -> bool| text.chars().filter(is_counted).count();
    let has_moves = count_squares(text) >= 3
        || text
            .as_bytes()
            .windows(4)
            .any(|run| matches!(run, [b'a'..=b'z', b'1'..=b'9', b'a'..=b'z', b'1'..=b'9']));
    let has_board =
        count(|cell| "XO-".contains(*cell)) >= 24 && text.contains('X') && text.contains('O');
    let has_numbers =
        text.contains(',') && count(char::is_ascii_digit) > count(|letter| letter.is_alphabetic());
    !(has_moves || has_board || has_numbers)
}

/// The start of a user's text, for a message.
pub(crate) fn excerpt(text: &str) -> String {
    format!("{:?}", text.trim().chars().take(20).collect::<String>())
}

pub(crate) fn strip_prefix_in_any_case<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}
