//! The classic integers, which a recipe's `width` and `hidden` ask for.
//!
//! The layers are embeddings, ReLU, a dense layer, ReLU and the value. Nothing is shifted into place or saturated,
//! so the embeddings may have any scale, and the hidden units keep 32 bits.

use super::kernel::{GROUP, LANES};
use super::layers::{Layer, MAX_EMBEDDING};
use super::plan::{Dimensions, Op, Plan, SCORE_SHIFT, WEIGHT_BITS};
use crate::{Error, Weights};

const MAX_HIDDEN: usize = 64;
/// The bits by which a hidden unit is shifted right.
const HIDDEN_SHIFT: u32 = 8;

/// A finished net has this quantisation scale, whatever it was fitted with. With ReLU alone, the same integers give
/// the same function at any scale.
pub const CLASSIC_SCALE: u32 = 32;
/// The name of a tensor that only a classic net has, by which stored files tell it from others.
pub const CLASSIC_MARK: &str = "hidden_weights";

pub(super) fn layers(width: usize, hidden: usize) -> Result<Vec<Layer>, Error> {
    for &(name, size, multiple, largest) in &[
        ("width", width, GROUP, MAX_EMBEDDING),
        ("hidden", hidden, LANES, MAX_HIDDEN),
    ] {
        if size == 0 || size % multiple != 0 || size > largest {
            return Err(Error::new(format!(
                "the net's {name} is {size}; it must be a multiple of {multiple}, up to {largest}"
            )));
        }
    }
    Layer::parse_all(&[
        &format!("embeddings {width}"),
        "relu",
        &format!("dense {hidden}"),
        "relu",
        "value",
    ])
}

impl Dimensions {
    /// Those of a finished classic net, whose integers depend on nothing else of its game.
    pub fn classic(rows: usize, stages: usize) -> Dimensions {
        Dimensions {
            rows,
            move_rows: 0,
            stages,
            plies: 1,
            max_score: 64,
        }
    }
}

/// Gives the plan of the classic layers its names and integers. Every scale follows from that of the embeddings.
pub(super) fn adapt(mut plan: Plan, quantisation_scale: u32) -> Plan {
    let embedding = quantisation_scale as f32;
    let weight = (1 << WEIGHT_BITS) as f32;
    let hidden = embedding * weight;
    let output = plan.dimensions.score_unit() * Weights::SCORE_STEPS as f32;
    let output_weight = output * (1u32 << (HIDDEN_SHIFT + SCORE_SHIFT)) as f32 / hidden;
    let tensors = [
        ("rows", 8, embedding),
        ("sum_bias", 16, embedding),
        (CLASSIC_MARK, 16, weight),
        ("hidden_bias", 32, hidden),
        ("output_weights", 32, output_weight),
        ("output_bias", 32, output),
    ];
    for (tensor, &(name, bits, scale)) in plan.tensors.iter_mut().zip(&tensors) {
        tensor.name = name.to_string();
        tensor.bits = bits;
        tensor.scale = scale;
    }
    for op in &mut plan.ops {
        if let Op::Embed { ref mut shift, .. } = *op {
            *shift = 0;
        }
        if let Op::Dense(ref mut affine) = *op {
            affine.shift = HIDDEN_SHIFT;
            affine.limit = i32::MAX;
        }
        if let Op::Score { ref mut factor, .. } = *op {
            *factor = 1;
        }
    }
    plan
}
