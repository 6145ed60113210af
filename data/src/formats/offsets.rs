//! Gomocup's opening lists: `dx,dy, dx,dy, ...`, counted from the centre.

use super::{Format, Layout, Parsed, replay};
use crate::skip::Cause;
use evalsmith_engine::gomoku::{Gomoku, Point};
use evalsmith_engine::{Error, Game};

pub(crate) const FORMAT: Format<Gomoku> =
    Format { name: "offsets", layout: Layout::Lines { resembles: |_, line| resembles(line), parse } };

fn numbers(line: &str) -> impl Iterator<Item = Option<i8>> {
    line.split([',', ' ', '\t']).filter(|word| !word.is_empty()).map(|word| word.parse().ok())
}

pub(crate) fn resembles(line: &str) -> bool {
    line.contains(',') && numbers(line).take(4).flatten().count() == 4
}

fn parse(game: &Gomoku, text: &str) -> Parsed<Gomoku> {
    let numbers =
        numbers(text).collect::<Option<Vec<i8>>>().filter(|numbers| !numbers.is_empty() && numbers.len() % 2 == 0);
    let numbers = numbers.ok_or_else(|| Error::new("expected pairs of offsets from the centre, such as 0,0, 1,-1"))?;
    let place = |offset: i8| (game.size() / 2).wrapping_add_signed(offset.into());
    let point = |(pair, number): (&[i8], u32)| {
        let off_the_board =
            || Cause::IllegalMove.because(format!("move {number} ({},{}) is off the board", pair[0], pair[1]));
        Point::at(place(pair[0]), place(pair[1])).ok_or_else(off_the_board)
    };
    replay(game, game.start(), &numbers.chunks(2).zip(1..).map(point).collect::<Result<Vec<_>, _>>()?)
}
