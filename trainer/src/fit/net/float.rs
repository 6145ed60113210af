//! A finished net in floating point, for explanations.

use super::parameters::Places;
use super::pass::{Pass, backward, forward};
use super::tensors::Dequantised;
use evalsmith_engine::Network;
use evalsmith_engine::network::Moment;
use std::borrow::Cow;

/// Runs a quantised net through the trainer's passes.
pub struct FloatNetwork<'a> {
    network: Cow<'a, Network>,
    places: Places,
}

impl<'a> FloatNetwork<'a> {
    /// The same net.
    pub fn new(network: Cow<'a, Network>) -> FloatNetwork<'a> {
        FloatNetwork { places: Places::new(network.plan()), network }
    }

    /// Its integers.
    pub fn network(&self) -> &Network {
        &self.network
    }

    /// The score of a position with these rows and values, and its slope in each integer of the accumulator.
    pub fn score_and_slopes(&self, moment: Moment, features: &[(u32, f32)]) -> (f32, Vec<f32>) {
        let plan = self.network.plan();
        let mut pass = self.pass(moment, features);
        pass.output.gradients[0] = plan.dimensions.score_unit();
        backward(plan, &self.places, &mut pass);
        let slopes = plan.embeddings().zip(&pass.accumulators).flat_map(|(tensor, accumulator)| {
            accumulator.gradients.iter().map(move |gradient| gradient / plan.tensors[tensor].scale)
        });
        (pass.output.values[0] * plan.dimensions.score_unit(), slopes.collect())
    }

    /// The forward pass over one position.
    pub(super) fn pass(&self, moment: Moment, features: &[(u32, f32)]) -> Pass {
        let plan = self.network.plan();
        let mut pass = Pass::new(plan, &self.places);
        pass.resize(1);
        pass.parameters = Dequantised { network: &self.network, scales: plan }.parameters(&self.places, moment);
        for &(row, value) in features {
            let mut embedding = self.network.embedding(moment.stage, row as usize);
            for (tensor, accumulator) in plan.embeddings().zip(&mut pass.accumulators) {
                let factor = value / plan.tensors[tensor].scale;
                accumulator
                    .values
                    .iter_mut()
                    .zip(&mut embedding)
                    .for_each(|(sum, number)| *sum += factor * f32::from(number));
            }
        }
        forward(plan, &self.places, &mut pass);
        pass
    }
}
