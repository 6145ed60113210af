//! The hand-set baseline, written as tables so that it runs in the same search.

use super::features::{MOST_LEAD, TERM_ROWS};
use super::ordering::{COUNTS, FIRST_SOURCE, OPENNESS, ROWS, SOURCE_ROWS};
use crate::{Shape, Tables, Values, Weights};

const POINTS_A_STONE: i16 = 2;
/// In the units of [`Weights::ordering`].
const LOGIT: i16 = Weights::ORDERING_STEPS as i16;

/// Captures first; and of jumps, those that leave the fewest stones open.
fn hand_ordering() -> Vec<i16> {
    let mut weights = vec![0; ROWS];
    for (row, weight) in weights[..FIRST_SOURCE].iter_mut().enumerate() {
        let captures = row / OPENNESS / COUNTS % COUNTS;
        *weight = captures as i16 * LOGIT;
    }
    for (row, weight) in weights[FIRST_SOURCE..][..SOURCE_ROWS]
        .iter_mut()
        .enumerate()
    {
        let exposed = row / COUNTS % COUNTS;
        *weight = -LOGIT - exposed as i16 * LOGIT / 4;
    }
    weights
}

/// What most course bots count: the mover's stones less the opponent's. Nothing is fitted.
pub fn hand_weights() -> Weights {
    let mut values = vec![0; TERM_ROWS.iter().sum()];
    for (lead, value) in (-(MOST_LEAD as i16)..).zip(&mut values[..TERM_ROWS[0]]) {
        *value = POINTS_A_STONE * lead;
    }
    let tables = Tables {
        steps: 1,
        stages: vec![values],
    };
    Weights {
        ordering: Some(hand_ordering()),
        ..Weights::new(Shape::new(&[], &["lead"], 1), Values::Tables(tables))
    }
}
