//! The shapes around a new stone. Where stones lie and which shapes change cannot be predicted, so neither is branched on.

use super::{
    Board, CELLS, COUNTED, Cell, Change, LOW_BITS, MOST_CHANGES, STRIDE, halves, joined, lines_of,
    shapes_at,
};
use crate::games::gomoku::shapes::CODES;

/// From one cell to the next, in each direction.
const STEPS: [usize; 4] = [1, STRIDE, STRIDE + 1, CELLS + 1 - STRIDE];

/// How a cell's entries of `Shapes::points`, Black's in the lower half, become its codes and threats.
struct Reading {
    code_mask: u32,
    first_code: u32,
    threat_mask: u32,
}

/// By the cell's content: nothing, a black stone, a white stone, or the wall.
const READINGS: [Reading; 4] = [
    Reading {
        code_mask: 0x0fff_0fff,
        first_code: 0,
        threat_mask: 0x000f_000f,
    },
    Reading {
        code_mask: 0x0fff,
        first_code: CODES as u32,
        threat_mask: 0,
    },
    Reading {
        code_mask: 0x0fff << 16,
        first_code: (CODES as u32) << 16,
        threat_mask: 0,
    },
    Reading {
        code_mask: 0,
        first_code: 0,
        threat_mask: 0,
    },
];

/// The cells whose line shapes a move changes, with their new ones.
struct Reshaped {
    cells: [u16; MOST_CHANGES],
    lines: [u32; MOST_CHANGES],
    count: usize,
}

impl Board {
    /// Brings the shapes up to date around the mover's new stone, and returns the number of changes in `log`.
    #[inline(always)]
    pub(super) fn reshape<const REACH: usize>(
        &mut self,
        cell: usize,
        log: &mut [Change; MOST_CHANGES],
    ) -> usize {
        let mut reshaped = Reshaped {
            cells: [0; MOST_CHANGES],
            lines: [0; MOST_CHANGES],
            count: 0,
        };
        self.follow_line::<REACH, 0>(cell, &mut reshaped);
        self.follow_line::<REACH, 1>(cell, &mut reshaped);
        self.follow_line::<REACH, 2>(cell, &mut reshaped);
        self.follow_line::<REACH, 3>(cell, &mut reshaped);

        log[0] = self.change(cell);
        self.cover(cell, self.mover & 1);
        log[0].codes = self.cells[cell].codes;

        let [of_black, of_white] = self.shapes.points;
        let mut counts = self.counts;
        let listed = reshaped.cells.iter().zip(&reshaped.lines);
        for (change, (&cell, &lines)) in log[1..=reshaped.count].iter_mut().zip(listed) {
            let cell = usize::from(cell) % CELLS;
            let reading = &READINGS[self.content(cell)];
            let lines = halves(lines);
            let points = joined([
                of_black[usize::from(lines[0])],
                of_white[usize::from(lines[1])],
            ]);
            let codes = halves((points & reading.code_mask) + reading.first_code);
            let threats = halves((points >> 12) & reading.threat_mask);
            let before = self.change(cell);
            *change = Change { codes, ..before };
            self.cells[cell] = Cell { lines, codes };
            for color in 0..2 {
                self.threats[color][cell] = threats[color] as u8;
                counts[color] = counts[color]
                    .wrapping_add(COUNTED[usize::from(threats[color] & 15)])
                    .wrapping_sub(COUNTED[usize::from(before.threats[color] & 15)]);
            }
        }
        self.counts = counts;
        1 + reshaped.count
    }

    #[inline(always)]
    fn follow_line<const REACH: usize, const DIRECTION: usize>(
        &self,
        cell: usize,
        reshaped: &mut Reshaped,
    ) {
        let table = &self.shapes.lines[..1 << (4 * REACH)];
        let (line, place) = lines_of(cell)[DIRECTION];
        // It begins `2 * REACH` cells before the stone. What wraps around is seen only by cells of the wall.
        let around = self.lines[DIRECTION][line % (2 * STRIDE)]
            .rotate_right((2 * (place + STRIDE - 2 * REACH)) as u32);
        let followed = if self.follows_stones {
            !(around & (around >> 1))
        } else {
            !(around | (around >> 1))
        };
        let followed = (followed & LOW_BITS) >> (2 * REACH);
        let first = cell + (CELLS - REACH) * STEPS[DIRECTION];
        let mut count = reshaped.count;
        for index in 0..2 * REACH {
            let step = index + usize::from(index >= REACH);
            let other = (first + step * STEPS[DIRECTION]) % CELLS;
            let both = u32::from(shapes_at(table, around >> (2 * step), REACH));
            let was = joined(self.cells[other].lines);
            let differing =
                (((both | (both << 12)) << (4 * DIRECTION)) ^ was) & (0xf_000f << (4 * DIRECTION));
            reshaped.cells[count % MOST_CHANGES] = other as u16;
            reshaped.lines[count % MOST_CHANGES] = was ^ differing;
            count += usize::from(differing != 0) & (followed >> (2 * step)) as usize;
        }
        reshaped.count = count;
    }

    #[inline(always)]
    fn change(&self, cell: usize) -> Change {
        Change {
            cell: cell as u16,
            threats: [self.threats[0][cell], self.threats[1][cell]],
            was: self.cells[cell],
            codes: [0; 2],
        }
    }

    /// Turns the shapes of an empty point into those of a stone on it.
    #[inline(always)]
    fn cover(&mut self, cell: usize, color: usize) {
        let was = std::mem::take(&mut self.cells[cell]);
        if self.follows_stones {
            let reading = &READINGS[1 + (color & 1)];
            self.cells[cell] = Cell {
                lines: was.lines,
                codes: halves((joined(was.codes) & reading.code_mask) + reading.first_code),
            };
        }
        for (threats, counts) in self.threats.iter_mut().zip(&mut self.counts) {
            let threat = std::mem::take(&mut threats[cell]);
            *counts = counts.wrapping_sub(COUNTED[usize::from(threat & 15)]);
        }
    }
}
