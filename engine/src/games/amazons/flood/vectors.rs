//! The fills with a direction in each lane, for any instruction set that has such lanes.

use super::{Flood, directions};
use crate::games::amazons::board::Squares;
use crate::platform::cpu::Cpu;

/// Eight words: four for the directions that lead up the bits, and four for those that lead down.
pub(in crate::games::amazons) trait Vectors: Cpu {
    type Words: Copy;

    fn words(self, up: [u64; 4], down: [u64; 4]) -> Self::Words;
    fn and(self, one: Self::Words, other: Self::Words) -> Self::Words;
    fn or(self, one: Self::Words, other: Self::Words) -> Self::Words;
    /// Shifts each word its own way, or the other way if `BACK`. Opposite directions share a count, from 1 to 63.
    fn shift<const BACK: bool>(self, words: Self::Words, counts: [u64; 4]) -> Self::Words;
    /// The union of the upward words of `up` and the downward words of `down`.
    fn union(self, up: Self::Words, down: Self::Words) -> u64;
}

/// A set of squares for each direction.
pub(in crate::games::amazons) trait Fronts<K: Vectors>: Squares {
    type Fronts: Copy;

    fn fronts(kernel: K, up: [Self; 4], down: [Self; 4]) -> Self::Fronts;
    fn or(kernel: K, one: Self::Fronts, other: Self::Fronts) -> Self::Fronts;
    /// Moves each front by some steps, and keeps what lands on `landing`.
    fn advance(kernel: K, fronts: Self::Fronts, steps: u64, landing: Self::Fronts) -> Self::Fronts;
    fn union(kernel: K, fronts: Self::Fronts) -> Self;
}

impl<K: Vectors> Fronts<K> for u64 {
    type Fronts = K::Words;

    #[inline(always)]
    fn fronts(kernel: K, up: [u64; 4], down: [u64; 4]) -> K::Words {
        kernel.words(up, down)
    }

    #[inline(always)]
    fn or(kernel: K, one: K::Words, other: K::Words) -> K::Words {
        kernel.or(one, other)
    }

    #[inline(always)]
    fn advance(kernel: K, fronts: K::Words, steps: u64, landing: K::Words) -> K::Words {
        kernel.and(
            kernel.shift::<false>(fronts, [steps, 7 * steps, 8 * steps, 9 * steps]),
            landing,
        )
    }

    #[inline(always)]
    fn union(kernel: K, fronts: K::Words) -> u64 {
        kernel.union(fronts, fronts)
    }
}

/// No vector shifts 128 bits. The half that a direction leads out of comes first, and carries into the second.
impl<K: Vectors> Fronts<K> for u128 {
    type Fronts = [K::Words; 2];

    #[inline(always)]
    fn fronts(kernel: K, up: [u128; 4], down: [u128; 4]) -> Self::Fronts {
        #[inline(always)]
        fn half([a, b, c, d]: [u128; 4], from: u32) -> [u64; 4] {
            [
                (a >> from) as u64,
                (b >> from) as u64,
                (c >> from) as u64,
                (d >> from) as u64,
            ]
        }
        [
            kernel.words(half(up, 0), half(down, 64)),
            kernel.words(half(up, 64), half(down, 0)),
        ]
    }

    #[inline(always)]
    fn or(kernel: K, one: Self::Fronts, other: Self::Fronts) -> Self::Fronts {
        [kernel.or(one[0], other[0]), kernel.or(one[1], other[1])]
    }

    #[inline(always)]
    fn advance(
        kernel: K,
        [first, second]: Self::Fronts,
        steps: u64,
        landing: Self::Fronts,
    ) -> Self::Fronts {
        let counts = [steps, 9 * steps, 10 * steps, 11 * steps];
        let carry = kernel.shift::<true>(
            first,
            [
                64 - counts[0],
                64 - counts[1],
                64 - counts[2],
                64 - counts[3],
            ],
        );
        [
            kernel.and(kernel.shift::<false>(first, counts), landing[0]),
            kernel.and(
                kernel.or(kernel.shift::<false>(second, counts), carry),
                landing[1],
            ),
        ]
    }

    #[inline(always)]
    fn union(kernel: K, [first, second]: Self::Fronts) -> u128 {
        u128::from(kernel.union(first, second)) | (u128::from(kernel.union(second, first)) << 64)
    }
}

impl<K: Vectors, S: Fronts<K>> Flood<S> for K {
    /// Where a run of 1, 2 and 4 steps may end.
    type Open = [S::Fronts; 3];

    #[inline(always)]
    fn open(self, empty: S) -> Self::Open {
        let [a, b, c, d] = directions(empty);
        let one = S::fronts(self, [a.1, b.1, c.1, d.1], [a.2, b.2, c.2, d.2]);
        let two = S::advance(self, one, 1, one);
        [one, two, S::advance(self, two, 2, two)]
    }

    #[inline(always)]
    fn slides(self, open: &Self::Open, from: S) -> S {
        let mut reach = S::advance(self, S::fronts(self, [from; 4], [from; 4]), 1, open[0]);
        reach = S::or(self, reach, S::advance(self, reach, 1, open[0]));
        reach = S::or(self, reach, S::advance(self, reach, 2, open[1]));
        reach = S::or(self, reach, S::advance(self, reach, 4, open[2]));
        if S::SIZE > 9 {
            reach = S::or(self, reach, S::advance(self, reach, 1, open[0]));
        }
        S::union(self, reach)
    }

    #[inline(always)]
    fn rings<F: FnMut(S)>(self, open: &Self::Open, from: S, mut visit: F) {
        let mut fronts = S::fronts(self, [from; 4], [from; 4]);
        loop {
            fronts = S::advance(self, fronts, 1, open[0]);
            let ring = S::union(self, fronts);
            if ring.is_empty() {
                return;
            }
            visit(ring);
        }
    }
}
