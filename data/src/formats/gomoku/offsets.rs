//! Gomocup's opening lists: `dx,dy, dx,dy, ...`, counted from the centre.

use crate::formats::claim::Claim;
use crate::formats::grammar::{Context, Grammar, Layout};
use crate::records::Cause;
use crate::replay::{Parsed, Rules};
use crate::text::TextLine;
use evalsmith_engine::Error;

pub(super) const GRAMMAR: Grammar = Grammar {
    name: "offsets",
    layout: Layout::Lines {
        resembles: |_, line| resembles(line),
        parse: |context, line| parse(context.rules, line),
    },
    claim,
};

/// The larger of Gomocup's two boards.
const LARGE_BOARD: usize = 20;

/// A list names no size. It is for 20x20 if a tenth of its lines or more need that board.
fn claim(context: &Context, head: &[TextLine]) -> Option<Claim> {
    let lines: Vec<&str> = head
        .iter()
        .filter(|line| !line.is_comment())
        .map(|line| line.text.as_str())
        .collect();
    let fits = |line: &str, size: usize| {
        let places = 0..size as i32;
        numbers(line)
            .flatten()
            .all(|offset| places.contains(&(size as i32 / 2 + i32::from(offset))))
    };
    let openings: Vec<&str> = lines
        .iter()
        .copied()
        .filter(|line| resembles(line))
        .collect();
    let large = openings
        .iter()
        .filter(|line| !fits(line, context.rules.size) && fits(line, LARGE_BOARD))
        .count();
    let is_list = !openings.is_empty() && 2 * openings.len() >= lines.len();
    (is_list && 10 * large >= openings.len()).then(|| Claim::new("gomoku", Some(LARGE_BOARD), None))
}

fn numbers(line: &str) -> impl Iterator<Item = Option<i8>> {
    let line = line.split('#').next().unwrap_or_default();
    line.split([',', ' ', '\t'])
        .filter(|word| !word.is_empty())
        .map(|word| word.replace('−', "-").parse().ok())
}

/// Any table of small numbers would pass for offsets, but for the way in which they come in pairs.
fn resembles(line: &str) -> bool {
    let pairs = line
        .split_whitespace()
        .take(2)
        .filter(|word| numbers(word).flatten().count() == 2);
    pairs.count() == 2
}

fn parse(rules: &Rules, text: &str) -> Parsed {
    let numbers = numbers(text)
        .collect::<Option<Vec<i8>>>()
        .filter(|numbers| !numbers.is_empty() && numbers.len() % 2 == 0);
    let numbers = numbers.ok_or_else(|| {
        Error::new("expected pairs of offsets from the centre, such as 0,0, 1,-1")
    })?;
    let place = |offset: i8| rules.size as i32 / 2 + i32::from(offset);
    let point = |(pair, number): (&[i8], u32)| {
        let off_the_board = || {
            Cause::IllegalMove.because(format!(
                "move {number} ({},{}) is off the board",
                pair[0], pair[1]
            ))
        };
        rules
            .move_at(&[place(pair[0]), place(pair[1])])
            .ok_or_else(off_the_board)
    };
    rules.start().after(
        &numbers
            .chunks(2)
            .zip(1..)
            .map(point)
            .collect::<Result<Vec<_>, _>>()?,
    )
}
