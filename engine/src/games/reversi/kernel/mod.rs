//! The inner loops, once for each instruction set. All give identical results.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "x86_64")]
mod lines;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
mod rays;

use super::Square;
use super::board::Board;
use super::lanes::{LANES, Lanes};
use super::marks::{self, MarkedBlock, Planes};
use crate::eval::network::NetKernel;

pub(crate) trait Kernel: NetKernel {
    /// The squares on which the mover may play.
    fn moves(self, board: Board) -> u64;
    /// The discs that a move on the empty `square` turns; none if it is illegal.
    fn flips(self, board: Board, square: Square) -> u64;
    /// How many discs `mover` turns on the last empty square. The square's own bit is ignored.
    fn last_flips(self, mover: u64, square: Square) -> i32;
    /// The pattern indices after a move, seen by the next mover. `steps` has each square's place values.
    fn advance(self, indices: &Lanes, steps: &[Lanes; 65], square: Square, flips: u64) -> Lanes;
    /// The sum of `weights[centre + index]` over the first `count` lanes, rounded up to a multiple of 8.
    fn sum(self, weights: &[i16], centres: &[i32; LANES], indices: &Lanes, count: usize) -> i32;
    /// The index of each marked image.
    #[inline(always)]
    fn marked_indices(self, block: &MarkedBlock, planes: Planes) -> [u16; marks::LANES] {
        block.indices(planes)
    }
    /// The same as `flips`, where a branch waits for the result.
    #[inline(always)]
    fn flips_at_once(self, board: Board, square: Square) -> u64 {
        self.flips(board, square)
    }
}
