//! The features of a slide and of an arrow. Each has three rows, whose weights add up to its logit.

use super::board::{Board, Squares};
use super::flood::Flood;

/// Parts of the game with rows of their own.
const PHASES: usize = 3;
/// The number of values of each of a slide's features, and then of an arrow's.
const COUNTS: [usize; 6] = [
    7 * 6 * 4 * 4 * 2,
    9 * 3 * 2 * 8 * 4,
    4 * 4 * 4 * 2 * 6,
    7 * 5 * 2 * 6,
    9 * 5 * 3 * 3,
    4 * 4 * 4 * 3 * 2,
];
const PHASE_ROWS: usize = COUNTS[0] + COUNTS[1] + COUNTS[2] + COUNTS[3] + COUNTS[4] + COUNTS[5];
pub(super) const MOVE_ROWS: usize = PHASES * PHASE_ROWS;

/// For the eight squares around one, row by row: the number of groups that the empty ones fall into.
static GAPS: [u8; 256] = {
    const TOUCHING: [u8; 8] = [0x0a, 0x1d, 0x12, 0x63, 0xc6, 0x48, 0xb8, 0x50];
    let mut gaps = [0; 256];
    let mut pattern = 1usize;
    while pattern < 256 {
        let mut group = pattern & pattern.wrapping_neg();
        let mut turn = 0;
        while turn < 64 {
            group |= if (group >> (turn % 8)) & 1 == 1 {
                TOUCHING[turn % 8] as usize & pattern
            } else {
                0
            };
            turn += 1;
        }
        gaps[pattern] = 1 + gaps[pattern ^ group];
        pattern += 1;
    }
    gaps
};

#[inline(always)]
fn has<S: Squares>(squares: S, square: u8) -> usize {
    usize::from(!(squares & S::of(square)).is_empty())
}

#[inline(always)]
fn at_most<S: Squares>(squares: S, most: usize) -> usize {
    (squares.len() as usize).min(most)
}

/// How many of these limits a count reaches.
#[inline(always)]
fn band<const N: usize>(count: i32, limits: [i32; N]) -> usize {
    limits.iter().filter(|&&limit| count >= limit).count()
}

/// The king moves from one square to another on an empty board.
#[inline(always)]
fn distance<S: Squares>(one: u8, other: u8) -> usize {
    let one = usize::from(one);
    let other = usize::from(other);
    (one % S::SIZE)
        .abs_diff(other % S::SIZE)
        .max((one / S::SIZE).abs_diff(other / S::SIZE))
}

/// The squares within one, two and three king moves of some amazons.
#[derive(Clone, Copy)]
struct Rings<S>([S; 3]);

impl<S: Squares> Rings<S> {
    #[inline(always)]
    fn new(amazons: S, empty: S) -> Rings<S> {
        let one = amazons.spread();
        let two = one | (one & empty).spread();
        Rings([one, two, two | (two & empty).spread()])
    }

    /// From 0 for four moves or more, to 3 for one.
    #[inline(always)]
    fn nearness(self, square: u8) -> usize {
        has(self.0[0], square) + has(self.0[1], square) + has(self.0[2], square)
    }
}

/// Where the opponent can go.
struct Opponent<S> {
    /// The squares that one of its amazons reaches, that two do, and that it reaches in two moves.
    once: S,
    twice: S,
    soon: S,
    rings: Rings<S>,
}

impl<S: Squares> Opponent<S> {
    #[inline(always)]
    fn new<K: Flood<S>>(kernel: K, open: &K::Open, board: Board<S>) -> Opponent<S> {
        let mut once = S::NONE;
        let mut twice = S::NONE;
        for amazon in board.opponent.each() {
            let reach = kernel.slides(open, S::of(amazon));
            twice = twice | (once & reach);
            once = once | reach;
        }
        Opponent {
            once,
            twice,
            soon: once | kernel.slides(open, once),
            rings: Rings::new(board.opponent, board.empty),
        }
    }

    /// From 0 for a square that is far from it, to 3 for one that two of its amazons reach.
    #[inline(always)]
    fn hold(&self, square: u8) -> usize {
        has(self.soon, square) + has(self.once, square) + has(self.twice, square)
    }
}

/// The rows of three features, which are those of `COUNTS` from `first` on.
#[inline(always)]
fn rows<S: Squares>(board: Board<S>, first: usize, values: [usize; 3]) -> [u32; 3] {
    let phase = (board.arrows() * 7 / (S::SIZE * S::SIZE)).min(PHASES - 1);
    let start = phase * PHASE_ROWS + COUNTS[..first].iter().sum::<usize>();
    let second = start + COUNTS[first];
    let third = start + COUNTS[first] + COUNTS[first + 1];
    [
        (start + values[0]) as u32,
        (second + values[1]) as u32,
        (third + values[2]) as u32,
    ]
}

/// Calls `visit` with the squares that each slide leaves and lands on, and its rows.
#[inline(always)]
pub(super) fn each_slide<S: Squares, K: Flood<S>, F: FnMut(u8, u8, [u32; 3])>(
    kernel: K,
    board: Board<S>,
    mut visit: F,
) {
    let open = &kernel.open(board.empty);
    let empty = board.empty;
    let opponent = Opponent::new(kernel, open, board);
    let own_reach = kernel.slides(open, board.mover);
    for from in board.mover.each() {
        let reach = kernel.slides(open, S::of(from));
        let others = board.mover ^ S::of(from);
        let rings = Rings::new(others, empty);
        let covered = kernel.slides(open, others);
        let room =
            at_most(S::of(from).spread() & empty, 6) * 6 + band(reach.len(), [3, 6, 10, 14, 19]);
        let amazon = (room * 4 + opponent.rings.nearness(from)) * 2
            + usize::from(!(reach & opponent.soon).is_empty());
        for to in reach.each() {
            let around = S::of(to).spread() ^ S::of(to);
            let onward = kernel.slides(open, S::of(to));
            let inset = |place: usize| place.min(S::SIZE - 1 - place);
            let ring = inset(usize::from(to) % S::SIZE)
                .min(inset(usize::from(to) / S::SIZE))
                .min(3);
            let beside = (at_most(around & empty, 8) * 3 + at_most(around & board.opponent, 2)) * 2
                + at_most(around & others, 1);
            let place = (beside * 8 + band(onward.len(), [3, 5, 8, 11, 14, 18, 23])) * 4 + ring;
            let race = ((opponent.hold(to) * 4 + opponent.rings.nearness(to)) * 4
                + rings.nearness(to))
                * 2
                + has(covered, to);
            let gain = band((onward & !own_reach).len(), [1, 3, 5, 8, 12]);
            let length = distance::<S>(from, to).min(4) - 1;
            visit(
                from,
                to,
                rows(board, 0, [amazon * 4 + length, place, race * 6 + gain]),
            );
        }
    }
}

/// Calls `visit` with each square that the arrow can go to after this slide, and its rows.
#[inline(always)]
pub(super) fn each_arrow<S: Squares, K: Flood<S>, F: FnMut(u8, [u32; 3])>(
    kernel: K,
    board: Board<S>,
    (from, to): (u8, u8),
    mut visit: F,
) {
    let slide = S::of(from) | S::of(to);
    let board = Board {
        mover: board.mover ^ slide,
        empty: board.empty ^ slide,
        ..board
    };
    let open = &kernel.open(board.empty);
    let empty = board.empty;
    let opponent = Opponent::new(kernel, open, board);
    let rings = Rings::new(board.mover, empty);
    let own_reach = kernel.slides(open, board.mover);
    let covered = kernel.slides(open, board.mover ^ S::of(to));
    for arrow in kernel.slides(open, S::of(to)).each() {
        let shut = &kernel.open(empty ^ S::of(arrow));
        let around = S::of(arrow).spread() ^ S::of(arrow);
        let denied = band(
            (opponent.once ^ kernel.slides(shut, board.opponent)).len(),
            [1, 2, 3, 4, 6, 8],
        );
        let lost = band(
            (own_reach ^ kernel.slides(shut, board.mover)).len(),
            [2, 3, 4, 6],
        );
        let mut tightest = 0;
        for amazon in (around & board.opponent).each() {
            tightest = tightest.max(6 - at_most(S::of(amazon).spread() & empty, 5));
        }
        let effect = ((denied * 5 + lost) * 2 + usize::from(arrow == from)) * 6 + tightest;
        let block = (((around & empty).into() << (S::SIZE + 1)) >> arrow) as usize;
        let middle = block >> S::SIZE;
        let low = block >> (2 * S::SIZE);
        let gaps =
            usize::from(GAPS[(block & 7) | (middle & 1) << 3 | (middle & 4) << 2 | (low & 7) << 5]);
        let beside = at_most(around & board.opponent, 2) * 3 + at_most(around & board.mover, 2);
        let place = (at_most(around & empty, 8) * 5 + gaps) * 9 + beside;
        let race =
            (opponent.hold(arrow) * 4 + opponent.rings.nearness(arrow)) * 4 + rings.nearness(arrow);
        let length = distance::<S>(to, arrow).min(3) - 1;
        visit(
            arrow,
            rows(
                board,
                3,
                [effect, place, (race * 3 + length) * 2 + has(covered, arrow)],
            ),
        );
    }
}
