//! Queen moves from many squares at once, in portable form. `vectors` has the twin with a direction in each lane.

#[cfg(target_arch = "aarch64")]
mod neon;
mod vectors;
#[cfg(target_arch = "x86_64")]
mod x86;

use super::board::Squares;
use crate::platform::cpu::{Cpu, Portable};

pub(super) trait Flood<S: Squares>: Cpu {
    /// The empty squares, made ready for many fills.
    type Open;

    fn open(self, empty: S) -> Self::Open;
    /// The squares one queen move from any of `from`.
    fn slides(self, open: &Self::Open, from: S) -> S;
    /// Calls `visit` with the squares that a slide of 1, 2, 3 and more steps reaches, while there are any.
    fn rings<F: FnMut(S)>(self, open: &Self::Open, from: S, visit: F);
}

/// For each direction, how far a step shifts and where a step up and a step down may land.
#[inline(always)]
fn directions<S: Squares>(empty: S) -> [(usize, S, S); 4] {
    let [right, left] = [empty & S::INSET[0], empty & S::INSET[1]];
    [
        (1, right, left),
        (S::SIZE - 1, left, right),
        (S::SIZE, empty, empty),
        (S::SIZE + 1, right, left),
    ]
}

impl<S: Squares> Flood<S> for Portable {
    type Open = [(usize, S, S); 4];

    #[inline(always)]
    fn open(self, empty: S) -> Self::Open {
        directions(empty)
    }

    #[inline(always)]
    fn slides(self, open: &Self::Open, from: S) -> S {
        let mut reach = S::NONE;
        self.rings(open, from, |ring| reach = reach | ring);
        reach
    }

    #[inline(always)]
    fn rings<F: FnMut(S)>(self, open: &Self::Open, from: S, mut visit: F) {
        let mut fronts = [(from, from); 4];
        loop {
            let mut ring = S::NONE;
            for (front, &(shift, up, down)) in fronts.iter_mut().zip(open) {
                *front = ((front.0 << shift) & up, (front.1 >> shift) & down);
                ring = ring | front.0 | front.1;
            }
            if ring.is_empty() {
                return;
            }
            visit(ring);
        }
    }
}
