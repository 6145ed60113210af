//! Groups: a side's stones and the points that only it can use, as far as they are connected.
//!
//! A group that fills its points becomes one chain, which has to keep a liberty. So it has a move fewer than it has points,
//! unless a dead point gives it that liberty for good. No pattern of a few points shows that.

use super::rules::{GRID, Position, chain};

/// How many values are told apart: of a group's points, and of its dead, foreign and shared liberties.
const VALUES: [usize; 4] = [7, 2, 3, 7];
pub(super) const ROWS: usize = 2 * VALUES[0] * VALUES[1] * VALUES[2] * VALUES[3];

/// A group that has a point.
pub(super) struct Group {
    /// 0 for the mover's.
    pub(super) side: usize,
    /// Its points, and the points beside it that neither side, only the other side and both sides can use.
    counts: [u32; 4],
}

impl Group {
    /// The moves that it can make on its own points, whatever the other side does.
    #[inline(always)]
    pub(super) fn spare_moves(&self) -> i32 {
        let [points, dead, ..] = self.counts;
        points as i32 - i32::from(dead == 0)
    }

    #[inline(always)]
    pub(super) fn row(&self) -> usize {
        let append = |row: usize, (count, values): (&u32, usize)| {
            row * values + (*count as usize).min(values - 1)
        };
        self.counts.iter().zip(VALUES).fold(self.side, append)
    }
}

/// Calls `visit` with each group. `legal` has the points on which the mover and the opponent may play.
#[inline(always)]
pub(super) fn each<F: FnMut(Group)>(position: &Position, legal: [u128; 2], mut visit: F) {
    let stones = [position.stones.mover, position.stones.opponent];
    let dead = position.empty() & !(legal[0] | legal[1]);
    let shared = legal[0] & legal[1];
    for side in 0..2 {
        let points = legal[side] ^ shared;
        let foreign = legal[1 - side] ^ shared;
        let mut seeds = points;
        while seeds != 0 {
            let group = chain(seeds & seeds.wrapping_neg(), stones[side] | points);
            let around = GRID.neighbours(group);
            seeds &= !group;
            let counts = [
                (group & points).count_ones(),
                (around & dead).count_ones(),
                (around & foreign).count_ones(),
                (around & shared).count_ones(),
            ];
            visit(Group { side, counts });
        }
    }
}

/// One of the rows in words.
pub(super) fn describe(mut row: usize) -> String {
    let mut counts = [const { String::new() }; 4];
    for (count, values) in counts.iter_mut().zip(VALUES).rev() {
        let more = if row % values == values - 1 { "+" } else { "" };
        *count = format!("{}{more}", row % values);
        row /= values;
    }
    let [points, dead, foreign, shared] = counts;
    let [own, other] = [["mine", "theirs"], ["theirs", "mine"]][row];
    format!("{points} {own} beside {dead} dead, {foreign} {other} and {shared} shared")
}
