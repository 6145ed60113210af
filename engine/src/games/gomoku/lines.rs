//! The term `lines`: the stones as they lie on each line through a point, and how crowded the point is.
//!
//! A line has too many ways to be for each to be seen often. So it has a second row, for the shapes that it makes,
//! which learns from all lines that make them.

use super::Rule;
use super::board::{Board, CELLS};
use super::choices::CROWDS;
use super::features::{SIDE, THREATS};
use super::shapes::{LINE_SHAPES, Shapes, reach};
use crate::games::digits::unpair;

/// The points on each side that a line has.
const ARM: usize = 4;
/// The ways that those can be: up to four on the board, each empty, the mover's or the opponent's.
const ARMS: usize = 121;
/// Two arms, in any order.
const PAIRS: usize = ARMS * (ARMS + 1) / 2;
/// The point itself can be each of the three, too.
const LINES: usize = 3 * PAIRS;
/// The rows of the shapes follow those of the lines: by the point, the mover's shape and the opponent's.
const FIRST_SHAPE: usize = LINES;
const FIRST_CROWD: usize = FIRST_SHAPE + 3 * 256;
pub(super) const LINE_ROWS: usize = FIRST_CROWD + CROWDS * CROWDS;

/// A slot stands for the rows that always come together. Those of both sides' codes are first.
const FIRST_LINE_SLOT: usize = THREATS;
const FIRST_CROWD_SLOT: usize = FIRST_LINE_SLOT + LINES;
pub(super) const SLOTS: usize = FIRST_CROWD_SLOT + CROWDS * CROWDS;
/// A point has two codes, four lines and a crowd.
pub(super) type PointSlots = [usize; 7];

/// The content of a cell off the board.
const WALL: usize = 3;

/// An arm's contents from the point outwards: 0 for empty, 1 for the mover's and 2 for the opponent's.
fn arm(number: usize) -> [usize; ARM] {
    let mut contents = [WALL; ARM];
    let mut rest = number;
    for content in &mut contents {
        if rest > 0 {
            *content = (rest - 1) % 3;
            rest = (rest - 1) / 3;
        }
    }
    contents
}

/// Each pair's arms, in the order of the pairs' numbers.
fn pairs() -> impl Iterator<Item = [[usize; ARM]; 2]> {
    (0..ARMS).flat_map(|high| (0..=high).map(move |low| [arm(high), arm(low)]))
}

/// A content as the other side sees it, if that is the `view`. The board itself has Black's.
#[inline(always)]
fn seen_by(view: usize, content: usize) -> usize {
    const BY_VIEW: usize = 0b1101_1000_1110_0100;
    (BY_VIEW >> (8 * (view & 1) + 2 * (content & 3))) & 3
}

/// Two arms as the board has them, with two bits a cell.
fn key(view: usize, before: [usize; ARM], after: [usize; ARM]) -> usize {
    let cells = after.iter().rev().chain(&before);
    cells.fold(0, |key, &content| (key << 2) | seen_by(view, content))
}

/// The numbers of the lines, as one side sees them.
pub(super) struct Lines {
    view: usize,
    /// By the key of two arms.
    pair_by_key: Box<[u16; 1 << (4 * ARM)]>,
    /// For each pair, 16 times the mover's shape plus the opponent's, and whether it has a stone.
    pairs: Vec<(usize, bool)>,
}

impl Lines {
    pub(super) fn new(rule: Rule, view: usize) -> Lines {
        let mut lines = Lines {
            view,
            pair_by_key: Box::new([0; 1 << (4 * ARM)]),
            pairs: Vec::with_capacity(PAIRS),
        };
        let shapes = &Shapes::of(rule).lines;
        for ([one, other], pair) in pairs().zip(0..) {
            lines.pair_by_key[key(view, one, other)] = pair;
            lines.pair_by_key[key(view, other, one)] = pair;
            // Where the rule looks one point further, that counts as empty.
            let both = usize::from(shapes[key(view, one, other) << (2 * (reach(rule) - ARM))]);
            let by_color = [both % 16, both / 16];
            let has_stone = one
                .iter()
                .chain(&other)
                .any(|content| matches!(content, 1 | 2));
            lines
                .pairs
                .push((16 * by_color[view] + by_color[1 - view], has_stone));
        }
        lines
    }

    #[inline(always)]
    pub(super) fn slots(&self, board: &Board, cell: usize) -> PointSlots {
        let cell = cell % CELLS;
        let own = self.view & 1;
        let windows = board.windows(cell, ARM);
        let first = FIRST_LINE_SLOT + PAIRS * seen_by(own, (windows[0] >> (2 * ARM)) as usize);
        let line = |direction: usize| {
            let window = windows[direction] as usize;
            first + usize::from(self.pair_by_key[(window & 0xff) | ((window >> 2) & 0xff00)])
        };
        let codes = &board.cells[cell].codes;
        [
            usize::from(codes[own]),
            SIDE + usize::from(codes[1 - own]),
            line(0),
            line(1),
            line(2),
            line(3),
            FIRST_CROWD_SLOT + board.crowds(own, cell),
        ]
    }

    /// The rows of a slot of a line or a crowd, counted from this term's first. Empty space has none.
    pub(super) fn rows(&self, slot: usize) -> [Option<usize>; 2] {
        if let Some(crowds) = slot.checked_sub(FIRST_CROWD_SLOT) {
            return [(crowds > 0).then_some(FIRST_CROWD + crowds), None];
        }
        let line = slot - FIRST_LINE_SLOT;
        let centre = line / PAIRS;
        let (shapes, has_stone) = self.pairs[line % PAIRS];
        [line, FIRST_SHAPE + 256 * centre + shapes]
            .map(|row| (has_stone || centre > 0).then_some(row))
    }
}

/// One of this term's rows in words.
pub(super) fn describe(row: usize) -> String {
    const LETTERS: [char; 4] = ['.', 'x', 'o', '#'];
    if let Some(crowds) = row.checked_sub(FIRST_CROWD) {
        return format!("crowds: {} against {}", crowds / CROWDS, crowds % CROWDS);
    }
    if let Some(row) = row.checked_sub(FIRST_SHAPE) {
        let name = |shape: usize| match LINE_SHAPES.get(shape) {
            Some(&(_, name)) => name,
            None => ["overline", "two fours"][shape - LINE_SHAPES.len()],
        };
        let point = [
            "an empty point",
            "the mover's stone",
            "the opponent's stone",
        ][row / 256];
        return format!(
            "line shapes: {} against {} on {point}",
            name(row / 16 % 16),
            name(row % 16)
        );
    }
    let [high, low] = unpair(row % PAIRS);
    let letter = |&content: &usize| LETTERS[content];
    let before: String = arm(high).iter().rev().map(letter).collect();
    let after: String = arm(low).iter().map(letter).collect();
    format!("lines: {before}[{}]{after}", LETTERS[row / PAIRS])
}
