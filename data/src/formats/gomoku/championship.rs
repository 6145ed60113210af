//! Gomoku records of the Chinese computer games championship: `{[C5][team][team][result][date][event];B(H,8);W(J,10)}`.

use crate::formats::claim::Claim;
use crate::formats::grammar::{Found, Grammar, Layout, Parser, count_stray, feed, too_long};
use crate::records::Cause;
use crate::replay::{Code, Parsed, Rules};
use crate::text::{MAX_RECORD, TextLine, excerpt};
use evalsmith_engine::{Color, Error};

pub(super) const GRAMMAR: Grammar = Grammar {
    name: "championship",
    layout: Layout::Text {
        recognises: |_, head| recognises(head),
        read: |context, lines, take| {
            feed(
                &mut Championship {
                    rules: context.rules,
                    open: None,
                },
                lines,
                take,
            )
        },
    },
    claim: |_, head| recognises(head).then(|| Claim::new("gomoku", Some(15), None)),
};

const MARK: &str = "[C5]";

fn recognises(head: &[TextLine]) -> bool {
    head.iter().any(|line| {
        line.text
            .trim_start_matches(['{', '#', ' '])
            .starts_with(MARK)
    })
}

/// A move such as `B(H,8)`, with rows still from the bottom.
fn parse_move(rules: &Rules, text: &str) -> Option<(Color, Code)> {
    let (side, rest) = text.split_once('(')?;
    let color = match side {
        "B" | "b" => Color::Black,
        "W" | "w" => Color::White,
        _ => return None,
    };
    // Some programs put a `MARK[...]` after the point.
    let (point, mark) = rest.split_once(')')?;
    let (column, row) = point.split_once(',')?;
    let played = rules
        .parse_move(&format!("{column}{row}"))
        .filter(|_| mark.is_empty() || mark.starts_with("MARK["))?;
    Some((color, played))
}

fn parse(rules: &Rules, text: &str) -> Parsed {
    let plain = |letter: char| match letter {
        '（' => '(',
        '）' => ')',
        '，' => ',',
        '；' => ';',
        _ => letter,
    };
    let text: String = text
        .chars()
        .filter(|letter| !letter.is_whitespace())
        .map(plain)
        .collect();
    // The names may hold anything, above all in the wrong encoding, so the moves are sought by their own look.
    let is_move = |start: &usize| {
        parse_move(
            rules,
            text[start + 1..]
                .split([';', '}'])
                .next()
                .unwrap_or_default(),
        )
        .is_some()
    };
    let first = text
        .match_indices([';', ']'])
        .map(|(start, _)| start)
        .take(1000)
        .find(is_move);
    let first = first.ok_or_else(|| Error::new("there are no moves"))?;
    let (list, _) = text[first + 1..]
        .split_once('}')
        .ok_or_else(|| Cause::CutOff.because("the game has no end"))?;
    let numbered = |(text, number): (&str, u32)| {
        let expected = || {
            Error::new(format!(
                "move {number}: expected a move such as B(H,8), found {}",
                excerpt(text)
            ))
        };
        parse_move(rules, text).ok_or_else(expected)
    };
    let moves: Vec<_> = list
        .split(';')
        .filter(|text| !text.is_empty())
        .zip(1..)
        .map(numbered)
        .collect::<Result<_, _>>()?;
    // Moves that damage has made part of the header would otherwise be lost unseen.
    if text[..first]
        .rsplit(']')
        .next()
        .is_some_and(|between| between.contains(['(', ')']))
    {
        return Err(Error::new("move 1: expected a move such as B(H,8)").into());
    }
    rules.upside_down(rules.replay_colored(rules.start(), &moves)?)
}

struct Championship<'a> {
    rules: &'a Rules,
    /// The first line of the game in hand, and its text so far.
    open: Option<(u64, String)>,
}

impl Parser for Championship<'_> {
    fn line(&mut self, line: &TextLine, found: &mut Found) {
        if line.is_comment() && !line.text.contains(MARK) {
            return;
        }
        for (index, piece) in line.text.split(MARK).enumerate() {
            if index > 0 {
                self.end(found);
                self.open = Some((line.number, String::new()));
            }
            let piece = piece.trim_end().trim_end_matches(['{', '#']);
            match &mut self.open {
                Some((_, text)) if text.len() <= MAX_RECORD => text.push_str(piece),
                Some(_) => {}
                None if piece.contains(");") => found.push((
                    line.number,
                    Err(Cause::CutOff.because("the start of the game is missing")),
                )),
                None => count_stray(piece, line, found),
            }
            if piece
                .rsplit_once('}')
                .is_some_and(|(_, after)| !after.contains(']'))
            {
                self.end(found);
            }
        }
    }

    fn end(&mut self, found: &mut Found) {
        let close = |text: &str| {
            if text.len() > MAX_RECORD {
                Err(too_long("game"))
            } else {
                parse(self.rules, text)
            }
        };
        found.extend(self.open.take().map(|(line, text)| (line, close(&text))));
    }
}
