//! A board from a position's stones. The trainer does this for every sample in every epoch.

use super::{
    Bits, Board, CELLS, Cell, STRIDE, TURN_KEY, WALL, halves, joined, lines_of, shapes_at,
};
use crate::games::gomoku::position::MAX_SIZE;
use crate::games::gomoku::shapes::{CODES, Shapes, reach};
use crate::games::gomoku::{Gomoku, Position, Rule};
use crate::{Game, vectorised};
use std::sync::OnceLock;

/// For each cell and direction, an entry of [`Shapes::lines`]. A diagonal is followed across the board's whole width,
/// and the second half takes its cells above and below the board.
type LineShapes = [[u8; 4]; 2 * CELLS];

/// The start of the board's first row, with the wall before it.
const FIRST: usize = WALL * STRIDE;

/// An empty board. Most lines of a position have no stone, and so keep its shapes.
struct Blank {
    lines: [[u64; 2 * STRIDE]; 4],
    shapes: LineShapes,
    /// As [`Board::content`] gives them.
    contents: [u8; CELLS],
}

impl Blank {
    fn of(game: &Gomoku) -> &'static Blank {
        static BLANKS: [[OnceLock<Box<Blank>>; MAX_SIZE + 1]; 3] =
            [const { [const { OnceLock::new() }; MAX_SIZE + 1] }; 3];
        BLANKS[game.rule as usize][game.size].get_or_init(|| Box::new(Blank::new(game)))
    }

    fn new(game: &Gomoku) -> Blank {
        let mut blank = Blank {
            lines: [[!0; 2 * STRIDE]; 4],
            shapes: [[0; 4]; 2 * CELLS],
            contents: [3; CELLS],
        };
        let cells = || game.points().map(super::cell_of);
        for cell in cells() {
            blank.contents[cell] = 0;
            for (lines, (line, place)) in blank.lines.iter_mut().zip(lines_of(cell)) {
                lines[line] ^= 3 << (2 * place);
            }
        }
        let table = &Shapes::of(game.rule).lines;
        let reach = reach(game.rule);
        for cell in cells() {
            for (direction, &(line, place)) in lines_of(cell).iter().enumerate() {
                let window = blank.lines[direction][line] >> (2 * (place - reach));
                blank.shapes[cell][direction] = shapes_at(table, window, reach);
            }
        }
        blank
    }
}

/// The cell at the first place of a line that the board may have, and the step to the next. Both wrap around.
#[inline(always)]
fn course(direction: usize, line: usize) -> (usize, usize) {
    let in_row = |y: usize| y * STRIDE + WALL;
    match direction {
        0 => (in_row(line), 1),
        1 => (WALL * STRIDE + line, STRIDE),
        2 => (in_row(2 * STRIDE + WALL + STRIDE - 1 - line), STRIDE + 1),
        _ => (in_row(2 * STRIDE + line - WALL), 2 * CELLS + 1 - STRIDE),
    }
}

/// From a byte for each direction to Black's four shapes in the lower half, and White's in the upper.
#[inline(always)]
fn by_color(shapes: [u8; 4]) -> u32 {
    let swap = |word: u32, mask: u32, distance: u32| {
        let differing = (word ^ (word >> distance)) & mask;
        word ^ differing ^ (differing << distance)
    };
    swap(swap(u32::from_le_bytes(shapes), 0x00f0_00f0, 4), 0xff00, 8)
}

impl Board {
    pub(in crate::games::gomoku) fn new(
        game: &Gomoku,
        position: &Position,
        follows_stones: bool,
    ) -> Board {
        let blank = Blank::of(game);
        let mut board = Board {
            shapes: Shapes::of(game.rule),
            size: game.size,
            max_stones: game.max_ply(),
            is_renju: game.rule == Rule::Renju,
            reach: reach(game.rule),
            follows_stones,
            lines: blank.lines,
            cells: Box::new([Cell::default(); CELLS]),
            threats: [[0; CELLS]; 2],
            counts: [0; 2],
            crowding: [[0; CELLS]; 2],
            taken: [0; STRIDE],
            stones: position.stones.into(),
            mover: position.to_move as usize,
            hash: TURN_KEY * (((position.stones & 1) ^ position.to_move as u16) as u64),
            changes: Vec::new(),
            changed: 0,
            undos: Vec::new(),
        };
        vectorised(
            #[inline(always)]
            || board.set_up(blank, position),
        );
        board
    }

    #[inline(always)]
    fn set_up(&mut self, blank: &Blank, position: &Position) {
        // For each direction, a bit for each line that has a stone.
        let mut occupied = [0u64; 4];
        let mut contents = blank.contents;
        for y in 0..self.size {
            let both = u64::from(position.rows[0][y]) | (u64::from(position.rows[1][y]) << STRIDE);
            for bit in Bits(both) {
                let cell = (WALL + y) * STRIDE + WALL + bit % STRIDE;
                self.toggle(bit / STRIDE, cell, u64::wrapping_add);
                contents[cell % CELLS] = 1 + (bit / STRIDE) as u8;
                for (occupied, (line, _)) in occupied.iter_mut().zip(lines_of(cell)) {
                    *occupied |= 1 << line;
                }
            }
        }
        let mut shapes = blank.shapes;
        if self.reach == 4 {
            self.shape_lines::<4>(occupied, &mut shapes);
        } else {
            self.shape_lines::<5>(occupied, &mut shapes);
        }
        self.shape_points(&mut shapes, &contents);
        self.count_threats();
    }

    #[inline(always)]
    fn shape_lines<const REACH: usize>(&self, occupied: [u64; 4], shapes: &mut LineShapes) {
        let table = &self.shapes.lines[..1 << (4 * REACH)];
        for (direction, &occupied) in occupied.iter().enumerate() {
            for line in Bits(occupied) {
                let (mut cell, step) = course(direction, line);
                let mut window = self.lines[direction][line] >> (2 * (WALL - REACH));
                // The same length for every line keeps the loop predictable.
                for _ in 0..self.size {
                    shapes[cell % (2 * CELLS)][direction] = shapes_at(table, window, REACH);
                    window >>= 2;
                    cell += step;
                }
            }
        }
    }

    /// Gives every point its codes and threats. The look-ups are a pass of their own, and the others run on through
    /// the walls, so that those are plain loops for a vector unit.
    #[inline(always)]
    fn shape_points(&mut self, shapes: &mut LineShapes, contents: &[u8; CELLS]) {
        let size = self.size.min(MAX_SIZE);
        let length = size.next_multiple_of(4) * STRIDE;
        // The line shapes stay in the first half, and their entries of `Shapes::points` take the second.
        let (lines, points) = shapes.split_at_mut(CELLS);
        let lines = &mut lines[FIRST..][..length];
        let points = &mut points[FIRST..][..length];
        for shapes in lines.iter_mut() {
            *shapes = by_color(*shapes).to_le_bytes();
        }
        let [of_black, of_white] = self.shapes.points;
        for first in (WALL..size * STRIDE).step_by(STRIDE) {
            for (both, lines) in points[first..][..size].iter_mut().zip(&lines[first..]) {
                let [black, white] = halves(u32::from_le_bytes(*lines));
                let black = of_black[usize::from(black)];
                let white = of_white[usize::from(white)];
                *both = joined([black, white]).to_le_bytes();
            }
        }
        let [black_threats, white_threats] = &mut self.threats;
        read_points(
            self.follows_stones,
            &contents[FIRST..][..length],
            lines,
            points,
            &mut self.cells[FIRST..][..length],
            &mut black_threats[FIRST..][..length],
            &mut white_threats[FIRST..][..length],
        );
    }

    #[inline(always)]
    fn count_threats(&mut self) {
        for (counts, threats) in self.counts.iter_mut().zip(&self.threats) {
            let mut by_threat = [0u8; 8];
            for &own in &threats[FIRST..FIRST + MAX_SIZE * STRIDE] {
                for (index, count) in by_threat.iter_mut().enumerate() {
                    *count = count.wrapping_add(u8::from(own == 1 + index as u8));
                }
            }
            *counts = u64::from_le_bytes(by_threat);
        }
    }
}

/// Fills in cells and threats, from each cell's content, line shapes and entries of `Shapes::points`.
#[inline(always)]
fn read_points(
    follows_stones: bool,
    contents: &[u8],
    lines: &[[u8; 4]],
    points: &[[u8; 4]],
    cells: &mut [Cell],
    black_threats: &mut [u8],
    white_threats: &mut [u8],
) {
    let all_if = |holds: bool| u32::from(holds).wrapping_neg();
    let followed = all_if(follows_stones);
    for (place, &content) in contents.iter().enumerate() {
        let empty = all_if(content == 0);
        let black = all_if(content == 1) & followed;
        let white = all_if(content == 2) & followed;
        let stone = (black & 0xffff) | (white << 16);
        let points = u32::from_le_bytes(points[place]);
        let codes = points & 0x0fff_0fff & (empty | stone);
        cells[place] = Cell {
            lines: halves(u32::from_le_bytes(lines[place]) & (empty | black | white)),
            codes: halves(codes + (stone & joined([CODES as u16; 2]))),
        };
        black_threats[place] = ((points & empty) >> 12) as u8 & 15;
        white_threats[place] = ((points & empty) >> 28) as u8;
    }
}
