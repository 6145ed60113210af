//! What a model sees: the recipe's patterns, and a few counts that no pattern can add up.

use super::board::{reach, spread};
use super::ordering;
use super::patterns::{Pattern, Patterns};
use super::rules::{Ataxx, MAX_PLY, Move, Position};
use crate::{Error, Extracted, Features, Game, Shape};

const TERMS: [&str; 4] = ["lead", "gains", "room", "empties"];
/// A lead of more stones than this counts the same.
pub(super) const MOST_LEAD: usize = 30;
/// A move changes the lead by 0 to 17.
const GAINS: usize = 18;
/// The squares beside a side's stones are counted up to one less than this.
const ROOMS: usize = 16;
/// Each term has its rows after those of the patterns, whether the shape has it or not.
pub(super) const TERM_ROWS: [usize; 4] =
    [2 * MOST_LEAD + 1, GAINS * GAINS, ROOMS * ROOMS, MAX_PLY + 1];
const MOST_FEATURES: usize = 128 + TERMS.len();

/// For each square, the number of these stones that touch it, as four bit planes from the lowest up.
#[inline(always)]
fn count_neighbours(stones: u64) -> [u64; 4] {
    let mut planes = [0; 4];
    for &step in &[1, 7, 8, 9] {
        for &shifted in &[stones << step, stones >> step] {
            let mut carry = shifted;
            for plane in &mut planes {
                (*plane, carry) = (*plane ^ carry, *plane & carry);
            }
        }
    }
    planes
}

/// The most that one move changes the lead by: 2 for each capture, and 1 for a new stone.
#[inline(always)]
fn best_gain(own: u64, other: u64, empty: u64) -> usize {
    let mut best = reach(own) & empty;
    let mut captures = 0;
    for &plane in count_neighbours(other).iter().rev() {
        let is_reached = best & plane != 0;
        best = if is_reached { best & plane } else { best };
        captures = 2 * captures + usize::from(is_reached);
    }
    2 * captures + usize::from(best & spread(own) != 0)
}

/// The patterns and terms of one [`Shape`].
pub struct AtaxxFeatures {
    game: Ataxx,
    patterns: Patterns,
    images: usize,
    chosen: [bool; TERMS.len()],
    /// The features of a position.
    count: usize,
    stages: usize,
}

impl AtaxxFeatures {
    pub(super) fn new(game: &Ataxx, shape: &Shape) -> Result<AtaxxFeatures, Error> {
        if !(1..=MAX_PLY).contains(&shape.stages) {
            return Err(Error::new(format!("ataxx has 1 to {MAX_PLY} stages")));
        }
        let patterns = Patterns::new(&shape.patterns)?;
        Ok(AtaxxFeatures {
            game: *game,
            images: patterns.images(),
            chosen: shape.chosen_terms(TERMS)?,
            count: patterns.images() + shape.terms.len(),
            patterns,
            stages: shape.stages,
        })
    }

    /// The patterns, in the recipe's order.
    pub fn patterns(&self) -> &[Pattern] {
        &self.patterns.list
    }

    /// The row of each of a pattern's configurations: a ternary number with a digit for each square, lowest first,
    /// which is 0 if it is empty or blocked, 1 for the mover's stone and 2 for the opponent's.
    pub fn pattern_rows(&self, pattern: &Pattern) -> Vec<usize> {
        let rows = self.patterns.rows_of(pattern).iter();
        rows.map(|&row| pattern.rows.start + usize::from(row))
            .collect()
    }

    /// The first row of the terms.
    pub fn first_term_row(&self) -> usize {
        self.patterns.rows()
    }

    /// The first row of one term.
    pub fn term_row(&self, term: &str) -> Option<usize> {
        let earlier = TERMS.iter().position(|&name| name == term)?;
        Some(self.first_term_row() + TERM_ROWS[..earlier].iter().sum::<usize>())
    }

    #[inline(always)]
    fn write_rows(&self, position: &Position, rows: &mut [u32]) {
        let Position {
            mover,
            opponent,
            empty,
            ..
        } = *position;
        let (of_patterns, of_terms) = rows.split_at_mut(self.images);
        self.patterns.write_rows(position, of_patterns);
        let count = |squares: u64| squares.count_ones() as usize;
        let room = |stones: u64| count(spread(stones) & empty).min(ROOMS - 1);
        let values = [
            (MOST_LEAD + count(mover))
                .saturating_sub(count(opponent))
                .min(2 * MOST_LEAD),
            GAINS * best_gain(mover, opponent, empty) + best_gain(opponent, mover, empty),
            ROOMS * room(mover) + room(opponent),
            count(empty).min(MAX_PLY),
        ];
        let mut first = self.first_term_row();
        let mut place = 0;
        for (term, value) in values.iter().enumerate() {
            if self.chosen[term] {
                of_terms[place] = (first + value) as u32;
                place += 1;
            }
            first += TERM_ROWS[term];
        }
    }
}

impl Features<Ataxx> for AtaxxFeatures {
    fn rows(&self) -> usize {
        self.first_term_row() + TERM_ROWS.iter().sum::<usize>()
    }

    #[inline]
    fn stage(&self, ply: usize) -> usize {
        ply.min(MAX_PLY - 1) * self.stages / MAX_PLY
    }

    fn extract(&self, positions: &[Position], out: &mut Extracted) {
        out.clear(positions.len());
        out.rows.resize(self.count * positions.len(), 0);
        let columns = &mut out.rows[..];
        if let [ref position] = *positions {
            return with_cpu!(_cpu => self.write_rows(position, columns));
        }
        let mut rows = [0; MOST_FEATURES];
        with_cpu!(_cpu => for (index, position) in positions.iter().enumerate() {
            self.write_rows(position, &mut rows);
            for (column, &row) in rows[..self.count].iter().enumerate() {
                columns[column * positions.len() + index] = row;
            }
        })
    }

    fn describe(&self, row: usize) -> String {
        let Some(mut value) = row.checked_sub(self.first_term_row()) else {
            return self.patterns.describe(row).unwrap_or_default();
        };
        let mut term = 0;
        while term + 1 < TERMS.len() && value >= TERM_ROWS[term] {
            value -= TERM_ROWS[term];
            term += 1;
        }
        let against = |each: usize| format!("{} against {}", value / each, value % each);
        let text = match TERMS[term] {
            "lead" => format!("{:+}", value as i32 - MOST_LEAD as i32),
            "gains" => against(GAINS),
            "room" => against(ROOMS),
            _ => value.to_string(),
        };
        format!("{}: {text}", TERMS[term])
    }

    fn move_rows(&self) -> usize {
        ordering::ROWS
    }

    fn choices(&self, position: &Position) -> Vec<(Move, [u32; 3])> {
        let moves = self.game.legal_moves(position);
        let mut rows = Vec::new();
        self.rows_of_moves(position, &moves, &mut rows);
        moves.into_iter().zip(rows).collect()
    }

    fn rows_of_moves(&self, position: &Position, moves: &[Move], out: &mut Vec<[u32; 3]>) {
        with_cpu!(_cpu => ordering::write_rows(position, moves, out))
    }
}
