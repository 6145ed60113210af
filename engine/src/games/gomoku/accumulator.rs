//! The sums over all points, as Black and as White sees them, for each position of the current line.
//! They are brought up to date only when a score is asked for, which many positions never are.

use super::board::{Board, CELLS, Change, cell_of};
use super::features::{GomokuFeatures, REGION_ROW, REGIONS, SIDE};
use crate::Network;
use crate::eval::network::{GROUP, Group, MAX_WIDTH, add};

/// Room for the codes that needs no range check.
const PADDED: usize = SIDE.next_power_of_two();

/// What follows a board's moves. A sum for the mover is that of a `view`: 0 for Black.
pub(super) trait Summed {
    type Sum: Copy + Default;

    /// The sums of an empty board.
    fn start(&self) -> &[Self::Sum];
    /// Applies changes of codes. Code 0 adds nothing.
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
        let changes = features
            .game
            .points()
            .map(cell_of)
            .map(|cell| Change::from_nothing(cell, board.cells[cell].codes));
        summed.apply(&mut sums, &changes.collect::<Vec<_>>());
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

/// One group of the accumulator, in both views.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Views([Group; 2]);

/// One group of a net's embeddings.
struct Part {
    /// By the code of a side: what it adds in its own view and in the other. Black's are first, if White's differ.
    by_code: Vec<Views>,
    white: usize,
    /// Where its sums stand. A pooled group has one for each region.
    first: usize,
    is_pooled: bool,
}

/// A net's embeddings of the codes.
pub(super) struct Embeddings {
    parts: Vec<Part>,
    start: Vec<Views>,
    region_of: Box<[u8; CELLS]>,
}

impl Embeddings {
    pub(super) fn new(features: &GomokuFeatures, network: &Network) -> Embeddings {
        let plan = network.plan();
        let groups =
            |tensor: usize| vec![plan.is_pooled(tensor); plan.tensors[tensor].width() / GROUP];
        let mut parts = Vec::new();
        let mut start = Vec::new();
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
            let white = if features.has_white() { SIDE } else { 0 };
            let of_code = |index: usize| {
                let color = index / SIDE;
                let code = index % SIDE;
                Views([color, 1 - color].map(|view| sum(&mut rows(features, color, code, view))))
            };
            parts.push(Part {
                by_code: (0..white + SIDE).map(of_code).collect(),
                white,
                first: start.len(),
                is_pooled,
            });
            let times = if !features.has_regions() {
                0
            } else if is_pooled {
                1
            } else {
                REGIONS as i16
            };
            let bias = [0, 1].map(|view| {
                sum(&mut features.rows_for(REGION_ROW, view)).map(|number| times * number)
            });
            start.resize(
                start.len() + if is_pooled { REGIONS } else { 1 },
                Views(bias),
            );
        }
        Embeddings {
            parts,
            start,
            region_of: features.region_of.clone(),
        }
    }

    /// The net's accumulator in a view, written into `room`.
    #[inline(always)]
    pub(super) fn pool<'a>(
        &self,
        sums: &[Views],
        view: usize,
        room: &'a mut [Group; MAX_WIDTH / GROUP],
    ) -> &'a [Group] {
        for (group, part) in room.iter_mut().zip(&self.parts) {
            *group = sums[part.first].0[view & 1];
            if part.is_pooled {
                let mut pooled = Group::default();
                for sums in &sums[part.first..][..REGIONS] {
                    let mut region = sums.0[view & 1];
                    region.iter_mut().for_each(|sum| *sum = (*sum).max(0));
                    pooled = add(pooled, &region);
                }
                *group = pooled;
            }
        }
        &room[..self.parts.len()]
    }
}

impl Part {
    /// `sums` after one change.
    #[inline(always)]
    fn changed(&self, mut sums: Views, change: &Change) -> Views {
        let of = |codes: [u16; 2]| {
            (
                &self.by_code[usize::from(codes[0])].0,
                &self.by_code[self.white + usize::from(codes[1])].0,
            )
        };
        let old = of(change.was.codes);
        let new = of(change.codes);
        for view in 0..2 {
            for lane in 0..GROUP {
                let black = new.0[view][lane].wrapping_sub(old.0[view][lane]);
                let white = new.1[1 - view][lane].wrapping_sub(old.1[1 - view][lane]);
                sums.0[view][lane] = sums.0[view][lane].wrapping_add(black).wrapping_add(white);
            }
        }
        sums
    }
}

impl Summed for Embeddings {
    type Sum = Views;

    #[inline(always)]
    fn start(&self) -> &[Views] {
        &self.start
    }

    #[inline(always)]
    fn apply(&self, sums: &mut [Views], changes: &[Change]) {
        for part in &self.parts {
            let first = part.first;
            let regions = &self.region_of;
            for change in changes {
                let region = if part.is_pooled {
                    regions[usize::from(change.cell) % CELLS]
                } else {
                    0
                };
                let place = &mut sums[first + usize::from(region)];
                *place = part.changed(*place, change);
            }
        }
    }
}
