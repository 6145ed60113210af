//! Othello games in the manner of chess's PGN: tags, and then numbered moves.

use super::{Format, Found, Layout, MAX_RECORD, Parsed, Parser, replay};
use crate::lines::TextLine;
use crate::skip::{Cause, Skip, excerpt};
use evalsmith_engine::reversi::{Move, Position, Reversi};
use evalsmith_engine::{Color, Error, Game};

pub(crate) const FORMAT: Format<Reversi> = Format {
    name: "pgn",
    layout: Layout::Text { recognises: |_, head| recognises(head), start: |_| Box::<Pgn>::default() },
};

/// The moves of an XOT opening, which were drawn from a list.
const XOT_MOVES: usize = 8;
/// More than any game has, passes included.
const MOST_MOVES: usize = 200;

pub(crate) fn recognises(head: &[TextLine]) -> bool {
    head.iter().any(|line| tag(&line.text).is_some())
}

/// Takes `[Name "value"]` off the start of a line.
fn tag(text: &str) -> Option<(String, &str, &str)> {
    let (name, rest) = text.strip_prefix('[')?.trim_start().split_once(char::is_whitespace)?;
    let (value, rest) = rest.trim_start().strip_prefix('"')?.split_once("\"]")?;
    name.bytes()
        .all(|letter| letter.is_ascii_alphanumeric() || letter == b'_')
        .then(|| (name.to_ascii_lowercase(), value, rest.trim_start()))
}

#[derive(Default)]
struct Pgn {
    open: Option<Open>,
    /// Text before the first game is a title.
    has_begun: bool,
}

#[derive(Default)]
struct Open {
    line: u64,
    length: usize,
    tags: Vec<(String, String)>,
    moves: Vec<Move>,
    in_moves: bool,
    in_comment: bool,
    /// How deep in variations the text is.
    depth: usize,
    fault: Option<Skip>,
}

fn discs_of(result: &str) -> Option<(i32, i32)> {
    let (black, white) = result.split_once('-')?;
    Some((black.trim().parse::<u8>().ok()?.into(), white.trim().parse::<u8>().ok()?.into()))
}

/// Edax's FEN: the rows from the eighth to the first, with `p` for Black.
fn parse_fen(text: &str) -> Result<Position, Error> {
    let (rows, rest) = text.split_once(' ').unwrap_or((text, ""));
    let cells = |letter: char| match letter {
        'p' => "X".to_string(),
        'P' => "O".to_string(),
        _ => letter.to_digit(10).map_or("?".to_string(), |empty| "-".repeat(empty as usize)),
    };
    let rows: Vec<String> = rows.rsplit('/').map(|row| row.chars().map(cells).collect()).collect();
    let from_rows = rows
        .iter()
        .all(|row| row.len() == 8)
        .then(|| format!("{} {}", rows.concat(), rest.split(' ').next().unwrap_or_default()));
    let board = Reversi.parse_board(from_rows.as_deref().unwrap_or(text));
    board.and_then(Result::ok).ok_or_else(|| Error::new(format!("the FEN {} is no 8x8 board", excerpt(text))))
}

impl Open {
    fn close(self) -> Parsed<Reversi> {
        let field = |name: &str| self.tags.iter().find(|tag| tag.0 == name).map(|tag| tag.1.trim());
        let variant = field("variant").unwrap_or_default().to_ascii_lowercase();
        if !["", "standard", "normal", "othello", "reversi", "xot"].contains(&variant.as_str()) {
            return Err(Cause::OtherVariant.because(format!("its variant is {}", excerpt(&variant))));
        }
        self.fault.clone().map_or(Ok(()), Err)?;
        if self.in_comment || self.depth > 0 || (self.moves.is_empty() && field("fen").is_none()) {
            return Err(Cause::CutOff.because(if self.moves.is_empty() {
                "there are no moves"
            } else {
                "a comment or variation has no end"
            }));
        }
        let mut record = replay(&Reversi, field("fen").map_or(Ok(Reversi.start()), parse_fen)?, &self.moves)?;
        record.trusted_from = if variant == "xot" { XOT_MOVES } else { 0 };
        // Writers differ on whose win `1-0` is, so only disc counts are checked.
        let stated = field("result").and_then(discs_of).filter(|(black, white)| black + white > 2);
        if let (Some((black, white)), Some(result)) = (stated, record.result(&Reversi)) {
            let count = |color: Color| record.line.end().discs(color).count_ones() as i32;
            if black - white != result && (black, white) != (count(Color::Black), count(Color::White)) {
                return Err(Cause::WrongScore
                    .because(format!("the file's result is {black}-{white}, but the moves give {result:+}")));
            }
        }
        Ok(record)
    }

    fn add_moves(&mut self, word: &str) {
        match Reversi.parse_moves(word) {
            _ if self.fault.is_some() => {}
            Ok(moves) if self.moves.len() < MOST_MOVES => self.moves.extend(moves),
            _ => {
                let cause =
                    format!("move {}: expected a square from a1 to h8, found {}", self.moves.len() + 1, excerpt(word));
                self.fault = Some(Cause::Malformed.because(cause));
            }
        }
    }
}

impl Pgn {
    fn open(&mut self, line: &TextLine) -> &mut Open {
        self.has_begun = true;
        self.open.get_or_insert_with(|| Open { line: line.number, ..Open::default() })
    }

    fn word(&mut self, word: &str, line: &TextLine, found: &mut Found<Reversi>) {
        if word == "*" || word == "1/2-1/2" || word == "½-½" || discs_of(word).is_some() {
            return self.end(found);
        }
        let played = word.trim_start_matches(|letter: char| letter.is_ascii_digit() || letter == '.');
        // A first move number in mid-game is a neighbour that has lost its tags.
        let is_first = word.len() - played.len() == 2 && word.starts_with("1.");
        if is_first && self.open.as_ref().is_some_and(|open| open.moves.len() > 1) {
            self.end(found);
        }
        if (self.has_begun || is_first) && !word.is_empty() && !word.starts_with('$') {
            let open = self.open(line);
            open.in_moves = true;
            open.add_moves(played.trim_end_matches(['!', '?']));
        }
    }
}

impl Parser<Reversi> for Pgn {
    fn line(&mut self, line: &TextLine, found: &mut Found<Reversi>) {
        let mut rest = line.text.as_str();
        while let Some((name, value, after)) = tag(rest) {
            let is_next =
                |open: &Open| open.in_moves || open.tags.len() > 100 || open.tags.iter().any(|tag| tag.0 == name);
            if self.open.as_ref().is_some_and(is_next) {
                self.end(found);
            }
            self.open(line).tags.push((name, value.to_string()));
            rest = after;
        }
        if line.is_comment() && !self.open.as_ref().is_some_and(|open| open.in_comment) {
            return;
        }
        for piece in rest.split_inclusive(|letter: char| letter.is_whitespace() || "{}();,".contains(letter)) {
            let word = piece.trim_end_matches(|letter: char| letter.is_whitespace() || "{}();,".contains(letter));
            if self.open.as_ref().is_none_or(|open| !open.in_comment && open.depth == 0) {
                self.word(word, line, found);
            }
            let Some(open) = &mut self.open else { continue };
            open.length += piece.len();
            match &piece[word.len()..] {
                _ if open.length > MAX_RECORD => {
                    open.fault = Some(Cause::TooLong.because(format!("the game is longer than {MAX_RECORD} bytes")))
                }
                "}" => open.in_comment = false,
                _ if open.in_comment => {}
                "{" => open.in_comment = true,
                "(" => open.depth += 1,
                ")" => open.depth = open.depth.saturating_sub(1),
                ";" => break,
                _ => {}
            }
        }
    }

    fn end(&mut self, found: &mut Found<Reversi>) {
        found.extend(self.open.take().map(|open| (open.line, open.close())));
    }
}
