//! Between the net in floating point and the engine's integers.

use super::dense::Dense;
use super::rows::Rows;
use crate::fit::learner::quantise;
use evalsmith_engine::{Error, Net, NetStage};

const HIDDEN_WEIGHT_STEPS: f32 = 4096.0;

/// What each part of `Dense` is multiplied by, given the `steps` of a row and the score `unit` of the output.
fn scales(steps: f32, unit: f32) -> [f32; 5] {
    let hidden = steps * HIDDEN_WEIGHT_STEPS;
    let output = unit * Net::OUTPUT_STEPS as f32;
    let output_weight = output * (1u32 << (Net::HIDDEN_SHIFT + Net::OUTPUT_SHIFT)) as f32 / hidden;
    [steps, HIDDEN_WEIGHT_STEPS, hidden, output_weight, output]
}

fn round_all<T: TryFrom<i64>>(values: &[f32], scale: f32) -> Result<Vec<T>, Error> {
    values.iter().map(|&value| quantise(value, scale)).collect()
}

pub(super) fn round(rows: &Rows, layers: &[&Dense], steps: f32, unit: f32) -> Result<Net, Error> {
    let scales = scales(steps, unit);
    let stage = |dense: &&Dense| {
        let parts = dense.parts();
        Ok(NetStage {
            sum_bias: round_all(parts[0], scales[0])?,
            hidden_weights: round_all(parts[1], scales[1])?,
            hidden_bias: round_all(parts[2], scales[2])?,
            output_weights: round_all(parts[3], scales[3])?,
            output_bias: quantise(parts[4][0], scales[4])?,
        })
    };
    Ok(Net {
        width: rows.width,
        hidden: layers[0].hidden,
        rows: rows.values().map(|value| quantise(value, steps)).collect::<Result<_, _>>()?,
        stages: layers.iter().map(stage).collect::<Result<_, Error>>()?,
    })
}

/// Undoes `round`. ReLU commutes with scaling, so the function is the same whatever `steps` the net had.
pub(super) fn restore(net: &Net, rows: &mut Rows, steps: f32, unit: f32) -> Vec<Dense> {
    fn floats<T: Copy + Into<f64>>(values: &[T], scale: f32) -> Vec<f32> {
        values.iter().map(|&value| value.into() as f32 / scale).collect()
    }
    let scales = scales(steps, unit);
    rows.set_values(net.rows.iter().map(|&value| f32::from(value) / steps));
    let dense = |stage: &NetStage| {
        Dense::from_parts([
            floats(&stage.sum_bias, scales[0]),
            floats(&stage.hidden_weights, scales[1]),
            floats(&stage.hidden_bias, scales[2]),
            floats(&stage.output_weights, scales[3]),
            floats(&[stage.output_bias], scales[4]),
        ])
    };
    net.stages.iter().map(dense).collect()
}
