//! The hand-set baseline, written as tables so that it runs in the same search.

use super::choices::MOVE_ROWS;
use super::features::{ROWS, SIDE};
use super::shapes::{CODES, codes};
use crate::platform::arithmetic::log;
use crate::{Shape, Tables, Values, Weights};

/// For each line shape, the score that hand-tuned bots give it and the stones that it has.
const SCORES: [(i32, i32); 14] = [
    (0, 1),
    (0, 1),
    (1, 1),
    (2, 2),
    (8, 2),
    (8, 2),
    (8, 2),
    (12, 3),
    (12, 3),
    (30, 3),
    (30, 3),
    (50, 4),
    (500, 4),
    (10_000, 5),
];
/// Steps of a weight for one of those scores, which makes an open three about 2 to 1.
const STEPS_PER_SCORE: i32 = 32;

/// The usual scores for open and blocked ones to fours: the mover's sum less the opponent's. Nothing is fitted.
pub fn hand_weights() -> Weights {
    let mut values = vec![0; ROWS];
    for (code, lines) in codes().enumerate() {
        // Each stone of a shape brings its share.
        let shares: i32 = lines
            .iter()
            .map(|&line| STEPS_PER_SCORE * SCORES[line].0 / SCORES[line].1)
            .sum();
        let weight = shares.min(i16::MAX.into()) as i16;
        values[CODES + code] = weight;
        values[SIDE + CODES + code] = -weight;
    }
    Weights::new(
        Shape::new(&[], &["stones"], 1),
        Values::Tables(Tables {
            steps: 128,
            stages: vec![values],
        }),
    )
}

/// Ranks a move by the scores of what either side would make there. It serves every model that has no order of its own.
pub fn hand_ordering() -> Vec<i16> {
    let mut rows = vec![0; MOVE_ROWS];
    for (code, lines) in codes().enumerate() {
        let score: i32 = lines.iter().map(|&line| SCORES[line].0).sum();
        let rank = 2.0 * log(1.0 + score as f32 / 8.0) * Weights::ORDERING_STEPS as f32;
        for &first in &[0, MOVE_ROWS / 2] {
            rows[first + code] = rank as i16;
            rows[first + CODES + code] = (0.8 * rank) as i16;
        }
    }
    rows
}
