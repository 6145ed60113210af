//! A board on each line with its side to move, and then a score, moves, or OBF's exact scores such as `G8:+18; H1:+12;`.

use super::moves::{self, is_remark, without_comment};
use crate::formats::grammar::{Grammar, Layout};
use crate::records::{Cause, LabelKind, Skip};
use crate::replay::{Entry, Parsed, Rules, letter};
use crate::text::excerpt;
use evalsmith_engine::{Color, Error};

pub(crate) const SCORED: Grammar = Grammar::new(
    "board-score",
    Layout::Lines {
        resembles: |rules, line| {
            Board::split(rules, line).is_some_and(|board| board.has_side() && board.has_score())
        },
        parse: |context, line| parse_board_or_moves(context.rules, line),
    },
);

pub(crate) const OBF: Grammar = Grammar::new(
    "obf",
    Layout::Lines {
        resembles: |rules, line| {
            Board::split(rules, line)
                .is_some_and(|board| !board.has_score() && !board.has_moves(rules))
        },
        parse: |context, line| parse_board_or_moves(context.rules, line),
    },
);

/// Some OBF files end every line with this, which is no move.
const DUMMY: &str = "--:-127";

const LETTERS: &[u8] = b"XxOo*-.#";
const COLOR_LETTERS: &[u8] = b"BbWw-.";

fn is_separator(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, ',' | ';' | ':' | '|' | '"' | '\'' | '，' | '；')
}

/// The first word, and what follows it.
fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim_start_matches(is_separator);
    // Every transcript comes this way, as one long word.
    let plain = text.bytes().take_while(u8::is_ascii_alphanumeric).count();
    text.split_at(
        text[plain..]
            .find(is_separator)
            .map_or(text.len(), |end| plain + end),
    )
}

fn is_number(word: &str) -> bool {
    word.trim_start_matches(['−', '–']).parse::<f32>().is_ok()
}

/// The side that a word names.
pub(super) fn parse_side(word: &str) -> Option<Color> {
    let is_among = |names: &[&str]| names.iter().any(|name| name.eq_ignore_ascii_case(word));
    if is_among(&["x", "*", "b", "black"]) {
        Some(Color::Black)
    } else {
        is_among(&["o", "w", "white"]).then_some(Color::White)
    }
}

/// Whether a line that opens as a comment does is a board whose first cell is `#`.
pub(crate) fn is_board_with_a_block(rules: &Rules, line: &str) -> bool {
    line.starts_with('#')
        && rules.cells().is_some_and(|cells| cells.has_blocks)
        && Board::split(rules, line).is_some()
}

/// The letters of a board that opens this text: NTest's `b` and `w`, or else the usual ones.
fn letters_of(text: &str, size: usize) -> &'static [u8] {
    let run = |letters: &[u8]| {
        text.bytes()
            .take_while(|cell| letters.contains(cell))
            .count()
    };
    if run(COLOR_LETTERS) > run(LETTERS).max(size) {
        COLOR_LETTERS
    } else {
        LETTERS
    }
}

/// A line that opens with a board.
pub(crate) struct Board<'a> {
    cells: String,
    pub(crate) side: Option<Color>,
    /// Whether `cells` is the whole position, in a notation of the game's own.
    is_whole: bool,
    rest: &'a str,
}

impl<'a> Board<'a> {
    /// `None` if the line is not meant as a board.
    pub(crate) fn split(rules: &Rules, line: &'a str) -> Option<Board<'a>> {
        if let Some(board) = Board::split_fen(rules, line) {
            return Some(board);
        }
        let Some(count) = rules.cells().map(|cells| cells.count) else {
            let (word, rest) = first_word(line);
            return rules.set_up(word).map(|_| Board {
                cells: word.to_string(),
                side: None,
                is_whole: true,
                rest,
            });
        };
        // A row may open with its number.
        let unnumbered = line.trim_start_matches(|letter: char| letter.is_ascii_digit());
        let unnumbered = unnumbered
            .strip_prefix(". ")
            .filter(|_| unnumbered.len() < line.len())
            .unwrap_or(unnumbered);
        let mut rest = unnumbered.trim_start_matches(is_separator);
        let letters = letters_of(rest, rules.size);
        let run = |text: &str| {
            text.bytes()
                .take_while(|cell| letters.contains(cell))
                .count()
        };
        let width = run(rest);
        let mut cells = rest[..width].to_string();
        rest = &rest[width..];
        while let Some(row) = rest
            .strip_prefix([' ', '/'])
            .filter(|_| width == rules.size && cells.len() < count)
            && run(row) == width
        {
            cells.push_str(&row[..width]);
            rest = &row[width..];
        }
        if letters == COLOR_LETTERS {
            cells = cells.replace(['b', 'B'], "X").replace(['w', 'W'], "O");
        }
        let mut side = None;
        if cells.len() == count + 1 {
            side = parse_side(&cells[count..]);
            cells.truncate(if side.is_some() { count } else { count + 1 });
        }
        if let (word, after) = first_word(rest)
            && side.is_none()
        {
            side = parse_side(word);
            rest = if side.is_some() { after } else { rest };
        }
        // Half a board is plainly meant as one, and gets an error. A row of dashes is only a rule.
        let is_board =
            cells.contains(['X', 'x', 'O', 'o']) || (cells.len() == count && side.is_some());
        if !is_board || cells.len() < (count / 2).min(32) {
            return None;
        }
        let rest = without_comment(rest);
        // The side may come after the score.
        let last_word = rest
            .trim_end_matches(is_separator)
            .rsplit(is_separator)
            .next()
            .unwrap_or_default();
        Some(Board {
            cells,
            side: side.or(parse_side(last_word)),
            is_whole: false,
            rest,
        })
    }

    /// A FEN, in a game that reads them. It has several words, so only `moves` or a mark ends it.
    fn split_fen(rules: &Rules, line: &'a str) -> Option<Board<'a>> {
        let line = line.trim_start_matches(is_separator);
        let rows = first_word(line).0;
        if !rules.reads_fens() || rows.matches('/').count() < 3 {
            return None;
        }
        // Rows of cells may have slashes between them too, and are all as long as the board is wide.
        if rows.split('/').all(|row| row.len() == rules.size)
            && !rows.contains(char::is_numeric)
            && rows.contains(['X', 'O'])
        {
            return None;
        }
        let line = without_comment(line);
        let ends = [line.find([';', ',', '|', '\t', '"']), line.find("moves")];
        let (fen, rest) = line.split_at(ends.into_iter().flatten().min().unwrap_or(line.len()));
        rules.set_up(fen).map(|_| Board {
            cells: fen.to_string(),
            side: None,
            is_whole: true,
            rest: rest.strip_prefix("moves").unwrap_or(rest),
        })
    }

    pub(crate) fn has_side(&self) -> bool {
        self.side.is_some() || self.is_whole
    }

    pub(crate) fn has_score(&self) -> bool {
        is_number(first_word(self.rest).0)
    }

    fn has_move_scores(&self) -> bool {
        first_word(self.rest).1.trim_start().starts_with(':') && !is_remark(self.rest)
    }

    pub(super) fn has_moves(&self, rules: &Rules) -> bool {
        !self.has_score()
            && !self.has_move_scores()
            && moves::resembles(rules, self.rest.trim_start_matches(is_separator))
    }

    /// The position alone.
    pub(super) fn position(&self, rules: &Rules) -> Result<Entry, Error> {
        let text = match (rules.cells(), self.side) {
            (Some(cells), _) if cells.count != self.cells.len() && !self.is_whole => {
                return Err(Error::new(format!(
                    "the board has {} squares, not {}",
                    self.cells.len(),
                    cells.count
                )));
            }
            (Some(_), Some(side)) => format!("{} {}", self.cells, letter(side)),
            _ => self.cells.clone(),
        };
        rules
            .set_up(&text)
            .unwrap_or_else(|| Err(Error::new("expected a board")))
    }

    /// The position with all that follows it.
    pub(crate) fn parse(&self, rules: &Rules) -> Parsed {
        let mut entry = self.position(rules)?;
        let (word, after) = first_word(self.rest);
        if self.has_score() {
            entry.set_label(0, LabelKind::Search, self.score(rules)?);
        } else if self.has_move_scores() {
            return add_move_scores(rules, entry, self.rest);
        } else if let (score, "") = first_word(after)
            && is_number(score)
            && let Some(best) = rules.parse_move(word)
        {
            entry.set_label(0, LabelKind::Search, rules.parse_score(score)?);
            if let Some(objection) = entry.line.objection(best) {
                return Err(illegal(word, &objection));
            }
        } else if self.has_moves(rules) || !is_remark(self.rest) {
            return moves::parse(rules, entry, self.rest.trim_start_matches(is_separator));
        }
        Ok(entry)
    }

    fn score(&self, rules: &Rules) -> Result<f32, Error> {
        let (word, after) = first_word(self.rest);
        let (next, beyond) = first_word(after);
        if !is_number(next) {
            let is_known = parse_side(next).is_some() || rules.parse_move(next).is_some();
            if !is_remark(if is_known { beyond } else { after }) {
                return Err(Error::new(format!(
                    "expected nothing after the score, found {}",
                    excerpt(after)
                )));
            }
            return rules.parse_score(word);
        }
        // Where no comma comes before the score, one inside it is a decimal mark.
        let has_decimal_comma =
            after.strip_prefix(',') == Some(next) && self.rest.matches(',').count() == 1;
        if has_decimal_comma && self.rest.starts_with([';', '\t']) {
            return rules.parse_score(&format!("{word}.{next}"));
        }
        Err(Error::new(
            "several numbers follow the board; give the file a header that calls one of them score",
        ))
    }
}

fn illegal(played: &str, objection: &str) -> Skip {
    Cause::IllegalMove.because(format!("{} {objection}", played.trim().to_lowercase()))
}

fn add_move_scores(rules: &Rules, mut entry: Entry, text: &str) -> Parsed {
    for field in text
        .split(';')
        .map(|field| field.trim_matches(is_separator))
        .filter(|field| *field != DUMMY)
    {
        let malformed = || {
            Error::new(format!(
                "expected a move and its score, such as G8:+18, found {}",
                excerpt(field)
            ))
        };
        let Some((name, score)) = field.split_once(':') else {
            if field.is_empty() || (field.starts_with(char::is_alphabetic) && is_remark(field)) {
                continue;
            }
            return Err(malformed().into());
        };
        let played = rules.parse_move(name).ok_or_else(malformed)?;
        if let Some(objection) = entry.line.objection(played) {
            return Err(illegal(name, &objection));
        }
        if entry
            .move_scores
            .iter()
            .any(|&(scored, _)| scored == played)
        {
            return Err(
                Cause::Malformed.because(format!("{} is scored twice", rules.move_text(played)))
            );
        }
        entry.move_scores.push((played, rules.parse_score(score)?));
    }
    // The moves are not always sorted.
    if let Some(best) = entry
        .move_scores
        .iter()
        .map(|&(_, score)| score)
        .reduce(f32::max)
    {
        entry.set_label(0, LabelKind::Exact, best);
    }
    Ok(entry)
}

/// Boards and lists of moves may share a file, as they do in Edax's.
pub(super) fn parse_board_or_moves(rules: &Rules, line: &str) -> Parsed {
    match Board::split(rules, line) {
        Some(board) => board.parse(rules),
        None => moves::parse(rules, rules.start(), line),
    }
}
