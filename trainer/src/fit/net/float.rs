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
    pub fn score_and_slopes(
        &self,
        moment: Moment,
        features: &[(u16, u32, f32)],
    ) -> (f32, Vec<f32>) {
        let plan = self.network.plan();
        let mut pass = self.pass(moment, features);
        pass.output.gradients[0] = plan.dimensions.score_unit();
        backward(plan, &self.places, &mut pass);
        let mut slopes = Vec::new();
        for (index, tensor) in plan.embeddings().enumerate() {
            let factor = pass.pools[index].as_ref().map_or(1.0, |pool| pool.factor);
            let gradients = pass.accumulators[index].gradients.iter();
            slopes.extend(gradients.map(|gradient| factor * gradient / plan.tensors[tensor].scale));
        }
        (pass.output.values[0] * plan.dimensions.score_unit(), slopes)
    }

    /// The forward pass over one position.
    pub(super) fn pass(&self, moment: Moment, features: &[(u16, u32, f32)]) -> Pass {
        let plan = self.network.plan();
        let mut pass = Pass::new(plan, &self.places);
        pass.resize(1);
        pass.parameters = Dequantised {
            network: &self.network,
            scales: plan,
        }
        .parameters(&self.places, moment);
        let regions = || features.chunk_by(|one, other| one.0 == other.0);
        for (index, tensor) in plan.embeddings().enumerate() {
            let spec = &plan.tensors[tensor];
            let add = |sums: &mut [f32], features: &[(u16, u32, f32)]| {
                for &(_, row, value) in features {
                    let embedding = self.network.embedding(moment.stage, row as usize);
                    for (sum, number) in
                        sums.iter_mut().zip(embedding.skip(plan.first_lane(tensor)))
                    {
                        *sum += value * f32::from(number) / spec.scale;
                    }
                }
            };
            let Some(pool) = &mut pass.pools[index] else {
                add(&mut pass.accumulators[index].values, features);
                continue;
            };
            let room = pool.room_for(regions().map(|region| (0, region[0].0.into())));
            for (sums, region) in room.chunks_exact_mut(spec.width()).zip(regions()) {
                add(sums, region);
            }
            pool.forward(&mut pass.accumulators[index], &mut pass.districts);
        }
        forward(plan, &self.places, &mut pass);
        pass
    }
}
