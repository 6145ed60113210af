//! What a model sees: who may play on each point, and how many liberties the stones around it have.
//!
//! A point that is closed to a side stays closed, so the game is a race for points that only one side can use.
//! Only *live* points, which are still open to either side, have features.

use super::digits::{ARMS, BLOCK, FIRST_LIVE, FOURS, STATES, STRIDE, state_digits, states};
use super::rules::{GRID, MAX_PLY, NoGo, Position};
use super::{groups, ordering};
use crate::{Error, Extracted, Features, Game, GridPoint, Shape};

const TERMS: [&str; 5] = ["crosses", "blocks", "counts", "groups", "margin"];

/// A lead of more points than this counts the same.
pub(super) const MOST_LEAD: usize = 8;
/// Up to so many, shared points are counted exactly; beyond that by eights, and by their parity.
const FEW_SHARED: usize = 16;
pub(super) const SHARED_CLASSES: usize = shared_class(81) + 1;

const FIRST_BLOCK: usize = 3 * FOURS;
pub(super) const FIRST_COUNT: usize = FIRST_BLOCK + FOURS;
const LEAD_ROWS: usize = (2 * MOST_LEAD + 1) * SHARED_CLASSES;
pub(super) const FIRST_GROUP: usize = FIRST_COUNT + LEAD_ROWS;
const FIRST_MARGIN: usize = FIRST_GROUP + groups::ROWS;

/// The top left points of the blocks.
const CORNERS: u128 = GRID.points() & (GRID.points() >> (STRIDE + 1));

const fn shared_class(shared: usize) -> usize {
    if shared < FEW_SHARED {
        shared
    } else {
        FEW_SHARED + (shared - FEW_SHARED) / 8 * 2 + shared % 2
    }
}

/// The number of a lead together with the count of shared points, whose parity says who has to give way first.
#[inline(always)]
fn lead_row(lead: i32, shared: usize) -> usize {
    const MOST: i32 = MOST_LEAD as i32;
    (lead.clamp(-MOST, MOST) + MOST) as usize * SHARED_CLASSES + shared_class(shared)
}

fn describe_lead(row: usize) -> String {
    let lead = (row / SHARED_CLASSES) as i32 - MOST_LEAD as i32;
    let shared: Vec<String> = (0..=81)
        .filter(|&shared| shared_class(shared) == row % SHARED_CLASSES)
        .map(|shared| shared.to_string())
        .collect();
    format!("{lead:+} with {} shared", shared.join("/"))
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
        let [has_crosses, has_blocks, has_counts, has_groups, has_margin] = self.chosen;
        let mine = position.legal();
        let theirs = position.legal_for(position.stones.opponent, position.stones.mover);
        let live = mine | theirs;
        let digits = state_digits(position, mine, theirs);
        let mut listed = [0; 256];
        let mut count = 0u8;
        let mut add = |row: usize| {
            listed[usize::from(count)] = row as u32;
            count += 1;
        };
        if has_crosses {
            let arms = digits.fours(ARMS);
            for cell in GridPoint::each(live).map(GridPoint::index) {
                add((digits.at(cell) - FIRST_LIVE) * FOURS + arms[cell] as usize);
            }
        }
        if has_blocks {
            let blocks = digits.fours(BLOCK);
            let with_live = live | (live >> 1) | (live >> STRIDE) | (live >> (STRIDE + 1));
            for corner in GridPoint::each(with_live & CORNERS) {
                add(FIRST_BLOCK + blocks[corner.index()] as usize);
            }
        }
        let shared = (mine & theirs).count_ones() as usize;
        if has_counts {
            let lead = mine.count_ones() as i32 - theirs.count_ones() as i32;
            add(FIRST_COUNT + lead_row(lead, shared));
        }
        if has_groups || has_margin {
            let mut spare = [0; 2];
            groups::each(
                position,
                [mine, theirs],
                #[inline(always)]
                |group| {
                    spare[group.side] += group.spare_moves();
                    if has_groups {
                        add(FIRST_GROUP + group.row());
                    }
                },
            );
            if has_margin {
                add(FIRST_MARGIN + lead_row(spare[0] - spare[1], shared));
            }
        }
        rows.extend_from_slice(&listed[..count.into()]);
    }
}

impl Features<NoGo> for NoGoFeatures {
    fn rows(&self) -> usize {
        // A model has the rows of all terms up to its last one, and at least up to `counts`.
        match self.chosen {
            [.., true] => FIRST_MARGIN + LEAD_ROWS,
            [.., true, false] => FIRST_MARGIN,
            _ => FIRST_GROUP,
        }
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
        if let Some(row) = row.checked_sub(FIRST_MARGIN) {
            return format!("margin: {}", describe_lead(row));
        }
        if let Some(row) = row.checked_sub(FIRST_GROUP) {
            return format!("groups: {}", groups::describe(row));
        }
        if let Some(row) = row.checked_sub(FIRST_COUNT) {
            return format!("counts: {}", describe_lead(row));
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

    fn move_rows(&self) -> usize {
        ordering::ROWS
    }

    fn choices(&self, position: &Position) -> Vec<(GridPoint, [u32; 3])> {
        let mut moves = Vec::new();
        NoGo.search_moves(position, &mut moves);
        let mut rows = Vec::new();
        self.rows_of_moves(position, &moves, &mut rows);
        moves.into_iter().zip(rows).collect()
    }

    fn rows_of_moves(&self, position: &Position, moves: &[GridPoint], out: &mut Vec<[u32; 3]>) {
        with_cpu!(_cpu => ordering::write_rows(position, moves, out))
    }
}
