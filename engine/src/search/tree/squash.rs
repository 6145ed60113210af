//! Between scores and the values of the tree.

/// Squashes scores to values between 0 and 1. It levels off more slowly than the chance of winning,
/// so that a side that is far ahead or behind still tells its moves apart.
#[derive(Clone, Copy)]
pub(crate) struct Squash {
    won: i32,
    point: f32,
    /// The score whose value is 3/4.
    span: f32,
}

impl Squash {
    /// For scores of which `won` is the best, and `point` make one point.
    pub(crate) fn new(won: i32, point: f32) -> Squash {
        Squash {
            won,
            point,
            span: (22 * won) as f32 / 100.0,
        }
    }

    #[inline]
    pub(super) fn value(self, score: i32) -> f32 {
        if score.abs() == self.won {
            return f32::from(score > 0);
        }
        0.5 + 0.5 * score as f32 / (self.span + score.abs() as f32)
    }

    /// The score of an estimate, in points.
    pub(super) fn points(self, value: f32) -> f32 {
        let lead = 2.0 * value - 1.0;
        let limit = self.won - self.won / 100;
        ((self.span * lead / (1.0 - lead.abs())) as i32).clamp(-limit, limit) as f32 / self.point
    }

    /// The score of a proven value, in points.
    pub(super) fn proven(self, value: f32) -> f32 {
        (2.0 * value - 1.0) * self.won as f32 / self.point
    }
}
