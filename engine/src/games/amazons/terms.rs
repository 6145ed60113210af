//! The terms of the evaluation, from queen and king distances. The trainer and the search both get them here.

use super::board::{Board, Squares};
use super::flood::Flood;

/// The value of a feature that is simply there.
pub(super) const ONE: i32 = 1024;
/// The value of one square. Eight make 1, which keeps counts near the size of the other features.
pub(super) const SQUARE: i32 = ONE / 8;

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
}

/// Kinds of amazon: whether it reaches a square that the other side can, by its liberties, by its moves.
const AMAZON_KINDS: usize = 2 * 6 * 8;
/// The squares of 10x10 up to symmetry, which include those of 8x8.
const SQUARE_KINDS: usize = 15;

/// The name of each term and its number of rows. All rows exist in every model. See docs/games/amazons.md.
pub(super) const TERMS: [(&str, usize); 12] = [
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

/// A lead in king moves counts up to this.
const LONGEST_LEAD: usize = 6;

/// Which terms a model has.
#[derive(Clone, Copy)]
pub(super) struct Terms(pub(super) [bool; TERMS.len()]);

/// Who gets where first by one kind of move. Pairs hold the mover's squares and then the opponent's.
struct Race<S> {
    /// The squares within 1 move, within 2, and within any number.
    within: [[S; 2]; 3],
    first: [S; 2],
}

impl<S: Squares> Race<S> {
    #[inline(always)]
    fn territory(&self) -> i32 {
        SQUARE * (self.first[0].len() - self.first[1].len())
    }

    #[inline(always)]
    fn ties(&self) -> i32 {
        SQUARE * (self.within[2][0] & self.within[2][1] & !self.first[0] & !self.first[1]).len()
    }
}

/// The race by queen moves, and the sum of 2 / 2^distance, less the opponent's.
#[inline(always)]
fn queen_race<S: Squares, K: Flood<S>>(
    kernel: K,
    open: &K::Open,
    board: Board<S>,
) -> (Race<S>, i32) {
    let mut race = Race {
        within: [[S::NONE; 2]; 3],
        first: [S::NONE; 2],
    };
    let mut fronts = [board.mover, board.opponent];
    let mut closeness = 0;
    let mut distance = 0;
    loop {
        let [own, other] = race.within[2];
        fronts = [
            kernel.slides(open, fronts[0]) & !own,
            kernel.slides(open, fronts[1]) & !other,
        ];
        let within = [own | fronts[0], other | fronts[1]];
        race.first = [
            race.first[0] | (within[0] & !within[1]),
            race.first[1] | (within[1] & !within[0]),
        ];
        closeness += (SQUARE >> distance.min(8)) * (fronts[0].len() - fronts[1].len());
        race.within[distance.min(2)] = within;
        race.within[2] = within;
        distance += 1;
        // Once nothing borders the fronts, one more fill would only find that out.
        let beyond = (fronts[0].spread() & !within[0]) | (fronts[1].spread() & !within[1]);
        if distance > 1 && (beyond & board.empty).is_empty() {
            return (race, closeness);
        }
    }
}

/// The race by king moves, the sum of the mover's leads, and the squares that each side leads by 2 or more.
#[inline(always)]
fn king_race<S: Squares>(board: Board<S>, reachable: [S; 2]) -> (Race<S>, i32, [S; 2]) {
    let mut race = Race {
        within: [reachable; 3],
        first: [S::NONE; 2],
    };
    let mut own = board.mover;
    let mut other = board.opponent;
    let mut far_ahead = [S::NONE; 2];
    let contested = reachable[0] & reachable[1];
    let mut leads = LONGEST_LEAD as i32 * (reachable[0].len() - reachable[1].len());
    let mut recent = [[S::NONE; 2]; 8];
    for distance in 0.. {
        let before = [own & contested, other & contested];
        if before == [contested; 2] {
            break;
        }
        own = own.spread() & board.empty;
        other = other.spread() & board.empty;
        own = own | before[0];
        other = other | before[1];
        // A square adds 1 for each step at which only one side has it, but only for the first six.
        let ahead = [own & contested & !other, other & contested & !own];
        let old = recent[(distance + 8 - LONGEST_LEAD) % 8];
        leads += (ahead[0] & !old[0]).len() - (ahead[1] & !old[1]).len();
        race.first = [race.first[0] | ahead[0], race.first[1] | ahead[1]];
        far_ahead = [
            far_ahead[0] | (before[0] & !other),
            far_ahead[1] | (before[1] & !own),
        ];
        recent[distance % 8] = [own, other];
    }
    race.first = [
        race.first[0] | (reachable[0] ^ contested),
        race.first[1] | (reachable[1] ^ contested),
    ];
    (race, leads, far_ahead)
}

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

impl Terms {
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
        let contested = queen.within[2][0] & queen.within[2][1];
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
        for (side, amazons) in [board.mover, board.opponent].iter().enumerate() {
            for amazon in if has(Term::Amazons) {
                *amazons
            } else {
                S::NONE
            }
            .each()
            {
                const BY_MOVES: [usize; 19] =
                    [0, 0, 1, 2, 2, 3, 3, 4, 4, 4, 5, 5, 5, 5, 6, 6, 6, 6, 7];
                let reach = kernel.slides(open, S::of(amazon));
                let liberties = (S::of(amazon).spread() & empty).len();
                let is_active = usize::from(!(reach & contested).is_empty());
                let kind = (6 * is_active + liberties.min(5) as usize) * 8
                    + BY_MOVES[reach.len().min(18) as usize];
                visit(first(Term::Amazons) + side * AMAZON_KINDS + kind, ONE);
            }
            for amazon in if has(Term::Squares) {
                *amazons
            } else {
                S::NONE
            }
            .each()
            {
                visit(
                    first(Term::Squares)
                        + side * SQUARE_KINDS
                        + square_kind(amazon.into(), S::SIZE),
                    ONE,
                );
            }
        }
    }
}
