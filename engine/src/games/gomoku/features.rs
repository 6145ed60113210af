//! A position's rows. The trainer and the search both get them from the same `Board`.

use super::board::{Board, CELLS, cell_of, point_of};
use super::choices::MOVE_ROWS;
use super::lines::{self, LINE_ROWS, Lines, SLOTS};
use super::point_rows::PointRoom;
use super::position::MAX_SIZE;
use super::shapes::{CODES, LINE_SHAPES, LONELY_CODES, codes, threat};
use super::{Gomoku, Point, Position, Rule};
use crate::{Error, Extracted, Features, Game, Lessons, Shape, vectorised};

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

const TERMS: [&str; 6] = ["points", "stones", "threats", "regions", "white", "lines"];

/// Gomoku's line shapes and threats, for one [`Shape`].
pub struct GomokuFeatures {
    pub(super) game: Gomoku,
    /// Whether the shape has each of `TERMS`.
    terms: [bool; TERMS.len()],
    pub(super) region_of: Box<[u8; CELLS]>,
    /// The cells of each of the 3 by 3 parts, or of the whole board.
    pub(super) regions: Vec<Vec<u16>>,
    /// With the term `lines`, for each side to move: their numbers, and the rows of each slot.
    pub(super) lines: Vec<Lines>,
    pub(super) rows_by_slot: Vec<Vec<[u32; 2]>>,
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
            regions: Vec::new(),
            lines: Vec::new(),
            rows_by_slot: Vec::new(),
        };
        if features.has_lines() && features.has_regions() {
            return Err(Error::new(
                "the term lines makes each point a region, so leave out the term regions",
            ));
        }
        for view in 0..2 * usize::from(features.has_lines()) {
            let lines = Lines::new(game.rule, view);
            let rows = (0..SLOTS).map(|slot| features.find_rows(&lines, view, slot));
            features.rows_by_slot.push(rows.collect());
            features.lines.push(lines);
        }
        let third = |place: u8| ((6 * usize::from(place) + 3) / (2 * game.size)) as u8;
        let has_regions = features.has_regions() || features.has_lines();
        features.regions = vec![Vec::new(); if has_regions { REGIONS } else { 1 }];
        for point in game.points() {
            let cell = cell_of(point);
            if has_regions {
                features.region_of[cell] = 3 * third(point.y) + third(point.x);
            }
            features.regions[usize::from(features.region_of[cell])].push(cell as u16);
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

    pub(super) fn has_lines(&self) -> bool {
        self.terms[5]
    }

    /// Whether a position with the colours swapped may have other rows.
    pub(super) fn sides_differ(&self) -> bool {
        self.has_white() || self.game.rule == Rule::Renju
    }

    /// The rows of the term `lines` follow all others.
    pub(super) fn first_line_row(&self) -> usize {
        ROWS * (1 + usize::from(self.has_white()))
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

    /// Adds the runs of position number `index` without the term `lines`.
    fn list(&self, board: &Board, index: usize, counter: &mut RowCounter, out: &mut Lessons) {
        let least_code = if self.terms[0] { LONELY_CODES } else { CODES };
        let has_copies = self.has_white() && board.mover == 1;
        let add = |out: &mut Lessons, row: usize, count: u16| {
            let rows = self.rows_for(row, board.mover);
            out.features
                .extend(rows.map(|row| (row as u32, f32::from(count))));
        };
        for (region, cells) in self.regions.iter().enumerate() {
            let counted = counter.count(board, cells, least_code);
            if has_copies {
                counted.for_each(|(row, count)| add(out, row, count));
            } else {
                out.features
                    .extend(counted.map(|(row, count)| (row as u32, f32::from(count))));
            }
            if self.has_regions() {
                add(out, REGION_ROW, 1);
            }
            out.end_run(index, region);
        }
        if self.uses(THREATS) {
            add(out, threat_row(board), 1);
            out.end_run(index, REGIONS);
        }
    }
}

/// Room for the rows of both sides' codes that needs no range check.
const CODE_ROWS: usize = THREATS.next_power_of_two();
/// The same for a row of each side on each point.
const MOST_FOUND: usize = (2 * MAX_SIZE * MAX_SIZE).next_power_of_two();

/// Counts the rows of some cells. Which codes count and which are new cannot be predicted, so it has no branch on those.
struct RowCounter {
    /// All are 0 between uses.
    counts: [u16; CODE_ROWS],
    rows: [u16; MOST_FOUND],
}

impl RowCounter {
    /// The rows of the codes from `least_code` on, each with how often it occurs. All must be taken.
    #[inline]
    fn count<'a>(
        &'a mut self,
        board: &Board,
        cells: &[u16],
        least_code: usize,
    ) -> impl Iterator<Item = (usize, u16)> + 'a {
        let RowCounter { counts, rows } = self;
        let mut found = 0;
        for &cell in cells {
            let codes = &board.cells[usize::from(cell) % CELLS].codes;
            for side in 0..2 {
                let code = usize::from(codes[(board.mover ^ side) & 1]);
                rows[found % MOST_FOUND] = (side * SIDE + code) as u16;
                found += usize::from(code >= least_code);
            }
        }
        let mut distinct = 0;
        for place in 0..found.min(MOST_FOUND) {
            let row = rows[place];
            let count = &mut counts[usize::from(row) % CODE_ROWS];
            rows[distinct % MOST_FOUND] = row;
            distinct += usize::from(*count == 0);
            *count += 1;
        }
        rows[..distinct].iter().map(move |&row| {
            let row = usize::from(row) % CODE_ROWS;
            (row, std::mem::take(&mut counts[row]))
        })
    }
}

/// Calls `visit` with the cell and the rows of each choice.
#[inline(always)]
fn each_choice<F: FnMut(usize, [u32; 3])>(board: &Board, mut visit: F) {
    let first = board.first_move_row();
    board.each_choice(
        #[inline(always)]
        |cell| {
            let [own, other, crowds] = board.move_rows(cell);
            let row = |row: usize| (first + row) as u32;
            visit(cell, [row(own), row(other), row(crowds)]);
        },
    );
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
        self.first_line_row() + LINE_ROWS * usize::from(self.has_lines())
    }

    fn has_places(&self) -> bool {
        self.has_lines()
    }

    fn stage(&self, _: usize) -> usize {
        0
    }

    fn extract(&self, positions: &[Position], out: &mut Extracted) {
        let mut lessons = Lessons::default();
        self.lessons(positions, &[], &mut lessons);
        let mut features = Vec::new();
        out.clear(positions.len());
        for runs in lessons
            .runs
            .chunk_by(|one, next| one.position == next.position)
        {
            features.clear();
            for run in runs {
                let own = lessons.features[run.features.clone()].iter();
                features.extend(own.map(|&(row, value)| (run.region as u16, row, value)));
            }
            out.set_in_regions(runs[0].position, &features);
        }
    }

    fn lessons(&self, positions: &[Position], played: &[Option<Point>], out: &mut Lessons) {
        let mut counter = RowCounter {
            counts: [0; CODE_ROWS],
            rows: [0; MOST_FOUND],
        };
        let mut room = self.has_lines().then(PointRoom::new);
        out.clear(positions.len());
        for (index, position) in positions.iter().enumerate() {
            let board = self.board(position);
            if let Some(room) = room.as_mut() {
                vectorised(
                    #[inline(always)]
                    || self.list_points(&board, index, room, out),
                );
            } else {
                self.list(&board, index, &mut counter, out);
            }
            let played = played.get(index).copied().flatten();
            let Some(played) = played.filter(|_| self.game.result(position).is_none()) else {
                continue;
            };
            let played = cell_of(played);
            let first = out.alternatives.len();
            let mut chosen = None;
            each_choice(
                &board,
                #[inline(always)]
                |cell, rows| {
                    if cell == played {
                        chosen = Some(out.alternatives.len() - first);
                    }
                    out.alternatives.push(rows);
                    out.points
                        .extend(room.as_ref().map(|room| room.run_of[cell % CELLS]));
                },
            );
            out.end_decision(index, chosen);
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
        if let Some(row) = row.checked_sub(self.first_line_row()) {
            return lines::describe(row);
        }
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
            choices.reserve(self.game.size * self.game.size);
            each_choice(&board, |cell, rows| choices.push((point_of(cell), rows)));
        }
        choices
    }
}
