//! Gomocup's records, as its manager Piskvork saves them: a move on each line, as `x,y,milliseconds`.

use super::{Format, Found, Layout, Parsed, Parser, other_size, replay_to_forfeit};
use crate::lines::TextLine;
use crate::skip::{Cause, Skip, excerpt};
use evalsmith_engine::Game;
use evalsmith_engine::gomoku::{Gomoku, Point};

pub(crate) const FORMAT: Format<Gomoku> = Format {
    name: "psq",
    layout: Layout::Text {
        recognises: |_, head| recognises(head),
        start: |game| Box::new(Psq { game: *game, open: None }),
    },
};

/// A tournament has few openings, and none is shorter than this. Games are split by these first moves.
const SHORTEST_OPENING: usize = 3;
/// Where no times show an opening's end, it is taken to be as long as nearly all are at most.
const USUAL_OPENING: usize = 13;

/// The board's size in a header, such as `15x15`.
pub(crate) fn header(line: &str) -> Option<&str> {
    let (word, rest) = line.split_once(' ')?;
    word.eq_ignore_ascii_case("piskvorky").then(|| rest.split(',').next().unwrap_or_default().trim())
}

/// The two or three numbers of a move.
fn numbers(line: &str) -> Option<Vec<i64>> {
    let numbers: Vec<i64> = line.split(',').take(4).map(|number| number.trim().parse().ok()).collect::<Option<_>>()?;
    (2..=3).contains(&numbers.len()).then_some(numbers)
}

pub(crate) fn recognises(head: &[TextLine]) -> bool {
    let lines = || head.iter().filter(|line| !line.is_comment());
    let moves = lines()
        .filter(|line| numbers(&line.text).is_some_and(|numbers| (1..=26).contains(&numbers[0].max(numbers[1]))));
    lines().any(|line| header(&line.text).is_some()) || 2 * moves.count() > lines().count()
}

struct Psq {
    game: Gomoku,
    open: Option<Open>,
}

#[derive(Default)]
struct Open {
    line: u64,
    moves: Vec<Point>,
    /// How many of the first moves took no time.
    instant: usize,
    /// The first line that is no move.
    trailer: Option<String>,
    fault: Option<Skip>,
}

impl Open {
    fn close(self, game: &Gomoku) -> Parsed<Gomoku> {
        self.fault.map_or(Ok(()), Err)?;
        if let Some((number, last)) = self.moves.last().map(|&last| (self.moves.len(), last))
            && game.play(&game.start(), last).is_none()
        {
            return Err(
                Cause::IllegalMove.because(format!("move {number} ({last}) {}", game.objection(&game.start(), last)))
            );
        }
        let mut record = replay_to_forfeit(game, &self.moves)?;
        let is_timed = (SHORTEST_OPENING..self.moves.len()).contains(&self.instant);
        record.trusted_from = if is_timed { self.instant } else { USUAL_OPENING.min(self.moves.len() / 2) };
        record.group = record.line.positions().get(SHORTEST_OPENING).map(|opening| game.key(opening));
        Ok(record)
    }
}

impl Parser<Gomoku> for Psq {
    fn line(&mut self, line: &TextLine, found: &mut Found<Gomoku>) {
        if let Some(size) = header(&line.text) {
            self.end(found);
            let is_other = !size.eq_ignore_ascii_case(&format!("{0}x{0}", self.game.size()));
            self.open = Some(Open {
                line: line.number,
                fault: is_other.then(|| other_size(&self.game, size)),
                ..Open::default()
            });
        } else if let Some(numbers) = numbers(&line.text) {
            let open = self.open.get_or_insert_with(|| Open { line: line.number, ..Open::default() });
            let point = Point::at((numbers[0] as usize).wrapping_sub(1), (numbers[1] as usize).wrapping_sub(1));
            match point.filter(|_| open.trailer.is_none() && open.moves.len() <= self.game.max_ply()) {
                _ if open.fault.is_some() => {}
                Some(point) => {
                    open.instant += usize::from(open.instant == open.moves.len() && numbers.get(2) == Some(&0));
                    open.moves.push(point);
                }
                None => {
                    let text = open.trailer.clone().unwrap_or_else(|| excerpt(&line.text));
                    open.fault = Some(
                        Cause::Malformed
                            .because(format!("move {}: expected x,y from 1, found {text}", open.moves.len() + 1)),
                    );
                }
            }
        } else if !line.is_comment()
            && (self.open.is_some() || line.text.starts_with(|letter: char| letter.is_ascii_digit()))
        {
            let open = self.open.get_or_insert_with(|| Open { line: line.number, ..Open::default() });
            open.trailer.get_or_insert_with(|| excerpt(&line.text));
        }
    }

    fn end(&mut self, found: &mut Found<Gomoku>) {
        found.extend(self.open.take().map(|open| (open.line, open.close(&self.game))));
    }
}
