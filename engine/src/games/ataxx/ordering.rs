//! The three rows of a move: what it takes, what it leaves open, and where and when it is made.

use super::board::{SIZE, Square, reach, spread};
use super::rules::{Move, Position};

/// A square has 0 to 8 neighbours of a kind.
pub(super) const COUNTS: usize = 9;
/// A square's empty neighbours are none, one, or more.
pub(super) const OPENNESS: usize = 3;
/// The opponent cannot reach a square, can jump to it, or can put a new stone there.
pub(super) const THREATS: usize = 3;
/// The squares, up to symmetry.
const PLACES: usize = 10;
/// The empty squares are 1, 2, 3, up to 7, up to 15, up to 31, or more.
const PHASES: usize = 7;
/// By whether it is a jump, its captures, and the own stones and empty squares beside its target.
const TARGET_ROWS: usize = 2 * COUNTS * COUNTS * OPENNESS;
pub(super) const FIRST_SOURCE: usize = TARGET_ROWS;
/// For a jump, by the threat to the square that it leaves, the own stones beside that, and its captures.
pub(super) const SOURCE_ROWS: usize = THREATS * COUNTS * COUNTS;
/// For a new stone, by the phase and its captures.
const FIRST_NEW_STONE: usize = FIRST_SOURCE + SOURCE_ROWS;
/// By whether it is a jump, the threat to its target, the target's place, and the phase.
const FIRST_PLACE: usize = FIRST_NEW_STONE + PHASES * COUNTS;
pub(super) const ROWS: usize = FIRST_PLACE + 2 * THREATS * PLACES * PHASES;

#[inline(always)]
fn count(squares: u64) -> usize {
    squares.count_ones() as usize
}

#[inline(always)]
fn place(square: Square) -> usize {
    let [x, y] = square.coordinates();
    let from_edge = |at: usize| at.min((SIZE - 1).saturating_sub(at));
    let high = from_edge(x).max(from_edge(y));
    high * (high + 1) / 2 + from_edge(x).min(from_edge(y))
}

/// What all moves to one square share.
struct Target {
    square: Square,
    captured: u64,
    /// The rows of a new stone there.
    rows: [usize; 3],
}

#[inline(always)]
pub(super) fn write_rows(position: &Position, moves: &[Move], out: &mut Vec<[u32; 3]>) {
    let Position {
        mover,
        opponent,
        empty,
        ..
    } = *position;
    let phase = match count(empty) {
        empties @ 0..=3 => empties.saturating_sub(1),
        empties => empties.ilog2() as usize + 1,
    };
    let beside_opponent = spread(opponent);
    let in_reach = reach(opponent);
    let target_of = |square: Square| {
        let captured = square.near() & opponent;
        let own = count(square.near() & mover);
        let openness = count(square.near() & empty).min(OPENNESS - 1);
        let threat = count(in_reach & square.bit()) + count(beside_opponent & square.bit());
        let rows = [
            (count(captured) * COUNTS + own) * OPENNESS + openness,
            FIRST_NEW_STONE + phase * COUNTS + count(captured),
            FIRST_PLACE + (threat * PLACES + place(square)) * PHASES + phase,
        ];
        Target {
            square,
            captured,
            rows,
        }
    };
    let mut target = target_of(Move::PASS.to);
    out.reserve(moves.len());
    for &played in moves {
        if played.to != target.square {
            target = target_of(played.to);
        }
        let mut rows = target.rows;
        if played.is_jump() {
            let from = played.from;
            let left = opponent ^ target.captured;
            let exposed = count(from.near() & (mover | target.captured));
            let threat = if from.near() & left != 0 {
                2
            } else {
                usize::from(from.far() & left != 0)
            };
            rows[0] += TARGET_ROWS / 2;
            rows[1] = FIRST_SOURCE + (threat * COUNTS + exposed) * COUNTS + count(target.captured);
            rows[2] += THREATS * PLACES * PHASES;
        }
        out.push([rows[0] as u32, rows[1] as u32, rows[2] as u32]);
    }
}
