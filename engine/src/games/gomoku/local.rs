//! A net's sums under the term `lines`, where each point has its own.
//!
//! A side's sums remember the stones that they were made for. When a score is asked for, the points around the stones
//! that have come or gone since are summed afresh. So a move that is played and taken back costs nothing.

use super::accumulator::AlignedGroup;
use super::board::{Bits, Board, CELLS, STRIDE, WALL};
use super::features::{GomokuFeatures, REGIONS};
use super::lines::SLOTS;
use super::position::MAX_SIZE;
use super::shapes::reach;
use crate::eval::network::{GROUP, Group, MAX_WIDTH, add};
use crate::{AlignedNumbers, Network};

use std::ops::Range;

/// The rows of the board that a stone can change, with itself in the middle.
const STAR_ROWS: usize = 2 * WALL + 1;

/// The points whose rows a stone in column `WALL` can change: those in line with it, and those that it crowds.
fn star(reach: usize) -> [u32; STAR_ROWS] {
    std::array::from_fn(|y| {
        let is_changed = |&x: &usize| {
            let dx = x.abs_diff(WALL);
            let dy = y.abs_diff(WALL);
            let is_in_line = dx == 0 || dy == 0 || dx == dy;
            dx.max(dy) <= if is_in_line { reach } else { 2 }
        };
        (0..STAR_ROWS).filter(is_changed).map(|x| 1 << x).sum()
    })
}

/// A net's embeddings, by slot.
pub(super) struct PointEmbeddings {
    /// By slot and group. White has its own, unless both sides see alike.
    by_view: Vec<AlignedNumbers>,
    /// For each group, the least that a point adds: 0 if it is pooled.
    floors: Vec<i16>,
    /// The groups that are pooled by district too, and their threshold.
    districts: (Range<usize>, i16),
    /// The groups that the policy head reads.
    read_by_policy: Range<usize>,
    star: [u32; STAR_ROWS],
}

impl PointEmbeddings {
    pub(super) fn new(features: &GomokuFeatures, network: &Network) -> PointEmbeddings {
        let plan = network.plan();
        let groups = |tensor: usize| {
            let first = plan.first_lane(tensor) / GROUP;
            first..first + plan.tensors[tensor].width() / GROUP
        };
        let floors: Vec<i16> = plan
            .embeddings()
            .flat_map(|tensor| {
                groups(tensor).map(move |_| if plan.is_pooled(tensor) { 0 } else { i16::MIN })
            })
            .collect();
        let of_view = |view: usize| {
            let mut table = AlignedNumbers::zeros(SLOTS * floors.len() * GROUP);
            let by_slot = table.as_chunks_mut::<GROUP>().0;
            for tensor in plan.embeddings() {
                let by_row = network.tensors()[tensor].bytes().as_chunks::<GROUP>().0;
                let own = groups(tensor);
                for (slot, sums) in by_slot.chunks_exact_mut(floors.len()).enumerate() {
                    for row in features.rows_of_slot(view, slot) {
                        for (sum, numbers) in
                            sums[own.clone()].iter_mut().zip(&by_row[row * own.len()..])
                        {
                            *sum = add(*sum, &numbers.map(i16::from));
                        }
                    }
                }
            }
            table
        };
        PointEmbeddings {
            by_view: (0..if features.sides_differ() { 2 } else { 1 })
                .map(of_view)
                .collect(),
            floors,
            districts: plan.districts().map_or((0..0, 0), |(tensor, threshold)| {
                (groups(tensor), threshold as i16)
            }),
            read_by_policy: plan.read_by_policy().map_or(0..0, groups),
            star: star(reach(features.game.rule)),
        }
    }
}

/// One side's sums. Those of an empty board are 0.
#[derive(Default)]
pub(super) struct PointSums {
    /// The stones that they are for, as [`Board::row`] gives them.
    rows: [u64; MAX_SIZE],
    /// By cell and group.
    points: Vec<AlignedGroup>,
    /// By group and district.
    districts: Vec<[AlignedGroup; REGIONS]>,
}

impl PointSums {
    /// The net's accumulator for the mover, whose sums these are, written into `room`.
    #[inline(always)]
    pub(super) fn accumulator<'a>(
        &mut self,
        net: &PointEmbeddings,
        features: &GomokuFeatures,
        board: &Board,
        room: &'a mut [Group; MAX_WIDTH / GROUP],
    ) -> &'a [Group] {
        let groups = net.floors.len();
        // The usual widths get loops of their own.
        match groups {
            1 => self.catch_up(net, features, board, 1),
            2 => self.catch_up(net, features, board, 2),
            _ => self.catch_up(net, features, board, groups),
        }
        for (districts, place) in self.districts.iter().zip(&mut *room) {
            add_up(districts, i16::MIN, 0, place);
        }
        let (ref gathered, threshold) = net.districts;
        for (districts, place) in self.districts[gathered.clone()]
            .iter()
            .zip(&mut room[groups..])
        {
            add_up(districts, threshold, threshold, place);
        }
        &room[..groups + gathered.len()]
    }

    /// What the policy head reads of a cell, once the sums are up to date.
    #[inline(always)]
    pub(super) fn of_cell(&self, net: &PointEmbeddings, cell: usize) -> &[AlignedGroup] {
        &self.points[cell * net.floors.len()..][net.read_by_policy.clone()]
    }

    /// The cells around the stones that have come or gone, a bit for each. It takes note of the board's stones.
    #[inline(always)]
    fn stale_cells(&mut self, net: &PointEmbeddings, board: &Board) -> [u32; STRIDE] {
        let mut changed_rows = 0;
        for (y, &row) in self.rows.iter().enumerate() {
            changed_rows |= u64::from(row != board.row(y)) << y;
        }
        let on_board = ((1 << board.size) - 1) << WALL;
        let mut stale = [0; STRIDE];
        for y in Bits(changed_rows) {
            let changed = std::mem::replace(&mut self.rows[y], board.row(y)) ^ board.row(y);
            for bit in Bits(changed) {
                for (stale, &star) in stale[y..][..STAR_ROWS].iter_mut().zip(&net.star) {
                    *stale |= (star << (bit / 2)) & on_board;
                }
            }
        }
        for (y, stale) in stale.iter_mut().enumerate() {
            *stale = if (WALL..WALL + board.size).contains(&y) {
                *stale
            } else {
                0
            };
        }
        stale
    }

    #[inline(always)]
    fn catch_up(
        &mut self,
        net: &PointEmbeddings,
        features: &GomokuFeatures,
        board: &Board,
        groups: usize,
    ) {
        if self.points.is_empty() {
            self.points = vec![AlignedGroup::default(); (WALL + board.size) * STRIDE * groups];
            self.districts = vec![Default::default(); groups];
        }
        let stale = self.stale_cells(net, board);
        let lines = &features.lines[board.mover & 1];
        let by_slot = &net.by_view[board.mover % net.by_view.len()]
            .as_chunks::<GROUP>()
            .0[..SLOTS * groups];
        let floors = &net.floors[..groups];
        let points = &mut self.points[..];
        let districts = &mut self.districts[..groups];
        for (rows, first) in stale
            .as_chunks::<2>()
            .0
            .iter()
            .zip((0..CELLS).step_by(2 * STRIDE))
        {
            for cell in Bits(u64::from(rows[0]) | (u64::from(rows[1]) << STRIDE)) {
                let cell = first + cell;
                let slots = lines.slots(board, cell);
                let district = usize::from(features.region_of[cell % CELLS]);
                for (group, &floor) in floors.iter().enumerate() {
                    let row = |index: usize| &by_slot[slots[index] * groups + group];
                    replace_point(
                        [row(0), row(1), row(2), row(3), row(4), row(5), row(6)],
                        floor,
                        &mut points[cell * groups + group].0,
                        &mut districts[group][district].0,
                    );
                }
            }
        }
    }
}

/// Gives a point the sum of its rows, and its district the difference. With no range check in between, the loop
/// becomes vector code.
#[inline(always)]
fn replace_point(rows: [&Group; 7], floor: i16, point: &mut Group, district: &mut Group) {
    let [a, b, c, d, e, f, g] = rows;
    let mut sums = Group::default();
    for lane in 0..GROUP {
        let of_codes = a[lane].wrapping_add(b[lane]);
        let of_lines = c[lane]
            .wrapping_add(d[lane])
            .wrapping_add(e[lane])
            .wrapping_add(f[lane]);
        sums[lane] = of_codes
            .wrapping_add(of_lines)
            .wrapping_add(g[lane])
            .max(floor);
    }
    let old = std::mem::replace(point, sums);
    let mut total = *district;
    for lane in 0..GROUP {
        total[lane] = total[lane].wrapping_add(sums[lane].wrapping_sub(old[lane]));
    }
    *district = total;
}

/// Adds up the districts, each raised to at least `floor`, and less the threshold.
#[inline(always)]
fn add_up(districts: &[AlignedGroup; REGIONS], floor: i16, threshold: i16, out: &mut Group) {
    let mut total = Group::default();
    for district in districts {
        for (total, &sum) in total.iter_mut().zip(&district.0) {
            *total = total.wrapping_add(sum.max(floor).wrapping_sub(threshold));
        }
    }
    *out = total;
}
