//! The terms of the evaluation, from queen and king distances. The trainer and the search both get them here.

use super::board::{Board, Squares};
use super::flood::Flood;
use super::race::{LONGEST_LEAD, Races, king_race, queen_race};
use super::{blocks, roles};

/// The value of a feature that is simply there.
pub(super) const ONE: i32 = 1024;
/// The value of one square. Eight make 1, which keeps counts near the size of the other features.
pub(super) const SQUARE: i32 = ONE / 8;
/// The values of a role and of a block. A position has dozens of each, which together should not drown the other terms.
const ROLE: i32 = ONE / 2;
const BLOCK: i32 = ONE / 4;

#[derive(Clone, Copy)]
pub(super) enum Term {
    Mover,
    Queen,
    King,
    QueenCloseness,
    KingCloseness,
    Mobility,
    Ties,
    Confinement,
    Distances,
    Leads,
    Amazons,
    Squares,
    Roles,
    Blocks,
}

/// Kinds of amazon: whether it reaches a square that the other side can, by its liberties, by its moves.
const AMAZON_KINDS: usize = 2 * 6 * 8;
/// The squares of 10x10 up to symmetry, which include those of 8x8.
const SQUARE_KINDS: usize = 15;

/// The name of each term and its number of rows. See docs/games/amazons.md.
pub(super) const TERMS: [(&str, usize); 14] = [
    ("mover", 1),
    ("queen", 1),
    ("king", 1),
    ("queen-closeness", 1),
    ("king-closeness", 1),
    ("mobility", 1),
    ("ties", 2),
    ("confinement", 1),
    ("distances", 15),
    ("leads", 6),
    ("amazons", 2 * AMAZON_KINDS),
    ("squares", 2 * SQUARE_KINDS),
    ("roles", roles::ROWS),
    ("blocks", blocks::ROWS),
];

/// The first row of each term, and last the number of rows.
pub(super) const FIRST_ROWS: [usize; TERMS.len() + 1] = {
    let mut rows = [0; TERMS.len() + 1];
    let mut term = 0;
    while term < TERMS.len() {
        rows[term + 1] = rows[term] + TERMS[term].1;
        term += 1;
    }
    rows
};

/// Which terms a model has.
#[derive(Clone, Copy)]
pub(super) struct Terms(pub(super) [bool; TERMS.len()]);

/// The room around the squares that `amazons` reach, over the length of the slide there.
#[inline(always)]
fn mobility<S: Squares, K: Flood<S>>(kernel: K, open: &K::Open, amazons: S, empty: S) -> i32 {
    const SHARES: [i32; 9] = [128, 64, 43, 32, 26, 21, 18, 16, 14];
    let mut sum = 0;
    let mut steps = 0;
    kernel.rings(
        open,
        amazons,
        #[inline(always)]
        |ring| {
            sum += SHARES[steps] * (ring.spread() & empty).len();
            steps += 1;
        },
    );
    sum
}

/// Over each amazon, 100 / (10 + s), where s sums the liberties of the squares that it reaches over their distance.
#[inline(always)]
fn confinement<S: Squares, K: Flood<S>>(kernel: K, open: &K::Open, amazons: S, empty: S) -> i32 {
    // A multiple of every distance.
    const WHOLE: i32 = 2520;
    let mut sum = 0;
    for amazon in amazons.each() {
        let mut room = 0;
        let mut steps = 0;
        kernel.rings(
            open,
            S::of(amazon),
            #[inline(always)]
            |ring| {
                steps += 1;
                room += WHOLE / steps
                    * ring
                        .each()
                        .map(|square| (S::of(square).spread() & empty).len() - 1)
                        .sum::<i32>();
            },
        );
        sum += SQUARE * 100 * WHOLE / (10 * WHOLE + room);
    }
    sum
}

/// A square's number among those that are no images of each other.
#[inline(always)]
fn square_kind(square: usize, size: usize) -> usize {
    let inset = |place: usize| place.min(size - 1 - place);
    let x = inset(square % size);
    let y = inset(square / size);
    x.max(y) * (x.max(y) + 1) / 2 + x.min(y)
}

/// An amazon's number among [`AMAZON_KINDS`], from its square and those that it slides to.
#[inline(always)]
fn amazon_kind<S: Squares>((amazon, reach): (u8, S), empty: S, contested: S) -> usize {
    const BY_MOVES: [usize; 19] = [0, 0, 1, 2, 2, 3, 3, 4, 4, 4, 5, 5, 5, 5, 6, 6, 6, 6, 7];
    let liberties = (S::of(amazon).spread() & empty).len();
    let is_active = usize::from(!(reach & contested).is_empty());
    (6 * is_active + liberties.min(5) as usize) * 8 + BY_MOVES[reach.len().min(18) as usize]
}

impl Terms {
    /// A model has the rows of all terms up to its last one, and at least up to `squares`.
    pub(super) fn rows(self) -> usize {
        let last = self.0.iter().rposition(|&has| has).unwrap_or(0);
        FIRST_ROWS[last.max(Term::Squares as usize) + 1]
    }

    /// Calls `visit` with the row and value of each feature.
    #[inline(always)]
    pub(super) fn each<S: Squares, K: Flood<S>, F: FnMut(usize, i32)>(
        self,
        kernel: K,
        board: Board<S>,
        mut visit: F,
    ) {
        let has = |term: Term| self.0[term as usize];
        let first = |term: Term| FIRST_ROWS[term as usize];
        let open = &kernel.open(board.empty);
        let empty = board.empty;
        let (queen, closeness) = queen_race(kernel, open, board);
        let (king, leads, far_ahead) = king_race(board, queen.within[2]);
        let plain = [
            (Term::Mover, ONE),
            (Term::Queen, queen.territory()),
            (Term::King, king.territory()),
            (Term::QueenCloseness, closeness),
            (Term::KingCloseness, SQUARE * leads / LONGEST_LEAD as i32),
        ];
        for &(term, value) in &plain {
            if has(term) {
                visit(first(term), value);
            }
        }
        if has(Term::Mobility) {
            let own = mobility(kernel, open, board.mover, empty);
            visit(
                first(Term::Mobility),
                (own - mobility(kernel, open, board.opponent, empty)) / 4,
            );
        }
        if has(Term::Ties) {
            visit(first(Term::Ties), queen.ties());
            visit(first(Term::Ties) + 1, king.ties());
        }
        if has(Term::Confinement) {
            let other = confinement(kernel, open, board.opponent, empty);
            visit(
                first(Term::Confinement),
                other - confinement(kernel, open, board.mover, empty),
            );
        }
        if has(Term::Distances) {
            let [near, second, all] = queen.within;
            let bands = |side: usize| {
                [
                    near[side],
                    second[side] ^ near[side],
                    all[side] ^ second[side],
                    empty ^ all[side],
                ]
            };
            let own = bands(0);
            let other = bands(1);
            for index in 0..15 {
                visit(
                    first(Term::Distances) + index,
                    SQUARE * (own[index / 4] & other[index % 4]).len(),
                );
            }
        }
        let contested = queen.contested();
        if has(Term::Leads) {
            for (side, &far_ahead) in far_ahead.iter().enumerate() {
                let by_king = king.first[side] & contested;
                let by_queen = queen.first[side];
                for (index, squares) in [by_king & by_queen, far_ahead, far_ahead & by_queen]
                    .iter()
                    .enumerate()
                {
                    visit(
                        first(Term::Leads) + 3 * side + index,
                        SQUARE * squares.len(),
                    );
                }
            }
        }
        let races = Races {
            queen,
            king,
            far_ahead,
        };
        for (side, &amazons) in [board.mover, board.opponent].iter().enumerate() {
            // A side has at most four amazons.
            let mut team = [(0, S::NONE); 4];
            for (member, amazon) in team.iter_mut().zip(amazons.each()) {
                if has(Term::Amazons) || has(Term::Roles) {
                    *member = (amazon, kernel.slides(open, S::of(amazon)));
                }
                if has(Term::Amazons) {
                    let kind = amazon_kind(*member, empty, contested);
                    visit(first(Term::Amazons) + side * AMAZON_KINDS + kind, ONE);
                }
                if has(Term::Squares) {
                    let kind = square_kind(amazon.into(), S::SIZE);
                    visit(first(Term::Squares) + side * SQUARE_KINDS + kind, ONE);
                }
            }
            if has(Term::Roles) {
                roles::each(
                    kernel,
                    open,
                    board,
                    &races,
                    (side, team),
                    #[inline(always)]
                    |row| visit(first(Term::Roles) + row, ROLE),
                );
            }
        }
        if has(Term::Blocks) {
            blocks::each(
                board,
                &races,
                #[inline(always)]
                |row| visit(first(Term::Blocks) + row, BLOCK),
            );
        }
    }
}
