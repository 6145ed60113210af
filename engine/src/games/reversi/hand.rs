//! The hand-set baseline, written as tables so that it runs in the same search.

use super::features::COUNTS;
use crate::{Shape, Tables, Values, Weights};

/// Eighths of a disc for owning a square or any of its images.
const SQUARES: [(&str, i16); 10] = [
    ("a1", 40),
    ("b1", -8),
    ("c1", 4),
    ("d1", 2),
    ("b2", -20),
    ("c2", -1),
    ("d2", -1),
    ("c3", 0),
    ("d3", 0),
    ("d4", 0),
];
/// Eighths of a disc for each legal move and each stable disc.
const TERMS: [(&str, i16); 2] = [("mobility", 8), ("stability", 6)];

/// Weights of the kind that a first bot has: square values, corners, mobility and stability. Nothing is fitted.
pub fn hand_weights() -> Weights {
    let mut values: Vec<i16> = SQUARES
        .iter()
        .flat_map(|&(_, value)| [-value, 0, value])
        .collect();
    for &(_, value) in &TERMS {
        for &side in &[1, -1] {
            values.extend((0..COUNTS as i16).map(|count| side * count * value));
        }
    }
    let shape = Shape::new(
        &SQUARES.map(|square| square.0),
        &TERMS.map(|term| term.0),
        1,
    );
    Weights::new(
        shape,
        Values::Tables(Tables {
            steps: 8,
            stages: vec![values],
        }),
    )
}
