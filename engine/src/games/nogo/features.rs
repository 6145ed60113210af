//! What a model sees: who may play on each point, and how many liberties the stones around it have.
//!
//! A point that is closed to a side stays closed, so the game is a race for points that only one side can use.
//! Only *live* points, which are still open to either side, have features.
//!
//! The four neighbours of a point are two opposite pairs, and a block of 2x2 is two diagonals. The board's symmetries
//! swap the points of a pair, and the pairs. So an unordered pair of unordered pairs numbers all images alike.

use super::rules::{GRID, MAX_PLY, NoGo, Position};
use crate::{Error, Extracted, Features, GridPoint, Shape};

const TERMS: [&str; 3] = ["crosses", "blocks", "counts"];

/// What a point can be, by its digit. A stone's number is its liberties.
const STATES: [&str; 11] = [
    "edge", "dead", "mine", "theirs", "shared", "own1", "own2", "own3+", "other1", "other2",
    "other3+",
];
/// The digit of the first of the three live states.
const FIRST_LIVE: usize = 2;
const PAIRS: usize = STATES.len() * (STATES.len() + 1) / 2;
pub(super) const FOURS: usize = PAIRS * (PAIRS + 1) / 2;

/// A lead of more points than this counts the same.
pub(super) const MOST_LEAD: usize = 8;
/// Up to so many, shared points are counted exactly; beyond that by eights, and by their parity.
const FEW_SHARED: usize = 16;
pub(super) const SHARED_CLASSES: usize = shared_class(81) + 1;

const FIRST_BLOCK: usize = 3 * FOURS;
pub(super) const FIRST_COUNT: usize = FIRST_BLOCK + FOURS;
pub(super) const ROWS: usize = FIRST_COUNT + (2 * MOST_LEAD + 1) * SHARED_CLASSES;

const STRIDE: usize = GRID.stride();
/// The bits of a bitboard that are looked at, rounded up to whole vectors.
const CELLS: usize = 96;
/// Cells off the board, before and after those.
const MARGIN: usize = 16;
/// The top left points of the blocks.
const CORNERS: u128 = GRID.points() & (GRID.points() >> (STRIDE + 1));

/// Each bit of a byte as a byte of its own.
static SPREAD: [u64; 256] = {
    let mut spread = [0; 256];
    let mut byte = 1;
    while byte < 256 {
        spread[byte] = (spread[byte >> 1] << 8) | (byte as u64 & 1);
        byte += 1;
    }
    spread
};

const fn shared_class(shared: usize) -> usize {
    if shared < FEW_SHARED {
        shared
    } else {
        FEW_SHARED + (shared - FEW_SHARED) / 8 * 2 + shared % 2
    }
}

/// The number of an unordered pair.
#[inline(always)]
fn pair(one: i16, other: i16) -> i16 {
    let high = one.max(other);
    ((high.wrapping_mul(high.wrapping_add(1))) >> 1).wrapping_add(one.min(other))
}

/// Undoes [`pair`].
fn unpair(number: usize) -> [usize; 2] {
    let high = (0..)
        .take_while(|high| high * (high + 1) / 2 <= number)
        .last()
        .unwrap_or(0);
    [high, number - high * (high + 1) / 2]
}

/// The states of a cross's arms or of a block, as two pairs.
pub(super) fn states(four: usize) -> [[&'static str; 2]; 2] {
    unpair(four).map(|pair| unpair(pair).map(|digit| STATES[digit]))
}

/// A position as a digit for each point.
struct Digits([u8; CELLS + 2 * MARGIN]);

impl Digits {
    /// `mine` and `theirs` are the points on which each side may play.
    #[inline(always)]
    fn new(position: &Position, mine: u128, theirs: u128) -> Digits {
        let [one, two] = position.short;
        let more = !(one | two);
        let own = position.stones.mover;
        let other = position.stones.opponent;
        let dead = position.empty() & !(mine | theirs);
        // The points whose digit has bit 0, bit 1, bit 2 and bit 3.
        let planes = [
            dead | (theirs & !mine) | (own & !two) | (other & two),
            (mine ^ theirs) | (own & !one) | (other & more),
            (mine & theirs) | own,
            other,
        ];
        let planes = [
            planes[0].to_le_bytes(),
            planes[1].to_le_bytes(),
            planes[2].to_le_bytes(),
            planes[3].to_le_bytes(),
        ];
        let mut digits = [0; CELLS + 2 * MARGIN];
        for (byte, eight) in digits[MARGIN..][..CELLS].chunks_exact_mut(8).enumerate() {
            let plane = |bit: usize| SPREAD[usize::from(planes[bit][byte])] << bit;
            eight.copy_from_slice(&(plane(0) | plane(1) | plane(2) | plane(3)).to_le_bytes());
        }
        Digits(digits)
    }

    /// For each cell, the number of the two pairs at these places in the array. The loop becomes vector code.
    #[inline(always)]
    fn fours(&self, places: [usize; 4]) -> [i16; CELLS] {
        let mut fours = [0; CELLS];
        for (cell, four) in fours.iter_mut().enumerate() {
            let digit = |which: usize| i16::from(self.0[cell + places[which]]);
            *four = pair(pair(digit(0), digit(1)), pair(digit(2), digit(3)));
        }
        fours
    }
}

/// The terms of one [`Shape`].
pub struct NoGoFeatures {
    chosen: [bool; TERMS.len()],
    stages: usize,
}

impl NoGoFeatures {
    pub(super) fn new(shape: &Shape) -> Result<NoGoFeatures, Error> {
        if !(1..=MAX_PLY).contains(&shape.stages) || !shape.patterns.is_empty() {
            return Err(Error::new(format!(
                "nogo has 1 to {MAX_PLY} stages, and no patterns"
            )));
        }
        Ok(NoGoFeatures {
            chosen: shape.chosen_terms(TERMS)?,
            stages: shape.stages,
        })
    }

    /// Appends the rows of a position.
    #[inline(always)]
    fn list(&self, position: &Position, rows: &mut Vec<u32>) {
        let [has_crosses, has_blocks, has_counts] = self.chosen;
        let mine = position.legal();
        let theirs = position.legal_for(position.stones.opponent, position.stones.mover);
        let live = mine | theirs;
        let digits = Digits::new(position, mine, theirs);
        let mut listed = [0; 256];
        let mut count = 0u8;
        let mut add = |row: usize| {
            listed[usize::from(count)] = row as u32;
            count += 1;
        };
        if has_crosses {
            let arms = digits.fours([MARGIN - 1, MARGIN + 1, MARGIN - STRIDE, MARGIN + STRIDE]);
            for cell in GridPoint::each(live).map(GridPoint::index) {
                add((usize::from(digits.0[MARGIN + cell]) - FIRST_LIVE) * FOURS
                    + arms[cell] as usize);
            }
        }
        if has_blocks {
            let blocks = digits.fours([MARGIN, MARGIN + STRIDE + 1, MARGIN + 1, MARGIN + STRIDE]);
            let with_live = live | (live >> 1) | (live >> STRIDE) | (live >> (STRIDE + 1));
            for corner in GridPoint::each(with_live & CORNERS) {
                add(FIRST_BLOCK + blocks[corner.index()] as usize);
            }
        }
        if has_counts {
            let lead = (MOST_LEAD + mine.count_ones() as usize)
                .saturating_sub(theirs.count_ones() as usize);
            add(FIRST_COUNT
                + lead.min(2 * MOST_LEAD) * SHARED_CLASSES
                + shared_class((mine & theirs).count_ones() as usize));
        }
        rows.extend_from_slice(&listed[..count.into()]);
    }
}

impl Features<NoGo> for NoGoFeatures {
    fn rows(&self) -> usize {
        ROWS
    }

    #[inline]
    fn stage(&self, ply: usize) -> usize {
        ply.min(MAX_PLY - 1) * self.stages / MAX_PLY
    }

    fn extract(&self, positions: &[Position], out: &mut Extracted) {
        out.clear(positions.len());
        // One position is one column, which needs no padding.
        if let [ref position] = *positions {
            return with_cpu!(_cpu => self.list(position, &mut out.rows));
        }
        let mut rows = Vec::new();
        for (index, position) in positions.iter().enumerate() {
            with_cpu!(_cpu => self.list(position, &mut rows));
            out.set(index, rows.drain(..).map(|row| (row, 1.0)));
        }
    }

    fn describe(&self, row: usize) -> String {
        if let Some(row) = row.checked_sub(FIRST_COUNT) {
            let lead = (row / SHARED_CLASSES) as i32 - MOST_LEAD as i32;
            let shared: Vec<usize> = (0..=81)
                .filter(|&shared| shared_class(shared) == row % SHARED_CLASSES)
                .collect();
            let shared: Vec<String> = shared.iter().map(usize::to_string).collect();
            return format!("counts: {:+} with {} shared", lead, shared.join("/"));
        }
        let [one, other] = states(row % FOURS).map(|pair| pair.join("-"));
        if row < FIRST_BLOCK {
            format!(
                "crosses: {} between {} and {}",
                STATES[FIRST_LIVE + row / FOURS],
                one,
                other
            )
        } else {
            format!("blocks: diagonals {one} and {other}")
        }
    }
}
