//! Discs that can never be turned again. The estimate errs low, which keeps cut-offs sound.

use super::Square;
use super::board::{Board, COLUMN_A, COLUMN_H};
use super::kernel::Kernel;
use crate::platform::cpu::Portable;
use std::sync::OnceLock;

const INTERIOR: u64 = 0x007e_7e7e_7e7e_7e00;

/// For each way to fill an edge, its stable discs of either colour.
pub(super) struct Edges([u8; 1 << 16]);

impl Edges {
    pub(super) fn table() -> &'static Edges {
        static TABLE: OnceLock<Box<Edges>> = OnceLock::new();
        TABLE.get_or_init(|| {
            let mut edges = Box::new(Edges([0; 1 << 16]));
            let mut fillings: Vec<Board> = (0..1 << 16)
                .map(|bits| Board {
                    mover: bits >> 8,
                    opponent: bits & 255,
                })
                .collect();
            fillings.retain(|edge| edge.mover & edge.opponent == 0);
            fillings.sort_by_key(|edge| edge.empties());
            for edge in fillings {
                // Either side may get any empty square through a flip in another direction.
                let mut stable = edge.mover | edge.opponent;
                for square in super::square::Squares(edge.empty_squares() & 255) {
                    for side in &[edge, edge.passed()] {
                        stable &= edges.after(*side, square);
                    }
                }
                edges.0[((edge.mover << 8) | edge.opponent) as usize] = stable as u8;
            }
            edges
        })
    }

    fn after(&self, edge: Board, square: Square) -> u64 {
        let flips = Portable.flips(edge, square);
        let next = edge.after(square, flips);
        self.of(next.mover, next.opponent) & !flips
    }

    #[inline(always)]
    fn of(&self, one: u64, other: u64) -> u64 {
        u64::from(self.0[(((one & 255) << 8) | (other & 255)) as usize])
    }

    #[inline(always)]
    fn of_column_a(&self, one: u64, other: u64) -> u64 {
        let to_byte = |discs: u64| (discs & COLUMN_A).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        let in_each_row =
            self.of(to_byte(one), to_byte(other)).wrapping_mul(COLUMN_A) & 0x8040_2010_0804_0201;
        ((in_each_row + 0x7f7f_7f7f_7f7f_7f7f) >> 7) & COLUMN_A
    }

    /// The mover's stable discs.
    #[inline(always)]
    pub(super) fn stable_discs(&self, board: Board) -> u64 {
        let Board { mover, opponent } = board;
        let edges = self.of(mover, opponent)
            | (self.of(mover >> 56, opponent >> 56) << 56)
            | self.of_column_a(mover, opponent)
            | (self.of_column_a(mover >> 7, opponent >> 7) << 7);
        let full = full_lines(board.empty_squares());
        let inner = mover & INTERIOR;
        let mut stable = (edges & mover) | (inner & full[0] & full[1] & full[2] & full[3]);
        loop {
            let safe = |line: usize, step: u32| full[line] | (stable << step) | (stable >> step);
            let grown = stable | (inner & safe(0, 1) & safe(1, 8) & safe(2, 9) & safe(3, 7));
            if grown == stable {
                return stable;
            }
            stable = grown;
        }
    }
}

/// The squares whose row, column, diagonal and other diagonal have no empty square.
#[inline(always)]
fn full_lines(empty: u64) -> [u64; 4] {
    let mut rows = empty | (empty >> 4);
    rows |= rows >> 2;
    rows |= rows >> 1;
    let mut columns = empty | empty.rotate_left(32);
    columns |= columns.rotate_left(16);
    columns |= columns.rotate_left(8);
    let mut falling = empty;
    let mut rising = empty;
    for &(distance, left, right) in &[
        (1, COLUMN_A, COLUMN_H),
        (2, COLUMN_A * 0x03, COLUMN_A * 0xc0),
        (4, COLUMN_A * 0x0f, COLUMN_A * 0xf0),
    ] {
        falling |= ((falling & !right) << (9 * distance)) | ((falling & !left) >> (9 * distance));
        rising |= ((rising & !left) << (7 * distance)) | ((rising & !right) >> (7 * distance));
    }
    [!((rows & COLUMN_A) * 255), !columns, !falling, !rising]
}
