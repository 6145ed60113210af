//! Games in the manner of chess's PGN: tags, and then numbered moves.

use super::boards::parse_side;
use super::moves::discs_of;
use crate::formats::claim::{Claim, STANDARD};
use crate::formats::grammar::{Found, Grammar, Layout, Parser, count_stray, feed, too_long};
use crate::records::{Cause, Skip};
use crate::replay::{Code, Entry, Parsed, Rules};
use crate::text::{MAX_RECORD, TextLine, excerpt, is_prose};
use evalsmith_engine::{Color, Error, Scale};

pub(crate) const GRAMMAR: Grammar = Grammar {
    name: "pgn",
    layout: Layout::Text {
        recognises: |context, head| has_tags(head) || is_numbered_on(context.rules, head),
        read: |context, lines, take| {
            feed(
                &mut Pgn {
                    rules: context.rules,
                    open: None,
                    has_begun: false,
                },
                lines,
                take,
            )
        },
    },
    claim: |_, head| claim(head),
};

/// The moves of an XOT opening, which were drawn from a list.
const XOT_MOVES: usize = 8;
/// PlayOK's opening, in which a turn may choose a colour or place no stone.
const SWAP_TURNS: usize = 8;
const LONGEST_REMARK: usize = 200;
const MAX_TAGS: usize = 100;
const QUOTES: [char; 10] = ['"', '\'', '“', '”', '„', '‘', '’', '«', '»', '＂'];

pub(super) struct Tag<'a> {
    /// In lower case.
    pub(super) name: String,
    value: &'a str,
    rest: &'a str,
}

/// Takes `[Name "value"]` off the start of a line, however it is spaced and quoted.
fn tag(text: &str) -> Option<Tag<'_>> {
    let text = text.strip_prefix('[')?.trim_start();
    let (name, rest) =
        text.split_at(text.find(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_')?);
    let is_word = name.bytes().take_while(u8::is_ascii_alphabetic).count() >= 2;
    let (value, rest) = match rest.trim_start().strip_prefix(QUOTES) {
        Some(inner) => inner.match_indices(']').find_map(|(end, _)| {
            Some((
                inner[..end].trim_end().strip_suffix(QUOTES)?,
                &inner[end + 1..],
            ))
        })?,
        None => rest
            .strip_prefix(' ')
            .filter(|_| name.starts_with(char::is_uppercase))?
            .split_once(']')?,
    };
    is_word.then(|| Tag {
        name: name.to_ascii_lowercase(),
        value: value.trim(),
        rest: rest.trim_start(),
    })
}

pub(super) fn tags(head: &[TextLine]) -> impl Iterator<Item = Tag<'_>> {
    head.iter()
        .flat_map(|line| std::iter::successors(tag(&line.text), |last| tag(last.rest)))
}

/// The number that a word opens with, as `12.` and `12...f5` do.
fn move_number(word: &str) -> Option<usize> {
    word.split_once('.')?.0.parse().ok()
}

pub(super) fn is_result(word: &str) -> bool {
    matches!(word, "*" | "1/2-1/2" | "½-½" | "0.5-0.5") || discs_of(word).is_some()
}

/// A lone tag may be the title of a list of games, so numbered moves, a result or more tags have to bear it out.
fn has_tags(head: &[TextLine]) -> bool {
    let words = || head.iter().flat_map(|line| line.text.split_whitespace());
    match tags(head).take(2).collect::<Vec<_>>()[..] {
        [] => false,
        [ref only] => {
            only.name == "fen" || words().any(|word| move_number(word) == Some(1) || word == "*")
        }
        _ => true,
    }
}

/// Whether the move numbers of the first line go on in the second, so that the two are one game.
fn is_numbered_on(rules: &Rules, head: &[TextLine]) -> bool {
    let mut lines = head
        .iter()
        .map(|line| line.text.as_str())
        .skip_while(|line| move_number(line) != Some(1));
    let (Some(first), Some(second)) = (lines.next(), lines.next()) else {
        return false;
    };
    let numbers = first.split_whitespace().filter_map(move_number).count();
    let moves = |line: &str| {
        rules.parse_moves(
            line.rsplit_once(' ')
                .filter(|end| is_result(end.1))
                .map_or(line, |end| end.0),
        )
    };
    let (Ok(first_moves), Ok(second_moves)) = (moves(first), moves(second)) else {
        return false;
    };
    second.split_whitespace().find_map(move_number) == Some(numbers + 1)
        && first_moves.len() <= 2 * numbers
        && rules
            .start()
            .after(&[first_moves, second_moves].concat())
            .is_ok()
}

/// PlayOK's `61,15` is Gomoku on 15x15, where exactly five wins.
fn playok_gomoku(game_type: &str) -> Option<Claim> {
    let mut fields = game_type.split(',').map(str::trim);
    (fields.next() == Some("61")).then(|| {
        Claim::new(
            "gomoku",
            fields.next().and_then(|size| size.parse().ok()),
            Some(STANDARD),
        )
    })
}

fn claim(head: &[TextLine]) -> Option<Claim> {
    tags(head).next()?;
    // c-gomoku-cli writes these in place of every game's moves, for the sake of rating programs.
    if head.iter().any(|line| line.text.starts_with("1. d4 Nf6")) {
        return Some(Claim::new("chess", None, None));
    }
    let claims = tags(head)
        .filter(|tag| tag.name == "gametype")
        .map(|tag| playok_gomoku(tag.value));
    Claim::of_records(&claims.collect::<Vec<_>>())
}

/// Edax's FEN, which has the rows from the eighth to the first and `p` for Black, or else a board of our own.
fn parse_fen(rules: &Rules, text: &str) -> Result<Entry, Error> {
    let (rows, rest) = text.split_once(' ').unwrap_or((text, ""));
    let cells = |letter: char| match letter {
        'p' => "X".to_string(),
        'P' => "O".to_string(),
        _ => letter
            .to_digit(10)
            .map_or("?".to_string(), |empty| "-".repeat(empty as usize)),
    };
    let rows: Vec<String> = rows
        .rsplit('/')
        .map(|row| row.chars().map(cells).collect())
        .collect();
    let from_rows = rows.iter().all(|row| row.len() == rules.size).then(|| {
        format!(
            "{} {}",
            rows.concat(),
            rest.split(' ').next().unwrap_or_default()
        )
    });
    let board = rules
        .set_up(from_rows.as_deref().unwrap_or(text))
        .and_then(Result::ok);
    board.ok_or_else(|| {
        Error::new(format!(
            "the FEN {} is no {1}x{1} board",
            excerpt(text),
            rules.size
        ))
    })
}

/// The winner by a `Termination` such as "White resigned" or "Black won by resignation".
/// The `Result` cannot tell, since writers differ on whose win `1-0` is.
fn winner_by_resignation(termination: &str) -> Option<Color> {
    let text = termination.to_lowercase();
    let (first, rest) = text.split_once(' ')?;
    let named = parse_side(first)?;
    if rest.starts_with("resign") {
        return Some(!named);
    }
    let has_won = rest.starts_with("won") || rest.starts_with("wins");
    (has_won && rest.contains("resign")).then_some(named)
}

struct Pgn<'a> {
    rules: &'a Rules,
    open: Option<Open>,
    has_begun: bool,
}

/// The last move number.
#[derive(Clone, Copy)]
struct Numbering {
    number: usize,
    /// The turns before it.
    turns: usize,
    /// The turns under the number before it.
    step: Option<usize>,
    /// Whether the numbers count single moves, once two of them have shown it.
    counts_plies: Option<bool>,
}

/// The game in hand.
#[derive(Default)]
struct Open {
    line: u64,
    length: usize,
    tags: Vec<(String, String)>,
    /// The words of the main line, less their numbers.
    turns: Vec<String>,
    numbering: Option<Numbering>,
    in_moves: bool,
    in_comment: bool,
    /// How deep in variations the text is.
    depth: usize,
    fault: Option<Skip>,
}

impl Open {
    fn field(&self, name: &str) -> Option<&str> {
        self.tags
            .iter()
            .find(|(own, _)| own == name)
            .map(|(_, value)| value.as_str())
    }

    /// Whether a tag belongs to the next game. A repeated one need not: Edax writes two dates.
    fn is_ended_by(&self, tag: &Tag) -> bool {
        let is_first = |(name, _): &(String, String)| *name == tag.name;
        let opens_again =
            self.tags.first().is_some_and(is_first) && !self.tags.iter().all(is_first);
        let is_second_start = tag.name == "fen" && self.field("fen").is_some();
        self.in_moves || self.tags.len() > MAX_TAGS || opens_again || is_second_start
    }

    /// Notes a move number. Where any move is legal, only the numbers show that some are missing.
    fn count(&mut self, number: usize, has_passes: bool) {
        let mut next = Numbering {
            number,
            turns: self.turns.len(),
            step: None,
            counts_plies: None,
        };
        if let Some(last) = self.numbering {
            if number == last.number {
                return;
            }
            let step = next.turns - last.turns;
            let is_even = has_passes || last.step.is_none_or(|earlier| earlier == step);
            let jump = number.wrapping_sub(last.number);
            let counts_plies = *next
                .counts_plies
                .insert(last.counts_plies.unwrap_or(jump > 1));
            if step == 0 || !is_even || jump != if counts_plies { step } else { 1 } {
                self.fault.get_or_insert_with(|| {
                    Cause::CutOff.because(format!("moves are missing before number {number}"))
                });
            }
            // The first number has one turn if the second player begins.
            next.step = Some(step).filter(|_| last.turns > 0);
        }
        self.numbering = Some(next);
    }

    fn moves(&self, rules: &Rules, is_playok: bool) -> Result<Vec<Code>, Skip> {
        let mut moves = Vec::new();
        for (index, turn) in self.turns.iter().enumerate() {
            if is_playok
                && ["--", "black", "white"]
                    .iter()
                    .any(|word| word.eq_ignore_ascii_case(turn))
            {
                if index >= SWAP_TURNS {
                    return Err(
                        Cause::OtherVariant.because(format!("move {} is a pass", moves.len() + 1))
                    );
                }
                continue;
            }
            let malformed = |_| {
                Error::new(format!(
                    "move {}: expected a move, found {}",
                    moves.len() + 1,
                    excerpt(turn)
                ))
            };
            moves.extend(rules.parse_moves(turn).map_err(malformed)?);
        }
        Ok(moves)
    }

    fn close(self, rules: &Rules) -> Parsed {
        let playok = self.field("gametype").and_then(playok_gomoku);
        if let Some(claim) = &playok {
            claim.check(rules)?;
        }
        let variant = self
            .field("variant")
            .unwrap_or_default()
            .to_ascii_lowercase();
        let is_othello = rules.name == "reversi" && ["othello", "xot"].contains(&variant.as_str());
        if !is_othello
            && !["", "standard", "normal", rules.name, &rules.variant()].contains(&variant.as_str())
        {
            return Err(
                Cause::OtherVariant.because(format!("its variant is {}", excerpt(&variant)))
            );
        }
        if let Some(fault) = self.fault {
            return Err(fault);
        }
        let moves = self.moves(rules, playok.is_some())?;
        if moves.is_empty() && self.field("fen").is_none() {
            return Err(Cause::CutOff.because("there are no moves"));
        } else if self.in_comment || self.depth > 0 {
            return Err(Cause::CutOff.because("a comment or variation has no end"));
        }
        let start = self
            .field("fen")
            .map_or_else(|| Ok(rules.start()), |fen| parse_fen(rules, fen))?;
        let mut entry = start.after(&moves)?;
        if playok.is_some() {
            entry = rules.upside_down(entry)?;
        }
        entry.trusted_from = if variant == "xot" { XOT_MOVES } else { 0 };
        // Writers differ on whose win `1-0` is, so only disc counts are checked.
        let stated = self
            .field("result")
            .and_then(discs_of)
            .filter(|(black, white)| black + white > 2);
        if let (Some((black, white)), Some(result), Scale::Margin) =
            (stated, entry.line.result(), rules.scale)
            && black - white != result
            && (black, white) != (entry.count(Color::Black), entry.count(Color::White))
        {
            let cause =
                format!("the file's result is {black}-{white}, but the moves give {result:+}");
            return Err(Skip {
                began_legally: true,
                ..Cause::WrongScore.because(cause)
            });
        }
        if let Some(winner) = self.field("termination").and_then(winner_by_resignation) {
            entry.award(rules, winner);
        }
        Ok(entry.played_by([self.field("black"), self.field("white")]))
    }
}

impl Pgn<'_> {
    fn open(&mut self, line: &TextLine) -> &mut Open {
        self.has_begun = true;
        self.open.get_or_insert_with(|| Open {
            line: line.number,
            ..Open::default()
        })
    }

    /// Reads the tags that a line opens with, and returns the rest of it.
    fn tags<'a>(&mut self, line: &'a TextLine, found: &mut Found) -> &'a str {
        let mut rest = line.text.as_str();
        while let Some(tag) = tag(rest) {
            if self
                .open
                .as_ref()
                .is_some_and(|open| open.is_ended_by(&tag))
            {
                self.end(found);
            }
            self.open(line).tags.push((tag.name, tag.value.to_string()));
            rest = tag.rest;
        }
        if !rest.starts_with('[') || self.open.as_ref().is_some_and(|open| open.in_comment) {
            return rest;
        }
        if self.open.as_ref().is_some_and(|open| open.in_moves) {
            self.end(found);
        }
        let cause = format!(
            "expected a tag such as [Event \"Open\"], found {}",
            excerpt(rest)
        );
        self.open(line)
            .fault
            .get_or_insert(Cause::Malformed.because(cause));
        ""
    }

    fn word(&mut self, word: &str, line: &TextLine, found: &mut Found) {
        if is_result(word) {
            return self.end(found);
        }
        // A first move number in mid-game is a neighbour that has lost its tags.
        let is_first = move_number(word) == Some(1) && !word.starts_with("1..");
        if is_first && self.open.as_ref().is_some_and(|open| open.turns.len() > 1) {
            self.end(found);
        }
        if word.is_empty() || word.starts_with('$') {
            return;
        }
        let unnumbered = word.trim_start_matches(|letter: char| letter.is_ascii_digit());
        // In some games a bare number is a move.
        let is_move = unnumbered.is_empty() && self.rules.parse_move(word).is_some();
        let turn = if is_move {
            word
        } else {
            unnumbered
                .trim_start_matches('.')
                .trim_end_matches(['!', '?'])
        };
        let most_turns = 2 * self.rules.longest_game + SWAP_TURNS;
        let has_passes = self.rules.pass.is_some();
        let open = self.open(line);
        open.in_moves = true;
        if let Some(number) = move_number(word) {
            open.count(number, has_passes);
        }
        if open.turns.len() > most_turns {
            open.fault.get_or_insert_with(|| {
                Cause::Malformed.because("there are more moves than a game can have")
            });
        } else if !turn.is_empty() && open.fault.is_none() {
            open.turns.push(turn.to_string());
        }
    }

    /// Whether text between games is a heading or a remark on the last one.
    fn is_remark(&self, text: &str) -> bool {
        if self.open.is_some() || text.len() > LONGEST_REMARK || !is_prose(&text.replace('{', "")) {
            return false;
        }
        let word = text.split_whitespace().next().unwrap_or_default();
        move_number(word).is_none()
            && !self
                .rules
                .parse_moves(word)
                .is_ok_and(|moves| !moves.is_empty())
    }
}

impl Parser for Pgn<'_> {
    fn line(&mut self, line: &TextLine, found: &mut Found) {
        let mut rest = self.tags(line, found);
        if line.is_comment() && !self.open.as_ref().is_some_and(|open| open.in_comment) {
            return;
        }
        if !self.has_begun && move_number(rest) != Some(1) {
            return count_stray(rest, line, found);
        }
        let is_break = |letter: char| letter.is_whitespace() || "{}();,".contains(letter);
        while !rest.is_empty() && !self.is_remark(rest) {
            let piece = rest.split_inclusive(is_break).next().unwrap_or(rest);
            let word = piece.trim_end_matches(is_break);
            rest = &rest[piece.len()..];
            if self
                .open
                .as_ref()
                .is_none_or(|open| !open.in_comment && open.depth == 0)
            {
                self.word(word, line, found);
            }
            let Some(open) = &mut self.open else { continue };
            open.length += piece.len();
            if open.length > MAX_RECORD && open.fault.is_none() {
                open.fault = Some(too_long("game"));
            }
            match &piece[word.len()..] {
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

    fn end(&mut self, found: &mut Found) {
        found.extend(
            self.open
                .take()
                .map(|open| (open.line, open.close(self.rules))),
        );
    }
}
