//! Once no empty square is contested, each side only has to make as many moves as it can.

use super::judge::Judge;
use crate::games::amazons::board::{Board, Steps};
use crate::games::amazons::evaluator::{POINT, Scored, WON};
use crate::search::deepening::RootMove;
use std::collections::HashMap;

/// The nodes for one region, beyond which the longest filling so far has to do.
const NODES: u32 = 20_000;
/// What a spare move is worth while the counts are not proven.
const SPARE_MOVE: i32 = 40 * POINT;

/// The longest filling found for one side.
struct Filling {
    moves: i32,
    /// No filling is longer than this.
    upper_bound: i32,
    first: Option<Steps>,
}

/// A search for the longest run of moves in one region.
struct Filler<'a, 'b, S> {
    /// The squares beside the other side's amazons. A guard that leaves one has to shut it behind itself.
    gates: S,
    /// Positions from which fewer than so many moves can be made.
    short_of: HashMap<u64, i32>,
    nodes: u32,
    is_budgeted: bool,
    judge: &'a mut Judge<'b, S>,
}

impl<'a, 'b, S: Scored> Filler<'a, 'b, S> {
    fn is_spent(&self) -> bool {
        self.nodes > NODES || (self.judge.counter.stopped && self.is_budgeted)
    }

    /// The first move of a run of `wanted` moves.
    fn run_of(&mut self, board: Board<S>, wanted: i32) -> Option<Steps> {
        let hash = board.hash();
        if self.is_spent()
            || self
                .short_of
                .get(&hash)
                .is_some_and(|&short_of| short_of <= wanted)
        {
            return None;
        }
        self.nodes += 1;
        self.judge.counter.count();
        let mut moves: Vec<(i32, Steps)> = self.moves(board).collect();
        moves.sort_unstable();
        for (_, steps) in moves {
            let next = board.after(steps).passed();
            let next = Board {
                empty: next.mover.region(next.empty) ^ next.mover,
                ..next
            };
            if wanted == 1
                || (next.empty.len() >= wanted - 1 && self.run_of(next, wanted - 1).is_some())
            {
                return Some(steps);
            }
        }
        self.short_of.insert(hash, wanted);
        None
    }

    /// Moves with their costs. An arrow is best spent on a square with few neighbours, near its amazon.
    fn moves(&self, board: Board<S>) -> impl Iterator<Item = (i32, Steps)> {
        let gates = self.gates;
        let is_safe =
            move |&[from, _, arrow]: &Steps| from == arrow || (gates & S::of(from)).is_empty();
        board.moves().filter(is_safe).map(move |steps| {
            let next = board.after(steps);
            let room = |square: u8| (S::of(square).spread() & (next.empty | next.opponent)).len();
            (4 * room(steps[2]) + room(steps[1]), steps)
        })
    }
}

fn fill_side<S: Scored>(board: Board<S>, is_budgeted: bool, judge: &mut Judge<S>) -> Filling {
    let mut total = Filling {
        moves: 0,
        upper_bound: 0,
        first: None,
    };
    let mut amazons = board.mover;
    let mut is_sure = false;
    while let Some(amazon) = amazons.each().next() {
        let region = S::of(amazon).region(board.empty | board.mover);
        amazons = amazons & !region;
        let own = Board {
            mover: board.mover & region,
            opponent: S::NONE,
            empty: board.empty & region,
        };
        let mut filler = Filler {
            gates: board.opponent.spread(),
            short_of: HashMap::new(),
            nodes: 0,
            is_budgeted,
            judge: &mut *judge,
        };
        let mut upper_bound = own.empty.len();
        let mut found = None;
        for wanted in (1..=own.empty.len()).rev() {
            filler.nodes = 0;
            found = filler.run_of(own, wanted).map(|first| (wanted, first));
            if found.is_some() {
                break;
            }
            upper_bound -= i32::from(upper_bound == wanted && !filler.is_spent());
            // A search that gave up has proven nothing, so its entries go.
            if filler.is_spent() {
                filler.short_of.clear();
            }
        }
        let (moves, first) = found.map_or(
            (0, filler.moves(own).min().map(|cheapest| cheapest.1)),
            |found| (found.0, Some(found.1)),
        );
        total.moves += moves;
        total.upper_bound += upper_bound;
        // A region that is not yet understood can wait.
        if first.is_some() && !is_sure {
            total.first = first;
            is_sure = moves == upper_bound;
        }
    }
    total
}

/// The best move of a board whose regions are sealed, and how many moves the mover has left.
pub(super) struct Verdict {
    pub(super) best: RootMove<Steps>,
    pub(super) moves: u32,
}

/// `None` if the regions are not sealed. Only a search that `is_budgeted` heeds a stop; a depth does not limit it.
pub(super) fn fill<S: Scored>(
    board: Board<S>,
    is_budgeted: bool,
    judge: &mut Judge<S>,
) -> Option<Verdict> {
    let [own, other] = [board.mover, board.opponent].map(|amazons| amazons.region(board.empty));
    if !(own & other).is_empty() {
        return None;
    }
    let own = fill_side(board, is_budgeted, judge);
    let other = fill_side(board.passed(), is_budgeted, judge);
    // A guard that steps aside could change the counts, so where amazons touch only the squares are a limit.
    let apart = (board.mover.spread() & board.opponent).is_empty();
    let other_bound = if apart {
        other.upper_bound
    } else {
        (board.opponent.region(board.empty) & board.empty).len()
    };
    let own_bound = if apart {
        own.upper_bound
    } else {
        (board.mover.region(board.empty) & board.empty).len()
    };
    let score = if own.moves > other_bound {
        WON
    } else if other.moves >= own_bound {
        -WON
    } else {
        (SPARE_MOVE * (own.moves - other.moves) - SPARE_MOVE / 2).clamp(POINT - WON, WON - POINT)
    };
    let exact = score.abs() == WON;
    Some(Verdict {
        best: RootMove {
            played: own.first?,
            score,
            exact,
        },
        moves: own.moves as u32,
    })
}
