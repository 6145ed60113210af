//! The sums over all points, as Black and as White sees them, for each position of the current line.
//! They are brought up to date only when a score is asked for, which many positions never are.

use super::board::{Board, CELLS, Change};
use super::features::{GomokuFeatures, REGION_ROW, REGIONS, SIDE};
use super::shapes::LONELY_CODES;
use crate::Network;
use crate::eval::network::{GROUP, Group, MAX_WIDTH, add};

/// Room for the codes that needs no range check.
const PADDED: usize = SIDE.next_power_of_two();

/// Changes that are gathered before they are applied.
const AT_ONCE: usize = 32;

/// What follows a board's moves. A sum for the mover is that of a `view`: 0 for Black.
pub(super) trait Summed {
    type Sum: Copy + Default;

    /// The sums of an empty board.
    fn start(&self) -> &[Self::Sum];
    /// Applies changes of codes. Lonely codes add nothing.
    fn apply(&self, sums: &mut [Self::Sum], changes: &[Change]);
}

/// The sums before any of a board's moves, and after each as far as they are known.
#[derive(Default)]
pub(super) struct Stack<T> {
    sums: Vec<T>,
    known: usize,
}

impl<T: Copy + Default> Stack<T> {
    /// For a board that no move has been played on.
    #[inline(always)]
    pub(super) fn new<S: Summed<Sum = T>>(
        summed: &S,
        features: &GomokuFeatures,
        board: &Board,
    ) -> Stack<T> {
        let mut sums = summed.start().to_vec();
        let mut changes = [Change::default(); AT_ONCE];
        let mut count = 0;
        for &cell in features.regions.iter().flatten() {
            let cell = usize::from(cell) % CELLS;
            let codes = board.cells[cell].codes;
            changes[count % AT_ONCE] = Change::from_nothing(cell, codes);
            count += usize::from(usize::from(codes[0].max(codes[1])) >= LONELY_CODES);
            if count == AT_ONCE {
                summed.apply(&mut sums, &changes);
                count = 0;
            }
        }
        summed.apply(&mut sums, &changes[..count]);
        Stack { sums, known: 0 }
    }

    /// To be called when a move has been taken back.
    #[inline]
    pub(super) fn retreat(&mut self, board: &Board) {
        self.known = self.known.min(board.moves());
    }

    #[inline(always)]
    pub(super) fn current<S: Summed<Sum = T>>(&mut self, summed: &S, board: &Board) -> &[T] {
        let length = summed.start().len();
        if self.sums.len() < (board.moves() + 1) * length {
            self.sums.resize((board.moves() + 8) * length, T::default());
        }
        while self.known < board.moves() {
            let (old, new) = self.sums[self.known * length..][..2 * length].split_at_mut(length);
            new.copy_from_slice(old);
            summed.apply(new, board.changes_of(self.known));
            self.known += 1;
        }
        &self.sums[self.known * length..][..length]
    }
}

/// The rows that a code of `color` has in a view.
fn rows(
    features: &GomokuFeatures,
    color: usize,
    code: usize,
    view: usize,
) -> impl Iterator<Item = usize> {
    let row = code + if color == view { 0 } else { SIDE };
    features
        .rows_for(row, view)
        .take(if features.uses(row) { 2 } else { 0 })
}

/// Tables. Both views are added up in one word, with White's in its upper half.
pub(super) struct Weights {
    by_code: [Box<[i64; PADDED]>; 2],
    start: [i64; 1],
}

impl Weights {
    pub(super) fn new(features: &GomokuFeatures, weight: &dyn Fn(usize) -> i32) -> Weights {
        let both =
            |of_view: &dyn Fn(usize) -> i32| i64::from(of_view(0)) + (i64::from(of_view(1)) << 32);
        let of_code = |color: usize, code: usize| {
            both(&|view| rows(features, color, code, view).map(weight).sum())
        };
        let by_code = [0, 1].map(|color| {
            Box::new(std::array::from_fn(|code| {
                if code < SIDE { of_code(color, code) } else { 0 }
            }))
        });
        let regions = if features.has_regions() {
            REGIONS as i64
        } else {
            0
        };
        Weights {
            by_code,
            start: [regions * both(&|view| features.rows_for(REGION_ROW, view).map(weight).sum())],
        }
    }

    #[inline(always)]
    pub(super) fn sum(sums: &[i64], view: usize) -> i32 {
        if view == 0 {
            sums[0] as i32
        } else {
            ((sums[0] - i64::from(sums[0] as i32)) >> 32) as i32
        }
    }
}

impl Summed for Weights {
    type Sum = i64;

    #[inline(always)]
    fn start(&self) -> &[i64] {
        &self.start
    }

    #[inline(always)]
    fn apply(&self, sums: &mut [i64], changes: &[Change]) {
        let mut sum = sums[0];
        for change in changes {
            for (color, weights) in self.by_code.iter().enumerate() {
                sum += weights[usize::from(change.codes[color]) % PADDED];
                sum -= weights[usize::from(change.was.codes[color]) % PADDED];
            }
        }
        sums[0] = sum;
    }
}

/// One group of the accumulator, on a cache line of its own.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct AlignedGroup(pub(super) Group);

/// One group of a net's embeddings.
struct Part {
    /// By the row of a code. Those of White's view follow, if they differ.
    by_row: Vec<AlignedGroup>,
    /// Where its sums stand. A pooled group has one for each region.
    first: usize,
    is_pooled: bool,
}

/// A net's embeddings of the codes.
pub(super) struct Embeddings {
    parts: Vec<Part>,
    /// Where each view's rows begin in a part.
    first_rows: [usize; 2],
    starts: [Vec<AlignedGroup>; 2],
    region_of: Box<[u8; CELLS]>,
}

impl Embeddings {
    pub(super) fn new(features: &GomokuFeatures, network: &Network) -> Embeddings {
        let plan = network.plan();
        let groups =
            |tensor: usize| vec![plan.is_pooled(tensor); plan.tensors[tensor].width() / GROUP];
        let first_white_row = if features.has_white() { 2 * SIDE } else { 0 };
        let mut parts = Vec::new();
        let mut starts = [Vec::new(), Vec::new()];
        for (group, is_pooled) in plan.embeddings().flat_map(groups).enumerate() {
            let sum = |rows: &mut dyn Iterator<Item = usize>| {
                rows.fold(Group::default(), |mut sum, row| {
                    let numbers = network.embedding(0, row).skip(group * GROUP);
                    sum.iter_mut()
                        .zip(numbers)
                        .for_each(|(sum, number)| *sum += i16::from(number));
                    sum
                })
            };
            let of_row = |index: usize| {
                let view = index / (2 * SIDE);
                let color = view ^ (index / SIDE % 2);
                AlignedGroup(sum(&mut rows(features, color, index % SIDE, view)))
            };
            parts.push(Part {
                by_row: (0..first_white_row + 2 * SIDE).map(of_row).collect(),
                first: starts[0].len(),
                is_pooled,
            });
            let times = if !features.has_regions() {
                0
            } else if is_pooled {
                1
            } else {
                REGIONS as i16
            };
            for (view, start) in starts.iter_mut().enumerate() {
                let bias = sum(&mut features.rows_for(REGION_ROW, view));
                start.resize(
                    start.len() + if is_pooled { REGIONS } else { 1 },
                    AlignedGroup(bias.map(|number| times * number)),
                );
            }
        }
        Embeddings {
            parts,
            first_rows: [0, first_white_row],
            starts,
            region_of: features.region_of.clone(),
        }
    }

    #[inline(always)]
    pub(super) fn view(&self, view: usize) -> View<'_> {
        View {
            embeddings: self,
            view: view & 1,
        }
    }

    /// The net's accumulator from the sums of a view, written into `room`.
    #[inline(always)]
    pub(super) fn pool<'a>(
        &self,
        sums: &[AlignedGroup],
        room: &'a mut [Group; MAX_WIDTH / GROUP],
    ) -> &'a [Group] {
        for (group, part) in room.iter_mut().zip(&self.parts) {
            *group = sums[part.first].0;
            if part.is_pooled {
                let mut pooled = Group::default();
                for sums in &sums[part.first..][..REGIONS] {
                    let mut region = sums.0;
                    region.iter_mut().for_each(|sum| *sum = (*sum).max(0));
                    pooled = add(pooled, &region);
                }
                *group = pooled;
            }
        }
        &room[..self.parts.len()]
    }
}

/// The embeddings in one view. Each view has its own sums, since the end of a line needs only the mover's.
pub(super) struct View<'a> {
    embeddings: &'a Embeddings,
    view: usize,
}

impl View<'_> {
    /// What a change adds to the sums of a part, whose rows in this view are `by_row`.
    #[inline(always)]
    fn difference(&self, by_row: &[AlignedGroup], change: &Change) -> Group {
        let mut difference = Group::default();
        for side in 0..2 {
            let color = (self.view ^ side) & 1;
            let old = by_row[side * SIDE + usize::from(change.was.codes[color])].0;
            let new = by_row[side * SIDE + usize::from(change.codes[color])].0;
            for lane in 0..GROUP {
                difference[lane] = difference[lane].wrapping_add(new[lane].wrapping_sub(old[lane]));
            }
        }
        difference
    }
}

impl Summed for View<'_> {
    type Sum = AlignedGroup;

    #[inline(always)]
    fn start(&self) -> &[AlignedGroup] {
        &self.embeddings.starts[self.view]
    }

    #[inline(always)]
    fn apply(&self, sums: &mut [AlignedGroup], changes: &[Change]) {
        let embeddings = self.embeddings;
        for part in &embeddings.parts {
            let by_row = &part.by_row[embeddings.first_rows[self.view]..][..2 * SIDE];
            let sums = &mut sums[part.first..];
            if part.is_pooled {
                for change in changes {
                    let region = embeddings.region_of[usize::from(change.cell) % CELLS];
                    let sum = &mut sums[usize::from(region)].0;
                    *sum = add(*sum, &self.difference(by_row, change));
                }
            } else {
                let mut sum = sums[0].0;
                for change in changes {
                    sum = add(sum, &self.difference(by_row, change));
                }
                sums[0].0 = sum;
            }
        }
    }
}
