//! The moves worth searching, and the rows of the weights that rank them.

use super::board::{Bits, Board, CELLS, STRIDE, WALL, in_line};
use super::shapes::{CODES, threat};

/// Crowding beyond this counts the same.
pub(super) const CROWDS: usize = 12;
/// A move has a row for what it makes, for what it takes away, and for the stones around it.
/// All of them come again for a mover who has to answer a three.
pub(super) const MOVE_ROWS: usize = 2 * (2 * CODES + CROWDS * CROWDS);

impl Board {
    /// Whether the opponent threatens an open four.
    #[inline]
    pub(super) fn is_threatened(&self) -> bool {
        self.count(1 - self.mover, threat::OPEN_FOUR) > 0
    }

    #[inline]
    pub(super) fn first_move_row(&self) -> usize {
        usize::from(self.is_threatened()) * MOVE_ROWS / 2
    }

    /// How many stones are near a cell: those of `own` times [`CROWDS`], plus the other side's.
    #[inline(always)]
    pub(super) fn crowds(&self, own: usize, cell: usize) -> usize {
        let crowd =
            |color: usize| usize::from(self.crowding[color & 1][cell % CELLS]).min(CROWDS - 1);
        CROWDS * crowd(own) + crowd(!own)
    }

    /// A move's rows, counted from `first_move_row`.
    #[inline(always)]
    pub(super) fn move_rows(&self, cell: usize) -> [usize; 3] {
        let cell = cell % CELLS;
        let own = self.mover & 1;
        let other = !self.mover & 1;
        let codes = &self.cells[cell].codes;
        let crowds = 2 * CODES + self.crowds(own, cell);
        [
            usize::from(codes[own]),
            CODES + usize::from(codes[other]),
            crowds,
        ]
    }

    /// Calls `visit` with each move worth a look. If there is none, all are fouls and Black has lost.
    #[inline]
    pub(super) fn each_choice<F: FnMut(usize)>(&self, mut visit: F) {
        self.each_candidate(
            #[inline(always)]
            |cell| {
                if !self.is_foul(cell) {
                    visit(cell)
                }
            },
        );
    }

    /// Some move, where there is no choice: one that is no foul, if there is such a one.
    pub(super) fn last_resort(&self) -> usize {
        let empty = (0..CELLS).filter(|&cell| self.is_empty(cell));
        empty
            .min_by_key(|&cell| (self.is_foul(cell), !self.crowding[0][cell]))
            .unwrap_or(0)
    }

    /// The choices, with any fouls. Unless the board is full, there is at least one.
    #[inline]
    pub(super) fn each_candidate<F: FnMut(usize)>(&self, mut visit: F) {
        let own = self.mover;
        let other = 1 - self.mover;
        for &(color, threat) in &[
            (own, threat::FIVE),
            (other, threat::FIVE),
            (own, threat::OPEN_FOUR),
        ] {
            if self.count(color, threat) > 0 {
                return visit(self.find_threat(color, threat));
            }
        }
        if self.is_threatened() {
            self.each_defence(visit);
        } else if self.stones == 0 {
            visit((WALL + self.size / 2) * (STRIDE + 1));
        } else {
            self.each_near_point(visit);
        }
    }

    /// Every move that may stop or delay an open four. One that stops it takes its point or a point that
    /// would then make five, and on either the opponent could make a four now.
    fn each_defence<F: FnMut(usize)>(&self, mut visit: F) {
        let own = self.mover & 1;
        let other = !self.mover & 1;
        let mut dangers = [0; 4];
        let mut count = 0;
        let mut any = false;
        self.each_threat(other, threat::OPEN_FOUR, |cell| {
            dangers[count % 4] = cell;
            count += 1;
        });
        let dangers = &dangers[..count.min(4)];
        self.each_threat(other, threat::FOUR, |cell| {
            if self.threats[own][cell] < threat::FOUR
                && dangers.iter().all(|&danger| in_line(cell, danger))
            {
                visit(cell);
                any = true;
            }
        });
        if !any && !self.can_make_four(own) {
            visit(dangers[0]);
        }
        self.each_threat(own, threat::FOUR, visit);
    }

    /// The empty points within two steps of a stone, or three along a line.
    #[inline]
    fn each_near_point<F: FnMut(usize)>(&self, mut visit: F) {
        let on_board = ((1 << self.size) - 1) << WALL;
        for y in WALL..WALL + self.size {
            let rows = &self.taken[y - 3..=y + 3];
            let near = rows[1] | rows[2] | rows[3] | rows[4] | rows[5];
            let far = rows[0] | rows[6];
            let ends = far | rows[3];
            let points = near
                | (near << 1)
                | (near >> 1)
                | (near << 2)
                | (near >> 2)
                | far
                | (ends << 3)
                | (ends >> 3);
            Bits((points & on_board & !rows[3]).into()).for_each(|x| visit(y * STRIDE + x));
        }
    }
}
