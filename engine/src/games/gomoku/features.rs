//! A position's rows. The trainer and the search both get them from the same `Board`.

use super::board::{Board, CELLS, cell_of, point_of};
use super::choices::MOVE_ROWS;
use super::shapes::{CODES, LINE_SHAPES, LONELY_CODES, codes, threat};
use super::{Gomoku, Point, Position};
use crate::{Error, Extracted, Features, Game, Shape};

/// The rows of one side: a code for each empty point, and then for each stone.
pub(super) const SIDE: usize = 2 * CODES;
/// The first of the rows for the threats that both sides have. The mover's and the opponent's come before it.
pub(super) const THREATS: usize = 2 * SIDE;
/// With the term `white`, as many rows again count too while White is to move.
pub(super) const ROWS: usize = THREATS + (1 << 12);
/// No point's code counts in this row. With the term `regions` it counts once in each, as their bias.
pub(super) const REGION_ROW: usize = 0;
/// The board is cut into 3 by 3 parts. The threats are in a region of their own, after those.
pub(super) const REGIONS: usize = 9;

const TERMS: [&str; 5] = ["points", "stones", "threats", "regions", "white"];

/// Gomoku's line shapes and threats, for one [`Shape`].
pub struct GomokuFeatures {
    pub(super) game: Gomoku,
    /// Whether the shape has each of `TERMS`.
    terms: [bool; 5],
    pub(super) region_of: Box<[u8; CELLS]>,
}

impl GomokuFeatures {
    pub(super) fn new(game: &Gomoku, shape: &Shape) -> Result<GomokuFeatures, Error> {
        if shape.stages != 1 || !shape.patterns.is_empty() {
            return Err(Error::new("gomoku has 1 stage and no patterns"));
        }
        let mut features = GomokuFeatures {
            game: *game,
            terms: shape.chosen_terms(TERMS)?,
            region_of: Box::new([0; CELLS]),
        };
        let third = |place: u8| ((6 * usize::from(place) + 3) / (2 * game.size)) as u8;
        for point in game
            .points()
            .filter(|_| features.has_regions())
            .collect::<Vec<_>>()
        {
            features.region_of[cell_of(point)] = 3 * third(point.y) + third(point.x);
        }
        Ok(features)
    }

    pub(super) fn board(&self, position: &Position) -> Board {
        Board::new(&self.game, position, self.terms[1])
    }

    pub(super) fn has_regions(&self) -> bool {
        self.terms[3]
    }

    pub(super) fn has_white(&self) -> bool {
        self.terms[4]
    }

    /// Whether a row counts. Points far from all stones never do, so that weights suit every size of board.
    pub(super) fn uses(&self, row: usize) -> bool {
        match row % SIDE {
            _ if row >= THREATS => self.terms[2],
            code @ 0..CODES => self.terms[0] && code >= LONELY_CODES,
            _ => self.terms[1],
        }
    }

    /// The rows that count for a feature in this row, when `mover` is to move.
    pub(super) fn rows_for(&self, row: usize, mover: usize) -> impl Iterator<Item = usize> {
        (0..1 + usize::from(self.has_white()) * mover).map(move |copy| copy * ROWS + row)
    }
}

/// The row for which threats each side has at hand.
#[inline]
pub(super) fn threat_row(board: &Board) -> usize {
    let side = |color: usize| {
        let has = |one: u8, other: u8| {
            usize::from(board.count(color, one) | board.count(color, other) != 0)
        };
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
        ROWS * (1 + usize::from(self.has_white()))
    }

    fn stage(&self, _: usize) -> usize {
        0
    }

    fn extract(&self, positions: &[Position], out: &mut Extracted) {
        let mut regions = vec![Vec::new(); if self.has_regions() { REGIONS } else { 1 }];
        self.game
            .points()
            .map(cell_of)
            .for_each(|cell| regions[usize::from(self.region_of[cell])].push(cell));
        let mut counts = vec![0u16; ROWS];
        let mut rows = [0; CELLS];
        let mut features = Vec::new();
        out.clear(positions.len());
        for (index, position) in positions.iter().enumerate() {
            let board = self.board(position);
            features.clear();
            let mut add = |region: usize, row: usize, count: u16| {
                features.extend(
                    self.rows_for(row, board.mover)
                        .map(|row| (region as u8, row as u32, f32::from(count))),
                )
            };
            for (region, cells) in regions.iter().enumerate() {
                let mut found = 0;
                for codes in cells.iter().map(|&cell| board.cells[cell].codes) {
                    for side in 0..2 {
                        let code = usize::from(codes[board.mover ^ side]);
                        let is_near = code >= LONELY_CODES;
                        // Which codes are new cannot be predicted, so this has no branch.
                        rows[found] = side * SIDE + code;
                        found += usize::from(is_near & (counts[side * SIDE + code] == 0));
                        counts[side * SIDE + code] += u16::from(is_near);
                    }
                }
                let counted = rows[..found]
                    .iter()
                    .map(|&row| (row, std::mem::take(&mut counts[row])));
                counted
                    .filter(|pair| self.uses(pair.0))
                    .for_each(|(row, count)| add(region, row, count));
                if self.has_regions() {
                    add(region, REGION_ROW, 1);
                }
            }
            if self.uses(THREATS) {
                add(REGIONS, threat_row(&board), 1);
            }
            out.set_in_regions(index, &features);
        }
    }

    fn describe(&self, row: usize) -> String {
        const AT_HAND: [&str; 6] = [
            "three",
            "three and more",
            "four",
            "fork",
            "open four",
            "five",
        ];
        if row >= ROWS {
            return format!("white: {}", self.describe(row - ROWS).replace(':', ","));
        }
        if row == REGION_ROW && self.has_regions() {
            return "regions".to_string();
        }
        if let Some(bits) = row.checked_sub(THREATS) {
            let side = |first: usize| {
                let names: Vec<_> = (0..6)
                    .filter(|bit| (bits >> (first + bit)) & 1 == 1)
                    .map(|bit| AT_HAND[bit])
                    .collect();
                if names.is_empty() {
                    "nothing".to_string()
                } else {
                    names.join(", ")
                }
            };
            return format!("threats: mover can make {}; opponent {}", side(0), side(6));
        }
        let lines = codes().nth(row % CODES).unwrap_or_default();
        let names: Vec<&str> = lines
            .iter()
            .rev()
            .map(|&line| LINE_SHAPES[line].1)
            .collect();
        let kind = TERMS[row % SIDE / CODES];
        let side = if row < SIDE { "mover" } else { "opponent" };
        format!(
            "{}'s {} with {} at best: {}",
            side,
            kind,
            names[0],
            names.join(", ")
        )
    }

    fn move_rows(&self) -> usize {
        MOVE_ROWS
    }

    fn choices(&self, position: &Position) -> Vec<(Point, [u32; 3])> {
        let board = self.board(position);
        let mut choices = Vec::new();
        if self.game.result(position).is_none() {
            board.each_choice(|cell| {
                choices.push((
                    point_of(cell),
                    board
                        .move_rows(cell)
                        .map(|row| (board.first_move_row() + row) as u32),
                ))
            });
        }
        choices
    }
}
