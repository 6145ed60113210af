//! A position's rows under the term `lines`, point by point.

use super::board::{Board, CELLS};
use super::features::{GomokuFeatures, THREATS, threat_row};
use super::lines::{Lines, SLOTS};
use super::position::MAX_SIZE;
use crate::{Extracted, Lessons, Run};

/// In a slot's rows, it stands for none.
const NO_ROW: u32 = u32::MAX;

/// Room for the rows of all points that needs no range check.
const MOST_FEATURES: usize = (14 * MAX_SIZE * MAX_SIZE).next_power_of_two();

/// Where one position's points are listed.
pub(super) struct PointRoom {
    /// All have the value 1.
    features: [(u32, f32); MOST_FEATURES],
    /// Each cell's place among the runs, if it has features.
    pub(super) run_of: [Option<u32>; CELLS],
}

impl PointRoom {
    pub(super) fn new() -> PointRoom {
        PointRoom {
            features: [(0, 1.0); MOST_FEATURES],
            run_of: [None; CELLS],
        }
    }
}

impl GomokuFeatures {
    pub(super) fn find_rows(&self, lines: &Lines, view: usize, slot: usize) -> [u32; 2] {
        if slot >= THREATS {
            let in_model = |row: usize| (self.first_line_row() + row) as u32;
            return lines.rows(slot).map(|row| row.map_or(NO_ROW, in_model));
        }
        let mut rows = self.rows_for(slot, view).filter(|_| self.uses(slot));
        [(); 2].map(|()| rows.next().map_or(NO_ROW, |row| row as u32))
    }

    pub(super) fn rows_of_slot(
        &self,
        view: usize,
        slot: usize,
    ) -> impl Iterator<Item = usize> + '_ {
        let rows = self.rows_by_slot[view][slot].iter();
        rows.filter(|&&row| row != NO_ROW).map(|&row| row as usize)
    }

    /// The score by tables that have the term `lines`.
    pub(super) fn sum_of_lines(&self, weights: &[i32], board: &Board) -> i32 {
        let mut lessons = Lessons::default();
        self.list_points(board, 0, &mut PointRoom::new(), &mut lessons);
        lessons
            .features
            .iter()
            .map(|&(row, _)| weights[row as usize])
            .sum()
    }

    /// Adds the runs of position number `index`, and notes each cell's in the `room`.
    #[inline(always)]
    pub(super) fn list_points(
        &self,
        board: &Board,
        index: usize,
        room: &mut PointRoom,
        out: &mut Lessons,
    ) {
        if self.uses(THREATS) {
            let rows = self.rows_for(threat_row(board), board.mover);
            out.features.extend(rows.map(|row| (row as u32, 1.0)));
            out.end_run(index, 0);
        }
        let lines = &self.lines[board.mover];
        let rows_by_slot = &self.rows_by_slot[board.mover][..SLOTS];
        let first = out.features.len();
        let mut count = 0;
        for (district, cells) in self.regions.iter().enumerate() {
            for (place, &cell) in cells.iter().enumerate() {
                let start = count;
                // Which rows there are cannot be predicted, so there is no branch on that.
                for &slot in &lines.slots(board, cell.into()) {
                    for &row in &rows_by_slot[slot] {
                        room.features[count % MOST_FEATURES].0 = row;
                        count += usize::from(row != NO_ROW);
                    }
                }
                room.run_of[usize::from(cell) % CELLS] =
                    (count > start).then_some(out.runs.len() as u32);
                out.runs.extend((count > start).then_some(Run {
                    position: index,
                    region: (1 + district) * usize::from(Extracted::DISTRICT) + place,
                    features: first + start..first + count,
                }));
            }
        }
        out.features.extend_from_slice(&room.features[..count]);
    }
}
