//! What a bot is given for one turn in Botzone's simple interaction: the turn's number, and then a line for each move.

use crate::formats::grammar::{Found, Grammar, Layout, Parser, feed};
use crate::records::Cause;
use crate::replay::{Parsed, Rules};
use crate::text::{TextLine, excerpt};
use evalsmith_engine::Error;

pub(crate) const GRAMMAR: Grammar = Grammar::new(
    "botzone-simple",
    Layout::Text {
        recognises: |context, head| recognises(context.rules, head),
        read: |context, lines, take| {
            feed(
                &mut Turn {
                    rules: context.rules,
                    open: None,
                },
                lines,
                take,
            )
        },
    },
);

fn numbers(text: &str) -> Option<Vec<i32>> {
    text.split_whitespace()
        .map(|word| word.parse().ok())
        .collect()
}

/// The number of moves that follow, if this is the number of a turn.
fn moves_after(rules: &Rules, text: &str) -> Option<usize> {
    text.trim()
        .parse::<usize>()
        .ok()
        .filter(|turn| (1..=rules.longest_game).contains(turn))
        .map(|turn| 2 * turn - 1)
}

fn recognises(rules: &Rules, head: &[TextLine]) -> bool {
    let mut lines = head.iter().filter(|line| !line.is_comment());
    let is_move = |line: &TextLine| {
        numbers(&line.text).is_some_and(|numbers| numbers.len() == rules.coordinate_names.len())
    };
    let count = lines
        .next()
        .and_then(|first| moves_after(rules, &first.text));
    head.len() > 1 && count.is_some_and(|count| lines.take(count).all(is_move))
}

struct Turn<'a> {
    rules: &'a Rules,
    /// The line of the turn's number, the moves that it promises, and those so far.
    open: Option<(u64, usize, Vec<String>)>,
}

fn replay(rules: &Rules, lines: &[String]) -> Parsed {
    // The first player's first request is no move.
    let begins = lines[0].trim_start().starts_with("-1");
    let parse = |(text, number): (&String, u32)| {
        let played = numbers(text)
            .filter(|own| own.len() == rules.coordinate_names.len())
            .and_then(|own| rules.move_at(&own));
        played.ok_or_else(|| {
            Error::new(format!(
                "move {number}: expected a move's coordinates, found {}",
                excerpt(text)
            ))
        })
    };
    rules.start().after(
        &lines
            .iter()
            .skip(begins.into())
            .zip(1..)
            .map(parse)
            .collect::<Result<Vec<_>, _>>()?,
    )
}

impl Parser for Turn<'_> {
    fn line(&mut self, line: &TextLine, found: &mut Found) {
        match (&mut self.open, moves_after(self.rules, &line.text)) {
            _ if line.is_comment() => {}
            (_, Some(count)) => {
                self.end(found);
                self.open = Some((line.number, count, Vec::new()));
            }
            (Some((first, count, moves)), None) => {
                moves.push(line.text.clone());
                if moves.len() == *count {
                    found.push((*first, replay(self.rules, moves)));
                    self.open = None;
                }
            }
            (None, None) => found.push((
                line.number,
                Err(Cause::Malformed.because("expected the number of a turn")),
            )),
        }
    }

    fn end(&mut self, found: &mut Found) {
        let cut_off = |(first, count, _)| {
            (
                first,
                Err(Cause::CutOff.because(format!("the turn has fewer than its {count} lines"))),
            )
        };
        found.extend(self.open.take().map(cut_off));
    }
}
