//! The search's board: what a stone on each point would make for each colour, kept up move by move.

mod reshape;
mod set_up;

use super::Point;
use super::fouls::is_foul;
use super::position::Rows;
use super::shapes::{Shapes, may_be_foul, threat};
use crate::{mix, vectorised};

/// Rows are this far apart, with walls around the board, so that no line needs a range check.
pub(super) const STRIDE: usize = 32;
pub(super) const WALL: usize = 5;
pub(super) const CELLS: usize = STRIDE * STRIDE;
/// The lower of each cell's two bits in a line.
const LOW_BITS: u64 = 0x5555_5555_5555_5555;
/// What a stone adds to the crowding of five rows, a byte a cell: 2 beside it, and 1 further out.
const CROWDING: [u64; 5] = [
    0x01_0101_0101,
    0x01_0202_0201,
    0x01_0200_0201,
    0x01_0202_0201,
    0x01_0101_0101,
];

#[inline]
pub(super) fn cell_of(point: Point) -> usize {
    (usize::from(point.y) + WALL) * STRIDE + usize::from(point.x) + WALL
}

#[inline]
pub(super) fn point_of(cell: usize) -> Point {
    Point {
        x: (cell % STRIDE - WALL) as u8,
        y: (cell / STRIDE - WALL) as u8,
    }
}

/// Whether two cells can be in one five.
#[inline]
pub(super) fn in_line(one: usize, other: usize) -> bool {
    let dx = (one % STRIDE).abs_diff(other % STRIDE);
    let dy = (one / STRIDE).abs_diff(other / STRIDE);
    dx.max(dy) <= 4 && (dx == 0 || dy == 0 || dx == dy)
}

/// The line through a cell in each direction, and the cell's place on it.
#[inline(always)]
fn lines_of(cell: usize) -> [(usize, usize); 4] {
    let x = cell % STRIDE;
    let y = cell / STRIDE % STRIDE;
    [(y, x), (x, y), (x + STRIDE - 1 - y, x), (x + y, x)]
}

/// The entry of [`Shapes::lines`] for the cell that is `reach` cells from the start of `window`.
#[inline(always)]
fn shapes_at(table: &[u8], window: u64, reach: usize) -> u8 {
    let half = (1 << (2 * reach)) - 1;
    table[((window & half) | ((window >> 2) & (half << (2 * reach)))) as usize]
}

/// Black's number and White's in one word.
#[inline(always)]
fn joined(halves: [u16; 2]) -> u32 {
    u32::from(halves[0]) | (u32::from(halves[1]) << 16)
}

#[inline(always)]
fn halves(word: u32) -> [u16; 2] {
    [word as u16, (word >> 16) as u16]
}

/// A cell's shapes for Black and for White.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Cell {
    lines: [u16; 2],
    /// An empty point's code. Where stones are followed, a stone's is `CODES` higher; otherwise it is 0.
    pub(super) codes: [u16; 2],
}

/// A cell as it was before a move, and its codes after it.
#[derive(Clone, Copy, Default)]
pub(super) struct Change {
    pub(super) cell: u16,
    threats: [u8; 2],
    pub(super) was: Cell,
    pub(super) codes: [u16; 2],
}

impl Change {
    /// What leads to these codes from none.
    #[inline]
    pub(super) fn from_nothing(cell: usize, codes: [u16; 2]) -> Change {
        Change {
            cell: cell as u16,
            codes,
            ..Change::default()
        }
    }
}

/// More cells than one move changes.
const MOST_CHANGES: usize = 64;

/// What a point with each threat adds to the counts.
const COUNTED: [u64; 16] = [
    0,
    1,
    1 << 8,
    1 << 16,
    1 << 24,
    1 << 32,
    1 << 40,
    1 << 48,
    1 << 56,
    0,
    0,
    0,
    0,
    0,
    0,
    0,
];

#[derive(Clone, Copy)]
struct Undo {
    cell: usize,
    changes: usize,
    counts: [u64; 2],
}

pub(super) struct Board {
    shapes: &'static Shapes,
    pub(super) size: usize,
    max_stones: usize,
    pub(super) is_renju: bool,
    reach: usize,
    follows_stones: bool,
    /// Two bits a cell: Black's and White's. The wall has both.
    lines: [[u64; 2 * STRIDE]; 4],
    pub(super) cells: Box<[Cell; CELLS]>,
    /// For each colour, the threat of a stone on each empty point.
    pub(super) threats: [[u8; CELLS]; 2],
    /// For each colour, how many points have each threat, a byte a threat.
    counts: [u64; 2],
    /// For each colour, how many of its stones are near each cell.
    pub(super) crowding: [[u8; CELLS]; 2],
    /// A bit for each stone, by row.
    pub(super) taken: [u32; STRIDE],
    pub(super) stones: usize,
    /// 0 for Black.
    pub(super) mover: usize,
    pub(super) hash: u64,
    changes: Vec<Change>,
    changed: usize,
    undos: Vec<Undo>,
}

/// The Zobrist key of a stone, with the change of turn.
#[inline]
pub(super) fn stone_key(color: usize, cell: usize) -> u64 {
    mix(1, (color * CELLS + cell) as u64) ^ TURN_KEY
}

const TURN_KEY: u64 = 0x9e37_79b9_7f4a_7c15;

impl Board {
    /// Adds or removes a stone in all but the shapes.
    #[inline(always)]
    fn toggle(&mut self, color: usize, cell: usize, add: fn(u64, u64) -> u64) {
        for (lines, (line, place)) in self.lines.iter_mut().zip(lines_of(cell)) {
            lines[line % (2 * STRIDE)] ^= 1 << (2 * place + color);
        }
        self.taken[cell / STRIDE % STRIDE] ^= 1 << (cell % STRIDE);
        self.hash ^= stone_key(color, cell);
        let rows = &mut self.crowding[color][cell - 2 * STRIDE - 2..][..4 * STRIDE + 8];
        for (row, &change) in rows.chunks_mut(STRIDE).zip(&CROWDING) {
            if let Some(bytes) = row.first_chunk_mut() {
                *bytes = add(u64::from_le_bytes(*bytes), change).to_le_bytes();
            }
        }
    }

    /// Puts the mover's stone on an empty point.
    pub(super) fn play(&mut self, cell: usize) {
        vectorised(
            #[inline(always)]
            || self.play_inline(cell),
        );
    }

    #[inline(always)]
    fn play_inline(&mut self, cell: usize) {
        let cell = cell % CELLS;
        let color = self.mover & 1;
        self.undos.push(Undo {
            cell,
            changes: self.changed,
            counts: self.counts,
        });
        let mut changes = std::mem::take(&mut self.changes);
        if changes.len() < self.changed + MOST_CHANGES {
            changes.resize(self.changed + 8 * MOST_CHANGES, Change::default());
        }
        self.toggle(color, cell, u64::wrapping_add);
        let log = changes[self.changed..]
            .first_chunk_mut()
            .expect("there is room for a move's changes");
        self.changed += if self.reach == 4 {
            self.reshape::<4>(cell, log)
        } else {
            self.reshape::<5>(cell, log)
        };
        self.changes = changes;
        self.mover = 1 - color;
        self.stones += 1;
    }

    /// The cells that the last move changed.
    #[inline]
    pub(super) fn last_changes(&self) -> &[Change] {
        &self.changes[self.undos.last().map_or(0, |undo| undo.changes)..self.changed]
    }

    /// The moves that have been played and not taken back.
    #[inline]
    pub(super) fn moves(&self) -> usize {
        self.undos.len()
    }

    /// The cells that one of those moves changed.
    #[inline]
    pub(super) fn changes_of(&self, index: usize) -> &[Change] {
        &self.changes[self.undos[index].changes
            ..self
                .undos
                .get(index + 1)
                .map_or(self.changed, |next| next.changes)]
    }

    pub(super) fn take_back(&mut self) {
        let Some(undo) = self.undos.pop() else { return };
        for change in &self.changes[undo.changes..self.changed] {
            let cell = usize::from(change.cell) % CELLS;
            self.cells[cell] = change.was;
            [self.threats[0][cell], self.threats[1][cell]] = change.threats;
        }
        self.changed = undo.changes;
        self.counts = undo.counts;
        self.mover = 1 - self.mover;
        self.stones -= 1;
        self.toggle(self.mover & 1, undo.cell, u64::wrapping_sub);
    }

    /// Hands the turn to the other side, or back again.
    pub(super) fn change_sides(&mut self) {
        self.mover = 1 - self.mover;
        self.hash ^= TURN_KEY;
    }

    /// A cell's two bits in `lines`.
    #[inline(always)]
    fn content(&self, cell: usize) -> usize {
        (self.lines[0][cell / STRIDE % STRIDE] >> (2 * (cell % STRIDE))) as usize & 3
    }

    /// The stones of a row of the board, from its first point on, with two bits a point.
    #[inline(always)]
    pub(super) fn row(&self, y: usize) -> u64 {
        let cells = self.lines[0][(WALL + y) % STRIDE] >> (2 * WALL);
        let walls = cells & (cells >> 1) & LOW_BITS;
        cells ^ (walls | (walls << 1))
    }

    /// The four lines through a cell, each from so many cells before it on, with two bits a cell.
    #[inline(always)]
    pub(super) fn windows(&self, cell: usize, before: usize) -> [u64; 4] {
        let places = lines_of(cell);
        let window = |direction: usize| {
            let (line, place) = places[direction];
            self.lines[direction][line % (2 * STRIDE)]
                .wrapping_shr(2 * place.wrapping_sub(before) as u32)
        };
        [window(0), window(1), window(2), window(3)]
    }

    /// Whether a cell is on the board and has no stone.
    #[inline]
    pub(super) fn is_empty(&self, cell: usize) -> bool {
        self.content(cell) == 0
    }

    pub(super) fn is_full(&self) -> bool {
        self.stones >= self.max_stones
    }

    /// The stones that can still be played before the game is a draw.
    #[inline]
    pub(super) fn room(&self) -> usize {
        self.max_stones.saturating_sub(self.stones)
    }

    /// Whether the mover may not play some points.
    #[inline]
    pub(super) fn has_fouls(&self) -> bool {
        self.is_renju && self.mover == 0
    }

    /// Whether the mover would lose by a stone on this empty point.
    #[inline]
    pub(super) fn is_foul(&self, cell: usize) -> bool {
        self.has_fouls()
            && may_be_foul(self.cells[cell % CELLS].lines[0])
            && self.proves_foul(point_of(cell))
    }

    #[inline(never)]
    fn proves_foul(&self, point: Point) -> bool {
        let mut rows = [Rows::default(); 2];
        for y in 0..self.size {
            for x in Bits(self.taken[WALL + y].into()) {
                rows[(self.lines[0][WALL + y] >> (2 * x + 1)) as usize & 1][y] |= 1 << (x - WALL);
            }
        }
        is_foul(&rows, self.size, point.x.into(), point.y.into())
    }

    /// The number of points on which `color` makes just this threat.
    #[inline]
    pub(super) fn count(&self, color: usize, threat: u8) -> u8 {
        (self.counts[color & 1] >> (8 * (threat - 1))) as u8
    }

    #[inline]
    pub(super) fn can_make_four(&self, color: usize) -> bool {
        self.counts[color & 1] >> (8 * (threat::FOUR - 1)) != 0
    }

    /// Calls `visit` with each point on which `color` makes this threat or a stronger one.
    #[inline]
    pub(super) fn each_threat<F: FnMut(usize)>(&self, color: usize, least: u8, mut visit: F) {
        const BYTES: u64 = 0x0101_0101_0101_0101;
        let mut left = (self.counts[color & 1] >> (8 * (least - 1)))
            .to_le_bytes()
            .iter()
            .map(|&count| u32::from(count))
            .sum::<u32>();
        for row in WALL..WALL + self.size {
            if left == 0 {
                return;
            }
            let first = row * STRIDE + WALL;
            let words = self.threats[color & 1][first..first + 24]
                .as_chunks()
                .0
                .iter()
                .take(self.size.div_ceil(8));
            for (start, &bytes) in (first..).step_by(8).zip(words) {
                // Eight cells at once: a byte's top bit is set if it is at least `least`.
                for bit in Bits(
                    (u64::from_le_bytes(bytes) + BYTES * u64::from(128 - least)) & (BYTES << 7),
                ) {
                    visit(start + bit / 8);
                    left -= 1;
                }
            }
        }
    }

    /// One of the points of `each_threat`, of which there must be some.
    #[inline]
    pub(super) fn find_threat(&self, color: usize, least: u8) -> usize {
        // A threat is usually new, and so among the last changes.
        let mut changed = self
            .last_changes()
            .iter()
            .map(|change| usize::from(change.cell));
        changed
            .find(|&cell| self.threats[color & 1][cell % CELLS] >= least)
            .unwrap_or_else(|| {
                let mut found = 0;
                self.each_threat(color, least, |cell| found = cell);
                found
            })
    }
}

/// The numbers of a word's set bits.
pub(super) struct Bits(pub(super) u64);

impl Iterator for Bits {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let bit = (self.0 != 0).then(|| self.0.trailing_zeros() as usize)?;
        self.0 &= self.0 - 1;
        Some(bit)
    }
}
