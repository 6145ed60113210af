//! Gomoku as a [`Game`].

use super::board::Bits;

use super::{Gomoku, GomokuEvaluator, GomokuFeatures, GomokuSearcher, Point, Position, Rule};
use crate::rules::symmetry::turn;
use crate::{
    Color, Error, Game, Parameter, Scale, SearchAbilities, SearchOptions, Shape, Variant, Weights,
    mix,
};

/// Stands for the side to move in a packed position that a foul has ended.
const AFTER_FOUL: u8 = 2;

impl Game for Gomoku {
    type Position = Position;
    type Move = Point;
    type Features = GomokuFeatures;
    type Evaluator = GomokuEvaluator;
    type Searcher = GomokuSearcher;

    fn name(&self) -> &'static str {
        "gomoku"
    }

    fn variant(&self) -> String {
        let size = Some(self.size).filter(|&size| size != Gomoku::default().size);
        let rule = match self.rule {
            Rule::Freestyle => self.has_swap.then_some("swap"),
            Rule::Standard => Some("standard"),
            Rule::Renju => Some("renju"),
        };
        Variant::new(self.name(), size, rule).to_string()
    }

    /// Weights belong to shapes, which are found under the rule in play, and empty space has none.
    fn takes_models_of(&self, variant: &str) -> bool {
        variant
            .parse::<Variant>()
            .is_ok_and(|variant| variant.name == self.name())
    }

    fn size(&self) -> usize {
        self.size
    }

    fn start(&self) -> Position {
        Position::EMPTY
    }

    fn to_move(&self, position: &Position) -> Color {
        position.to_move
    }

    fn ply(&self, position: &Position) -> usize {
        usize::from(position.stones).min(self.max_ply())
    }

    /// Gomocup calls a game of renju a draw at 200 stones, before Black is left with only forbidden points.
    fn max_ply(&self) -> usize {
        if self.rule == Rule::Renju && self.size == 15 {
            200
        } else {
            self.size * self.size
        }
    }

    fn plies_left(&self, position: &Position) -> usize {
        self.max_ply() - self.ply(position) + usize::from(self.is_before_the_swap(position))
    }

    fn legal_moves(&self, position: &Position) -> Vec<Point> {
        let goes_on = self.result(position).is_none();
        self.points()
            .filter(|&point| goes_on && self.is_free(position, point))
            .chain(self.may_swap(position).then_some(Point::SWAP))
            .collect()
    }

    /// The points within two steps of a stone; at first, those away from the edge. A foul is one only for lack of others.
    fn opening_moves(&self, position: &Position) -> Vec<Point> {
        let is_near = |point: &Point| {
            let x = usize::from(point.x);
            let y = usize::from(point.y);
            let rows = y.saturating_sub(2)..(y + 3).min(self.size);
            let stones = rows.fold(0, |stones, y| {
                stones | position.rows[0][y] | position.rows[1][y]
            });
            if position.stones == 0 {
                x.min(y) >= 2 && x.max(y) + 2 < self.size
            } else {
                ((stones << 2) >> x) & 31 != 0
            }
        };
        let legal = self.legal_moves(position).into_iter();
        let near = legal.filter(|point| *point != Point::SWAP && is_near(point));
        let (fouls, others): (Vec<Point>, Vec<Point>) =
            near.partition(|&point| self.is_foul(position, point));
        if others.is_empty() { fouls } else { others }
    }

    fn play(&self, position: &Position, played: Point) -> Option<Position> {
        if played == Point::SWAP {
            return self.may_swap(position).then(|| position.swapped());
        }
        (self.result(position).is_none() && self.is_free(position, played))
            .then(|| position.after(played, self))
    }

    fn result(&self, position: &Position) -> Option<i32> {
        match position.winner {
            Some(winner) => Some(winner.sign() * position.to_move.sign() * Scale::DECIDED),
            None => (self.ply(position) == self.max_ply()).then_some(0),
        }
    }

    fn max_score(&self) -> i32 {
        Scale::DECIDED
    }

    fn scale(&self) -> Scale {
        Scale::Odds
    }

    fn symmetries(&self) -> usize {
        8
    }

    fn transform(&self, position: &Position, symmetry: usize) -> Position {
        let mut image = *position;
        for rows in &mut image.rows {
            if symmetry & 4 != 0 {
                let own = std::mem::take(rows);
                for (y, &row) in own[..self.size].iter().enumerate() {
                    Bits(row.into()).for_each(|x| rows[x] |= 1 << y);
                }
            }
            if symmetry & 1 != 0 {
                for row in rows.iter_mut() {
                    *row = row.reverse_bits() >> (32 - self.size);
                }
            }
            if symmetry & 2 != 0 {
                rows[..self.size].reverse();
            }
        }
        image
    }

    fn transform_move(&self, played: Point, symmetry: usize) -> Point {
        let (x, y) = turn(played.x.into(), played.y.into(), self.size, symmetry);
        Point {
            x: x as u8,
            y: y as u8,
        }
    }

    fn hash(&self, position: &Position) -> u64 {
        let [mover, opponent] =
            [position.to_move, !position.to_move].map(|color| &position.rows[color as usize]);
        let rows = mover
            .iter()
            .zip(opponent)
            .map(|(&own, &other)| u64::from(own) | (u64::from(other) << 32));
        mix(
            rows.fold(0, |hash: u64, row| {
                (hash.rotate_left(29) ^ row).wrapping_mul(0x2545_f491_4f6c_dd1d) ^ (hash >> 31)
            }),
            // Only renju and the swap treat the colours differently.
            u64::from(
                (self.rule == Rule::Renju || self.may_swap(position))
                    && position.to_move == Color::White,
            ),
        )
    }

    fn packed_len(&self) -> usize {
        self.size * self.row_len() + 1
    }

    fn pack(&self, position: &Position, out: &mut Vec<u8>) {
        for (&black, &white) in position.rows[0]
            .iter()
            .zip(&position.rows[1])
            .take(self.size)
        {
            out.extend_from_slice(
                &(u64::from(black) | (u64::from(white) << self.size)).to_le_bytes()
                    [..self.row_len()],
            );
        }
        out.push(if position.ends_in_foul() {
            AFTER_FOUL
        } else {
            position.to_move as u8
        });
    }

    fn unpack(&self, bytes: &[u8]) -> Option<Position> {
        let (&to_move, packed) = bytes
            .split_last()
            .filter(|_| bytes.len() == self.packed_len())?;
        let mut rows = Position::EMPTY.rows;
        for (y, row) in packed.chunks(self.row_len()).enumerate() {
            let both = row
                .iter()
                .rev()
                .fold(0, |both, &byte| (both << 8) | u64::from(byte));
            rows[0][y] = both as u32 & ((1 << self.size) - 1);
            rows[1][y] = (both >> self.size) as u32;
            if rows[0][y] & rows[1][y] != 0 || rows[1][y] >> self.size != 0 {
                return None;
            }
        }
        if to_move == AFTER_FOUL {
            return self.after_foul(Position::new(rows, Color::White, self.rule));
        }
        Some(Position::new(
            rows,
            *[Color::Black, Color::White].get(usize::from(to_move))?,
            self.rule,
        ))
    }

    fn move_code(&self, played: Point) -> u32 {
        32 * u32::from(played.y) + u32::from(played.x)
    }

    fn move_from_code(&self, code: u32) -> Option<Point> {
        let is_swap = self.has_swap && code == self.move_code(Point::SWAP);
        Point::at(code as usize % 32, code as usize / 32).or(is_swap.then_some(Point::SWAP))
    }

    fn move_text(&self, played: Point) -> String {
        played.to_string()
    }

    fn parse_moves(&self, text: &str) -> Result<Vec<Point>, Error> {
        self.read_moves(text)
    }

    fn board_text(&self, position: &Position) -> String {
        self.write_board(position)
    }

    fn parse_board(&self, text: &str) -> Option<Result<Position, Error>> {
        self.read_board(text)
    }

    fn objection(&self, position: &Position, played: Point) -> String {
        if played == Point::SWAP {
            "is only for White, after the third stone".to_string()
        } else if usize::from(played.x.max(played.y)) >= self.size {
            format!("is off the {0}x{0} board", self.size)
        } else if self.result(position).is_some() {
            "comes after the end of the game".to_string()
        } else {
            "is on an occupied point".to_string()
        }
    }

    fn features(&self, shape: &Shape) -> Result<GomokuFeatures, Error> {
        GomokuFeatures::new(self, shape)
    }

    fn evaluator(&self, weights: &Weights) -> Result<GomokuEvaluator, Error> {
        GomokuEvaluator::new(self, weights)
    }

    fn parameters(&self) -> &'static [Parameter] {
        &super::search::PARAMETERS
    }

    fn search_abilities(&self) -> SearchAbilities {
        SearchAbilities {
            threads: true,
            exact_within: false,
        }
    }

    fn searcher(
        &self,
        evaluator: &GomokuEvaluator,
        options: &SearchOptions,
    ) -> Result<GomokuSearcher, Error> {
        GomokuSearcher::new(self, evaluator, options)
    }
}
