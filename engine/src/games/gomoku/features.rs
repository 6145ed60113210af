//! A position's rows. The trainer and the search both get them from the same `Board`.

use super::board::{Board, cell_of, point_of};
use super::choices::MOVE_ROWS;
use super::shapes::{CODES, LINE_SHAPES, LONELY_CODES, codes, threat};
use super::{Gomoku, Point, Position};
use crate::{Error, Extracted, Features, Game, Shape};

/// The rows of one side: a code for each empty point, and then for each stone.
pub(super) const SIDE: usize = 2 * CODES;
/// The first of the rows for the threats that both sides have. The mover's and the opponent's come before it.
pub(super) const THREATS: usize = 2 * SIDE;
pub(super) const ROWS: usize = THREATS + (1 << 12);

const TERMS: [&str; 3] = ["points", "stones", "threats"];

/// Gomoku's line shapes and threats, for one [`Shape`].
pub struct GomokuFeatures {
    pub(super) game: Gomoku,
    /// Whether the shape has each of `TERMS`.
    terms: [bool; 3],
}

impl GomokuFeatures {
    pub(super) fn new(game: &Gomoku, shape: &Shape) -> Result<GomokuFeatures, Error> {
        if shape.stages != 1 || !shape.patterns.is_empty() {
            return Err(Error::new("gomoku has 1 stage and no patterns"));
        }
        Ok(GomokuFeatures { game: *game, terms: shape.chosen_terms(TERMS)? })
    }

    pub(super) fn board(&self, position: &Position) -> Board {
        Board::new(&self.game, position, self.terms[1])
    }

    /// Whether a row counts. Points far from all stones never do, so that weights suit every size of board.
    pub(super) fn uses(&self, row: usize) -> bool {
        match row % SIDE {
            _ if row >= THREATS => self.terms[2],
            code @ 0..CODES => self.terms[0] && code >= LONELY_CODES,
            _ => self.terms[1],
        }
    }

    /// Calls `visit` with the mover's and the opponent's row of every point, used or not.
    pub(super) fn each_shape<F: FnMut(usize)>(&self, board: &Board, mut visit: F) {
        self.game.points().for_each(|point| {
            let codes = board.cells[cell_of(point)].codes;
            visit(codes[board.mover].into());
            visit(SIDE + usize::from(codes[1 - board.mover]));
        });
    }
}

/// The row for which threats each side has at hand.
#[inline]
pub(super) fn threat_row(board: &Board) -> usize {
    let side = |color: usize| {
        let has = |one: u8, other: u8| usize::from(board.count(color, one) | board.count(color, other) != 0);
        has(threat::THREE, threat::THREE)
            | (has(threat::THREE_PLUS, threat::THREE_PLUS) << 1)
            | (has(threat::FOUR, threat::FOUR_PLUS) << 2)
            | (has(threat::DOUBLE_THREE, threat::FOUR_THREE) << 3)
            | (has(threat::OPEN_FOUR, threat::OPEN_FOUR) << 4)
            | (has(threat::FIVE, threat::FIVE) << 5)
    };
    THREATS + side(board.mover) + (side(1 - board.mover) << 6)
}

impl Features<Gomoku> for GomokuFeatures {
    fn rows(&self) -> usize {
        ROWS
    }

    fn stage(&self, _: usize) -> usize {
        0
    }

    fn extract(&self, positions: &[Position], out: &mut Extracted) {
        let (mut counts, mut rows) = (vec![0u16; ROWS], Vec::new());
        out.clear(positions.len());
        for (index, position) in positions.iter().enumerate() {
            let board = self.board(position);
            let mut count = |row: usize| {
                if counts[row] == 0 {
                    rows.push(row);
                }
                counts[row] += 1;
            };
            count(threat_row(&board));
            self.each_shape(&board, count);
            let counted = rows.drain(..).map(|row| (row, std::mem::take(&mut counts[row])));
            out.set(index, counted.filter(|pair| self.uses(pair.0)).map(|pair| (pair.0 as u32, pair.1.into())));
        }
    }

    fn describe(&self, row: usize) -> String {
        const AT_HAND: [&str; 6] = ["three", "three and more", "four", "fork", "open four", "five"];
        if let Some(bits) = row.checked_sub(THREATS) {
            let side = |first: usize| {
                let names: Vec<_> =
                    (0..6).filter(|bit| (bits >> (first + bit)) & 1 == 1).map(|bit| AT_HAND[bit]).collect();
                if names.is_empty() { "nothing".to_string() } else { names.join(", ") }
            };
            return format!("threats: mover can make {}; opponent {}", side(0), side(6));
        }
        let lines = codes().nth(row % CODES).unwrap_or_default();
        let names: Vec<&str> = lines.iter().rev().map(|&line| LINE_SHAPES[line].1).collect();
        let (kind, side) = (TERMS[row % SIDE / CODES], if row < SIDE { "mover" } else { "opponent" });
        format!("{}'s {} with {} at best: {}", side, kind, names[0], names.join(", "))
    }

    fn move_rows(&self) -> usize {
        MOVE_ROWS
    }

    fn choices(&self, position: &Position) -> Vec<(Point, [u32; 3])> {
        let (board, mut choices) = (self.board(position), Vec::new());
        if self.game.result(position).is_none() {
            board.each_choice(|cell| {
                choices.push((point_of(cell), board.move_rows(cell).map(|row| (board.first_move_row() + row) as u32)))
            });
        }
        choices
    }
}
