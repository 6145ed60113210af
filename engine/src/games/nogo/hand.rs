//! The hand-set baseline, written as tables so that it runs in the same search.

use super::features::{FIRST_COUNT, FIRST_GROUP, MOST_LEAD, SHARED_CLASSES};
use crate::{Shape, Tables, Values, Weights};

/// A lead of one point is taken for odds of about 5 to 3.
const POINTS_A_MOVE: i16 = 5;

/// What most course bots count: the mover's legal points less the opponent's. Nothing is fitted.
pub fn hand_weights() -> Weights {
    let mut values = vec![0; FIRST_GROUP];
    for (lead, weights) in
        (-(MOST_LEAD as i16)..).zip(values[FIRST_COUNT..].chunks_mut(SHARED_CLASSES))
    {
        weights.fill(POINTS_A_MOVE * lead);
    }
    Weights::new(
        Shape::new(&[], &["counts"], 1),
        Values::Tables(Tables {
            steps: 1,
            stages: vec![values],
        }),
    )
}
