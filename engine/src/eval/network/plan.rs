//! The operations that layers are made of, and the tensors that they read.
//!
//! A net works on one vector, which starts empty, and on a running total. Each operation is defined here in
//! integers, where `>>` rounds down. In floating point it is the same without the shifts and the saturation.

/// The bits after the point in the vector.
pub const ACTIVATION_BITS: u32 = 9;
/// The bits after the point in a weight of a dense layer, a multiplier or a move.
pub const WEIGHT_BITS: u32 = 12;
/// The shift from the total to the score.
pub const SCORE_SHIFT: u32 = 16;
/// The shift from a sum of products to a logit in 128ths.
pub const POLICY_SHIFT: u32 = ACTIVATION_BITS + WEIGHT_BITS - 7;
/// The longest that the vector, or all embeddings together, may be.
pub(crate) const MAX_WIDTH: usize = 512;
/// The most outputs of an [`Affine`].
pub(crate) const MAX_UNITS: usize = 128;

/// One operation. A tensor is given by its place in [`Plan::tensors`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Op {
    /// Appends `(accumulator + bias) << shift`, having limited the sum so that the result fits 16 bits. The
    /// accumulator is `(sum of value * embedding + 512) >> 10` over the features, with values in 1024ths. If it is
    /// `pooled`, each region's features have such a sum, and the accumulator adds up those that are above 0.
    Embed {
        embeddings: usize,
        bias: usize,
        shift: u32,
        pooled: bool,
    },
    /// Appends `accumulator << shift`, limited likewise. Each district has a sum of its regions, as for `pooled`
    /// embeddings, and the accumulator adds up what those have beyond the `threshold`.
    Districts {
        embeddings: usize,
        threshold: i32,
        shift: u32,
    },
    /// Keeps each number from `low` to `high`.
    Clamp { low: i32, high: i32 },
    /// `x[i] * factors[i]`, rounded to the nearest by [`WEIGHT_BITS`] and saturated to 16 bits.
    Scale { factors: usize },
    /// `x[i] * x[i + offset]`, rounded to the nearest by [`ACTIVATION_BITS`] and saturated to 16 bits. The
    /// vector gets shorter by `offset`.
    Product { offset: usize },
    /// Replaces the vector.
    Dense(Affine),
    /// Adds the dot product of the vector and `weights` to the total.
    Dot { weights: usize },
    /// Leaves the vector alone. A move's logit, in 128ths, is the sum over its rows of `context . embeddings[row]`,
    /// shifted by [`POLICY_SHIFT`], plus the sum of `bias[row]`. With `local`, the context goes on for the move's point.
    Policy {
        context: Affine,
        embeddings: usize,
        bias: usize,
        local: Option<Local>,
    },
    /// The score, in 128ths of a point, is `(total * factor >> SCORE_SHIFT) + bias`.
    Score { bias: usize, factor: i32 },
}

/// `(x . weights + bias) >> shift`, kept from `-limit - 1` to `limit`. The weights are by input, and then by output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Affine {
    pub weights: usize,
    pub bias: usize,
    pub shift: u32,
    pub limit: i32,
}

/// The part of a logit that is the rest of the context, times the sum of the `embeddings` in the move's region
/// where that is above 0, `>> shift`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Local {
    pub embeddings: usize,
    pub shift: u32,
}

/// Which positions share a copy of a tensor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum By {
    /// All of them.
    Shared,
    /// Those of one of so many phases, each a run of stages.
    Phase(usize),
    /// Those of a stage.
    Stage,
    /// Those of a ply.
    Ply,
}

/// How far a game has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Moment {
    pub stage: usize,
    pub ply: usize,
}

/// The sizes that a net takes from its game and its features.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dimensions {
    /// [`Features::rows`](crate::Features::rows).
    pub rows: usize,
    /// [`Features::move_rows`](crate::Features::move_rows).
    pub move_rows: usize,
    /// [`Shape::stages`](crate::Shape::stages).
    pub stages: usize,
    /// One more than [`Game::max_ply`](crate::Game::max_ply). On a larger board, later plies count as the last.
    pub plies: usize,
    /// [`Game::max_score`](crate::Game::max_score).
    pub max_score: i32,
}

impl Dimensions {
    /// The points of score that an output of 1 stands for. It keeps the net's numbers near 1.
    pub fn score_unit(&self) -> f32 {
        self.max_score as f32 / 4.0
    }

    /// The number of copies of a tensor.
    pub fn copies(&self, by: By) -> usize {
        match by {
            By::Shared => 1,
            By::Phase(phases) => phases,
            By::Stage => self.stages,
            By::Ply => self.plies,
        }
    }

    /// The copy that serves at this moment.
    pub fn copy(&self, by: By, moment: Moment) -> usize {
        match by {
            By::Shared => 0,
            By::Phase(phases) => moment.stage * phases / self.stages,
            By::Stage => moment.stage,
            By::Ply => moment.ply.min(self.plies - 1),
        }
    }
}

/// What a tensor holds before training.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Initial {
    /// This number.
    Constant(f32),
    /// Random numbers up to this size.
    Uniform(f32),
    /// This number and its negative, in turn.
    Alternating(f32),
    /// It is read by row, and the trainer starts each row by how often it occurs.
    Sparse,
}

/// A tensor without its numbers.
#[derive(Clone, Debug, PartialEq)]
pub struct TensorSpec {
    /// Its name in model files and exports.
    pub name: String,
    /// Which positions share a copy.
    pub by: By,
    /// The shape of one copy.
    pub shape: Vec<usize>,
    /// The size of its integers: 8, 16 or 32.
    pub bits: u32,
    /// The quantisation scale: the integer that stands for 1.
    pub scale: f32,
    /// Its start.
    pub initial: Initial,
}

impl TensorSpec {
    /// The numbers in one copy.
    pub fn size(&self) -> usize {
        self.shape
            .iter()
            .fold(1, |size, &length| size.saturating_mul(length))
    }

    /// The length of its last dimension.
    pub fn width(&self) -> usize {
        self.shape.last().copied().unwrap_or(1)
    }
}

/// A net without its numbers.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    /// The operations, in order. The last is [`Op::Score`].
    pub ops: Vec<Op>,
    /// The tensors, in the order of their first use.
    pub tensors: Vec<TensorSpec>,
    /// The sizes that it was made for.
    pub dimensions: Dimensions,
}

impl Plan {
    /// The numbers in all copies of a tensor.
    pub fn size_of(&self, tensor: &TensorSpec) -> usize {
        tensor
            .size()
            .saturating_mul(self.dimensions.copies(tensor.by))
    }

    /// The tensors of embeddings, in the order in which their sums stand in the accumulator.
    pub fn embeddings(&self) -> impl Iterator<Item = usize> + '_ {
        self.ops.iter().filter_map(|op| {
            if let Op::Embed { embeddings, .. } = *op {
                Some(embeddings)
            } else {
                None
            }
        })
    }

    /// Whether these embeddings are pooled by region.
    pub fn is_pooled(&self, tensor: usize) -> bool {
        self.ops.iter().any(
            |op| matches!(*op, Op::Embed { embeddings, pooled: true, .. } if embeddings == tensor),
        )
    }

    /// The embeddings that are pooled by district too, and the threshold of that. Those sums end the accumulator.
    pub fn districts(&self) -> Option<(usize, i32)> {
        self.ops.iter().find_map(|op| match *op {
            Op::Districts {
                embeddings,
                threshold,
                ..
            } => Some((embeddings, threshold)),
            _ => None,
        })
    }

    /// The embeddings whose sum on a move's point the policy head reads.
    pub fn read_by_policy(&self) -> Option<usize> {
        self.ops.iter().find_map(|op| match *op {
            Op::Policy { local, .. } => local.map(|local| local.embeddings),
            _ => None,
        })
    }

    /// Where the sums of these embeddings begin in the accumulator.
    pub fn first_lane(&self, tensor: usize) -> usize {
        let earlier = self.embeddings().take_while(|&other| other != tensor);
        earlier.map(|other| self.tensors[other].width()).sum()
    }

    /// Whether it has a policy head.
    pub fn has_policy(&self) -> bool {
        self.ops.iter().any(|op| matches!(*op, Op::Policy { .. }))
    }

    /// The length of the vector after `op`, given that before it.
    pub fn width_after(&self, op: Op, width: usize) -> usize {
        match op {
            Op::Embed { embeddings, .. } | Op::Districts { embeddings, .. } => {
                width + self.tensors[embeddings].width()
            }
            Op::Product { offset } => width - offset,
            Op::Dense(affine) => self.tensors[affine.bias].width(),
            Op::Clamp { .. }
            | Op::Scale { .. }
            | Op::Dot { .. }
            | Op::Policy { .. }
            | Op::Score { .. } => width,
        }
    }
}
