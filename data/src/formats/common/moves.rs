//! A list of moves as people write it: perhaps in brackets or after a heading, and before a result, name or comment.

use crate::records::{Cause, Skip};
use crate::replay::{Code, Entry, Parsed, Rules};
use crate::text::{count_squares, excerpt, is_prose};
use evalsmith_engine::{Color, Error, Scale};

/// No game is longer, and each place where the moves may end costs a reading of them.
const LONGEST_LIST: usize = 1 << 14;
const LONGEST_REMARK: usize = 300;
/// Enough for a move number and the longest move.
const FIRST_MOVE: usize = 20;

pub(super) fn without_comment(text: &str) -> &str {
    let end = [text.find('#'), text.find('%'), text.find("//")]
        .into_iter()
        .flatten()
        .min();
    text[..end.unwrap_or(text.len())].trim_end()
}

fn opens_with_a_move(rules: &Rules, text: &str) -> bool {
    (1..=text.len().min(FIRST_MOVE)).any(|end| {
        let moves = text
            .get(..end)
            .and_then(|start| rules.parse_moves(start).ok());
        moves.is_some_and(|moves| {
            moves
                .first()
                .is_some_and(|&first| Some(first) != rules.pass)
        })
    })
}

/// What follows a heading such as `Game 1:` or an opening bracket.
fn without_heading<'a>(rules: &Rules, text: &'a str) -> &'a str {
    let is_heading = |heading: &str| is_prose(heading) && count_squares(heading) == 0;
    let rest = match text.split_once([':', '：', '=', '\t']) {
        Some((heading, rest)) if is_heading(heading) && !opens_with_a_move(rules, heading) => rest,
        _ => text,
    };
    rest.trim_start().trim_start_matches(['[', '(', '{'])
}

/// Whether the text is meant as a list of moves, sound or not.
pub(super) fn resembles(rules: &Rules, text: &str) -> bool {
    opens_with_a_move(rules, text) || opens_with_a_move(rules, without_heading(rules, text))
}

/// Plays the moves of `text` from `start`. There has to be one.
pub(super) fn parse(rules: &Rules, start: Entry, text: &str) -> Parsed {
    let (moves, rest) = match rules.parse_moves(text) {
        Ok(moves) => (moves, ""),
        Err(_) => split(rules, without_heading(rules, without_comment(text)))?,
    };
    if moves.is_empty() {
        return Err(Error::new("there are no moves").into());
    }
    let entry = start.after(&moves)?;
    if rest.is_empty() {
        return Ok(entry);
    }
    // A name may be anything once the game is over. Before that, it must not be what is left of a damaged game.
    let is_over = entry.line.result().is_some();
    if !(is_remark(rest) || (is_over && count_squares(rest) < 3)) {
        let cause = format!(
            "move {}: expected a move, found {}",
            moves.len() + 1,
            excerpt(remark_text(rest))
        );
        return Err(Skip {
            began_legally: true,
            ..Cause::Malformed.because(cause)
        });
    }
    check_score(rules, &entry, remark_text(rest)).map(|()| entry)
}

/// The most moves that the text opens with, and all that follows the last of them.
fn split<'a>(rules: &Rules, text: &'a str) -> Result<(Vec<Code>, &'a str), Error> {
    let error = match rules.parse_moves(text) {
        Err(error) if text.len() <= LONGEST_LIST => error,
        whole => return whole.map(|moves| (moves, "")),
    };
    let may_end = |letter: char| letter.is_whitespace() || ",;:|+=()[]{}，；（".contains(letter);
    let ends = text
        .char_indices()
        .rev()
        .take(LONGEST_REMARK)
        .filter(|&(_, letter)| may_end(letter));
    let mut best: Option<(Vec<Code>, &str)> = None;
    for (end, _) in ends {
        let Ok(moves) = rules.parse_moves(&text[..end]) else {
            continue;
        };
        // A score passes for a move number, so the end moves back for as long as no move is lost.
        if moves.is_empty()
            || best
                .as_ref()
                .is_some_and(|(most, _)| moves.len() < most.len())
        {
            break;
        }
        best = Some((moves, &text[end..]));
    }
    best.ok_or(error)
}

/// What follows a record, without the marks that set it off.
fn remark_text(rest: &str) -> &str {
    let is_mark =
        |letter: char| letter.is_whitespace() || ",;:|=()[]{}\"'“”‘’，；（—".contains(letter);
    let text = rest.trim_start_matches(is_mark);
    text.strip_prefix(['-', '–'])
        .and_then(|text| text.strip_prefix(' '))
        .unwrap_or(text)
}

/// Whether what follows a record is a result, a name or a comment, and no damaged move.
pub(super) fn is_remark(rest: &str) -> bool {
    let text = remark_text(rest);
    let word = text.split_whitespace().next().unwrap_or_default();
    let is_word = |word: &str| {
        word.chars()
            .take_while(|letter| letter.is_alphabetic())
            .count()
            >= 3
    };
    let is_name = is_word(word)
        || (word.chars().all(char::is_alphabetic) && text.split_whitespace().any(is_word))
        || word.starts_with(|letter: char| letter.is_alphabetic() && !letter.is_ascii())
        || (word.starts_with(char::is_uppercase)
            && text.chars().filter(|letter| letter.is_alphabetic()).count() >= 3);
    let is_result = word.chars().all(|letter| !letter.is_alphabetic())
        && (word == "*" || word.contains(|letter: char| letter.is_numeric()));
    let is_winner = matches!(word.as_bytes(), [b'B' | b'W'] | [b'B' | b'W', b'+', ..]);
    // A name that could not be decoded is still a name.
    let is_garbled = word.starts_with('\u{fffd}');
    let is_set_off = rest.starts_with("  ")
        || rest[..rest.len() - text.len()].contains(['\t', '(', '[', '{', '|', '"']);
    let is_bracketed =
        rest.trim_start().starts_with(['(', '{', '[']) && rest.ends_with([')', '}', ']']);
    if is_bracketed {
        return count_squares(text) < 3;
    }
    let most_squares = usize::from(is_name && is_set_off && count_squares(word) == 0);
    (text.is_empty() || is_name || is_result || is_winner || is_garbled)
        && count_squares(text) <= most_squares
}

/// Two counts of discs, as in `41-23`.
pub(super) fn discs_of(result: &str) -> Option<(i32, i32)> {
    let (black, white) = result.split_once(['-', '–', ':'])?;
    Some((
        black.trim().parse::<u8>().ok()?.into(),
        white.trim().parse::<u8>().ok()?.into(),
    ))
}

/// Refuses a finished game whose moves do not give the margin or the discs that are written after it.
fn check_score(rules: &Rules, entry: &Entry, remark: &str) -> Result<(), Skip> {
    let Some(result) = entry.line.result().filter(|_| rules.scale == Scale::Margin) else {
        return Ok(());
    };
    let mut words =
        remark.split(|letter: char| letter.is_whitespace() || ",;|)]}\"".contains(letter));
    let word = words.next().unwrap_or_default();
    // Of several numbers, any may be the score.
    if words.any(|word| rules.parse_score(word).is_ok() || word == "-") {
        return Ok(());
    }
    let margins = [result, entry.raw_margin()];
    let agrees = if let Some((one, other)) = discs_of(word) {
        one + other <= 2 || margins.map(i32::abs).contains(&(one - other).abs())
    } else if let Ok(score) = rules.parse_score(word) {
        // With no sign it may be the winner's margin, a count of Black's discs, or a code for the winner.
        let unsigned = [
            result.abs(),
            margins[1].abs(),
            entry.count(Color::Black),
            (rules.max_score + result) / 2,
            2,
        ];
        let has_sign = !word.starts_with(|letter: char| letter.is_ascii_digit());
        let readings = margins.iter().chain(unsigned.iter().filter(|_| !has_sign));
        score.abs() <= 1.0 || readings.into_iter().any(|&reading| reading as f32 == score)
    } else {
        true
    };
    if agrees {
        return Ok(());
    }
    let cause = format!("the file's score is {word}, but the moves give Black {result:+}");
    Err(Skip {
        began_legally: true,
        ..Cause::WrongScore.because(cause)
    })
}
