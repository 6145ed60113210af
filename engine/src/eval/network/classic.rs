//! The net of format version 1, which has one list of layers and integers of its own.

use super::kernel::{GROUP, LANES};
use super::plan::{Affine, Op, Plan, WEIGHT_BITS};
use crate::Error;

/// The quantised net of a recipe with `width` and `hidden`: embeddings, ReLU, a dense layer, ReLU and the value.
/// The embeddings serve every stage; the layers above them are by stage.
#[derive(Clone, Debug, PartialEq)]
pub struct Net {
    /// The length of an embedding.
    pub width: usize,
    /// The number of hidden units.
    pub hidden: usize,
    /// The embedding of each row, end to end.
    pub rows: Vec<i8>,
    /// The layers of each stage.
    pub stages: Vec<NetStage>,
}

/// The layers of one stage.
#[derive(Clone, Debug, PartialEq)]
pub struct NetStage {
    /// Added to the accumulator, which is the sum of the embeddings.
    pub sum_bias: Vec<i16>,
    /// For each input in turn, its weight in each hidden unit.
    pub hidden_weights: Vec<i16>,
    /// Added to the hidden units before [`Net::HIDDEN_SHIFT`].
    pub hidden_bias: Vec<i32>,
    /// The weight of each hidden unit in the output.
    pub output_weights: Vec<i32>,
    /// Added to the output after [`Net::OUTPUT_SHIFT`].
    pub output_bias: i32,
}

impl Net {
    /// The bits by which a hidden unit is shifted right.
    pub const HIDDEN_SHIFT: u32 = 8;
    /// The bits by which the output is shifted right.
    pub const OUTPUT_SHIFT: u32 = 16;
    /// The quantisation scale of the shifted output: so much is one point of score.
    pub const OUTPUT_STEPS: i32 = 128;
    pub(super) const MAX_WIDTH: usize = 256;
    const MAX_HIDDEN: usize = 64;

    /// Refuses sizes that inference does not support.
    pub fn check_sizes(width: usize, hidden: usize) -> Result<(), Error> {
        for &(name, size, multiple, most) in &[
            ("width", width, GROUP, Net::MAX_WIDTH),
            ("hidden", hidden, LANES, Net::MAX_HIDDEN),
        ] {
            if size == 0 || size % multiple != 0 || size > most {
                return Err(Error::new(format!(
                    "the net's {name} is {size}; it must be a multiple of {multiple}, up to {most}"
                )));
            }
        }
        Ok(())
    }

    pub(crate) fn fits(&self, rows: usize, stages: usize) -> bool {
        let stage_fits = |stage: &NetStage| {
            stage.sum_bias.len() == self.width
                && stage.hidden_weights.len() == self.width * self.hidden
                && stage.hidden_bias.len() == self.hidden
                && stage.output_weights.len() == self.hidden
        };
        self.rows.len() == rows * self.width
            && self.stages.len() == stages
            && self.stages.iter().all(stage_fits)
    }
}

/// Gives the plan of a [`Net`]'s layers its names and integers. Nothing is shifted into place or saturated, so
/// every scale follows from that of the embeddings.
pub(super) fn adapt(mut plan: Plan, quantisation_scale: u32) -> Plan {
    let embedding = quantisation_scale as f32;
    let weight = (1 << WEIGHT_BITS) as f32;
    let hidden = embedding * weight;
    let output = plan.dimensions.score_unit() * Net::OUTPUT_STEPS as f32;
    let output_weight = output * (1u32 << (Net::HIDDEN_SHIFT + Net::OUTPUT_SHIFT)) as f32 / hidden;
    let tensors = [
        ("rows", 8, embedding),
        ("sum_bias", 16, embedding),
        ("hidden_weights", 16, weight),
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
        match *op {
            Op::Embed { ref mut shift, .. } => *shift = 0,
            Op::Dense(ref mut affine) => {
                *affine = Affine {
                    shift: Net::HIDDEN_SHIFT,
                    most: i32::MAX,
                    ..*affine
                }
            }
            Op::Score { ref mut factor, .. } => *factor = 1,
            _ => {}
        }
    }
    plan
}
