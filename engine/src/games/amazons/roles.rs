//! What each amazon does for its side. The sums over a side cannot tell that one amazon is idle, or has two jobs.

use super::board::{Board, Squares};
use super::flood::Flood;
use super::race::Races;

/// The kinds of each role.
const KINDS: usize = 6 * 6 * 6 * 4;
const ROLES: [&str; 3] = ["front", "home", "raid"];
pub(super) const ROWS: usize = 2 * ROLES.len() * KINDS;

/// The least count of each band after the first.
const LEAST: [u8; 5] = [1, 2, 4, 7, 11];
static BANDS: [u8; 129] = {
    let mut bands = [0; 129];
    let mut count = 1;
    while count < bands.len() {
        let below = bands[count - 1] as usize;
        let is_next = below < LEAST.len() && LEAST[below] as usize == count;
        bands[count] = below as u8 + is_next as u8;
        count += 1;
    }
    bands
};

/// The number of three counts by their bands, and of a fourth up to 3.
#[inline(always)]
fn kind([first, second, third, fourth]: [i32; 4]) -> usize {
    let band = |count: i32| usize::from(BANDS[count as usize]);
    ((band(first) * 6 + band(second)) * 6 + band(third)) * 4 + fourth.min(3) as usize
}

/// Each set without the squares that are also in another.
#[inline(always)]
fn unshared<S: Squares>([a, b, c, d]: [S; 4]) -> [S; 4] {
    let shared = (a & b) | (c & d) | ((a | b) & (c | d));
    [a & !shared, b & !shared, c & !shared, d & !shared]
}

/// Calls `visit` with the three rows of each amazon of one side. `team` has their squares, and those that they slide to.
#[inline(always)]
pub(super) fn each<S: Squares, K: Flood<S>, F: FnMut(usize)>(
    kernel: K,
    open: &K::Open,
    board: Board<S>,
    races: &Races<S>,
    (side, team): (usize, [(u8, S); 4]),
    mut visit: F,
) {
    let Races {
        queen,
        king,
        far_ahead,
    } = races;
    let enemy = 1 - side;
    let amazons = [board.mover, board.opponent];
    let contested = queen.contested();
    let mut in_one = [S::NONE; 4];
    let mut in_two = [S::NONE; 4];
    for (index, &(_, reach)) in team.iter().enumerate() {
        in_one[index] = reach;
        in_two[index] = reach | kernel.slides(open, reach);
    }
    let alone_in_one = unshared(in_one);
    let alone_in_two = unshared(in_two);
    for (index, &(amazon, reach)) in team.iter().enumerate().take(amazons[side].len() as usize) {
        let liberties = S::of(amazon).spread() & board.empty;
        let near = liberties.spread();
        let front = [
            (alone_in_two[index] & contested).len(),
            (reach & queen.within[0][enemy]).len(),
            (near & king.first[side] & contested).len(),
            (near & amazons[enemy]).len(),
        ];
        let home = [
            in_two[index].len() / 3,
            (alone_in_two[index] & queen.first[side]).len(),
            (reach & !queen.within[1][enemy]).len(),
            (liberties & !queen.within[0][enemy]).len(),
        ];
        let raid = [
            (reach & king.first[enemy]).len(),
            (alone_in_two[index] & far_ahead[enemy]).len(),
            alone_in_one[index].len(),
            (near & (amazons[side] ^ S::of(amazon))).len(),
        ];
        let first = side * ROLES.len() * KINDS;
        visit(first + kind(front));
        visit(first + KINDS + kind(home));
        visit(first + 2 * KINDS + kind(raid));
    }
}

/// One of the rows in words.
pub(super) fn describe(row: usize) -> String {
    let side = ["mover", "opponent"][row / KINDS / ROLES.len()];
    let role = ROLES[row / KINDS % ROLES.len()];
    let least = |band: usize| band.checked_sub(1).map_or(0, |band| LEAST[band]);
    let [first, second, third] = [144, 24, 4].map(|step| least(row / step % 6));
    format!(
        "the {side}'s {role}, from {first}, {second}, {third} and {}",
        row % 4
    )
}
