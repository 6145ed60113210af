//! Who gets to each square first, by queen moves and by king moves.

use super::board::{Board, Squares};
use super::flood::Flood;
use super::terms::SQUARE;

/// A lead in king moves counts up to this.
pub(super) const LONGEST_LEAD: usize = 6;

/// Who gets where first by one kind of move. Pairs hold the mover's squares and then the opponent's.
pub(super) struct Race<S> {
    /// The squares within 1 move, within 2, and within any number.
    pub(super) within: [[S; 2]; 3],
    pub(super) first: [S; 2],
}

impl<S: Squares> Race<S> {
    #[inline(always)]
    pub(super) fn territory(&self) -> i32 {
        SQUARE * (self.first[0].len() - self.first[1].len())
    }

    /// The squares that both sides reach.
    #[inline(always)]
    pub(super) fn contested(&self) -> S {
        self.within[2][0] & self.within[2][1]
    }

    #[inline(always)]
    pub(super) fn ties(&self) -> i32 {
        SQUARE * (self.contested() & !self.first[0] & !self.first[1]).len()
    }
}

/// The race by queen moves, and the sum of 2 / 2^distance, less the opponent's.
#[inline(always)]
pub(super) fn queen_race<S: Squares, K: Flood<S>>(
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
pub(super) fn king_race<S: Squares>(board: Board<S>, reachable: [S; 2]) -> (Race<S>, i32, [S; 2]) {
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

/// Both races on one board.
pub(super) struct Races<S> {
    pub(super) queen: Race<S>,
    pub(super) king: Race<S>,
    /// The contested squares that each side leads by 2 king moves or more.
    pub(super) far_ahead: [S; 2],
}
