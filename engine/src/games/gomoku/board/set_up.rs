//! A board from a position's stones. The trainer does this for every sample in every epoch.

use super::{Bits, Board, CELLS, COUNTED, Cell, STRIDE, TURN_KEY, WALL, lines_of, shapes_at};
use crate::games::gomoku::position::MAX_SIZE;
use crate::games::gomoku::shapes::{Shapes, reach};
use crate::games::gomoku::{Gomoku, Position, Rule};
use crate::{Game, vectorised};
use std::sync::OnceLock;

/// For each cell and direction, an entry of [`Shapes::lines`]. A diagonal is followed across the board's whole width,
/// and the second half takes its cells above and below the board.
type LineShapes = [[u8; 4]; 2 * CELLS];

/// An empty board. Most lines of a position have no stone, and so keep its shapes.
struct Blank {
    lines: [[u64; 2 * STRIDE]; 4],
    shapes: LineShapes,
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
        };
        let cells = || game.points().map(super::cell_of);
        for cell in cells() {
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
        let mut stones = [0u16; MAX_SIZE * MAX_SIZE];
        let mut count = 0;
        // For each direction, a bit for each line that has a stone.
        let mut occupied = [0u64; 4];
        for y in 0..self.size {
            let both = u64::from(position.rows[0][y]) | (u64::from(position.rows[1][y]) << STRIDE);
            for bit in Bits(both) {
                let cell = (WALL + y) * STRIDE + WALL + bit % STRIDE;
                self.toggle(bit / STRIDE, cell, u64::wrapping_add);
                for (occupied, (line, _)) in occupied.iter_mut().zip(lines_of(cell)) {
                    *occupied |= 1 << line;
                }
                stones[count] = cell as u16;
                count += 1;
            }
        }
        let mut shapes = blank.shapes;
        if self.reach == 4 {
            self.shape_lines::<4>(occupied, &mut shapes);
        } else {
            self.shape_lines::<5>(occupied, &mut shapes);
        }
        self.shape_points(&shapes);
        for &cell in &stones[..count] {
            let cell = usize::from(cell) % CELLS;
            self.cover(cell, self.content(cell) >> 1);
        }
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

    /// Gives every point its codes and threats, as if it were empty.
    #[inline(always)]
    fn shape_points(&mut self, shapes: &LineShapes) {
        let size = self.size.min(MAX_SIZE);
        let [of_black, of_white] = self.shapes.points;
        let mut counts = [0u64; 2];
        for y in WALL..WALL + size {
            let first = y * STRIDE + WALL;
            let mut row = [0; MAX_SIZE];
            for (both, &shapes) in row.iter_mut().zip(&shapes[first..first + MAX_SIZE]) {
                *both = by_color(shapes);
            }
            for (x, &both) in row[..size].iter().enumerate() {
                let cell = (first + x) % CELLS;
                let lines = [both as u16, (both >> 16) as u16];
                let points = [
                    of_black[usize::from(lines[0])],
                    of_white[usize::from(lines[1])],
                ];
                self.cells[cell] = Cell {
                    lines,
                    codes: [points[0] & 4095, points[1] & 4095],
                };
                for color in 0..2 {
                    let threat = points[color] >> 12;
                    self.threats[color][cell] = threat as u8;
                    counts[color] = counts[color].wrapping_add(COUNTED[usize::from(threat)]);
                }
            }
        }
        self.counts = counts;
    }
}
