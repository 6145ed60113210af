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
        FloatNetwork {
            places: Places::new(network.plan()),
            network,
        }
    }

    /// Its integers.
    pub fn network(&self) -> &Network {
        &self.network
    }

    /// The score of a position with these regions, rows and values, and its slope in each integer of the accumulator.
    pub fn score_and_slopes(&self, moment: Moment, features: &[(u8, u32, f32)]) -> (f32, Vec<f32>) {
        let plan = self.network.plan();
        let mut pass = self.pass(moment, features);
        pass.output.gradients[0] = plan.dimensions.score_unit();
        backward(plan, &self.places, &mut pass);
        let slopes = plan
            .embeddings()
            .zip(&pass.accumulators)
            .flat_map(|(tensor, accumulator)| {
                accumulator
                    .gradients
                    .iter()
                    .map(move |gradient| gradient / plan.tensors[tensor].scale)
            });
        (
            pass.output.values[0] * plan.dimensions.score_unit(),
            slopes.collect(),
        )
    }

    /// The forward pass over one position.
    pub(super) fn pass(&self, moment: Moment, features: &[(u8, u32, f32)]) -> Pass {
        let plan = self.network.plan();
        let mut pass = Pass::new(plan, &self.places);
        pass.resize(1);
        pass.parameters = Dequantised {
            network: &self.network,
            scales: plan,
        }
        .parameters(&self.places, moment);
        for region in features.chunk_by(|one, other| one.0 == other.0) {
            let mut sums = vec![0.0; self.network.embedding(0, 0).count()];
            for &(_, row, value) in region {
                let embedding = self.network.embedding(moment.stage, row as usize);
                sums.iter_mut()
                    .zip(embedding)
                    .for_each(|(sum, number)| *sum += value * f32::from(number));
            }
            let mut sums = sums.into_iter();
            for (tensor, accumulator) in plan.embeddings().zip(&mut pass.accumulators) {
                let (least, scale) = (
                    if plan.is_pooled(tensor) {
                        0.0
                    } else {
                        f32::MIN
                    },
                    plan.tensors[tensor].scale,
                );
                accumulator
                    .values
                    .iter_mut()
                    .zip(&mut sums)
                    .for_each(|(total, sum)| *total += sum.max(least) / scale);
            }
        }
        forward(plan, &self.places, &mut pass);
        pass
    }
}
