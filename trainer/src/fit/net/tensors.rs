//! Between floating point and the engine's integers.

use super::parameters::Places;
use crate::fit::learner::quantise;
use evalsmith_engine::network::{Moment, Numbers, Plan, TensorSpec};
use evalsmith_engine::{Error, Network};

/// The integers of a tensor with these values.
pub(super) fn quantised(
    spec: &TensorSpec,
    values: impl Iterator<Item = f32>,
) -> Result<Numbers, Error> {
    let numbers = match spec.bits {
        8 => values
            .map(|value| quantise(value, spec.scale))
            .collect::<Result<_, _>>()
            .map(Numbers::I8),
        16 => values
            .map(|value| quantise(value, spec.scale))
            .collect::<Result<_, _>>()
            .map(Numbers::I16),
        _ => values
            .map(|value| quantise(value, spec.scale))
            .collect::<Result<_, _>>()
            .map(Numbers::I32),
    };
    numbers.map_err(|error| error.context(&spec.name))
}

/// A quantised net, to be read in floating point.
#[derive(Clone, Copy)]
pub(super) struct Dequantised<'a> {
    pub(super) network: &'a Network,
    /// The plan that has the scales.
    pub(super) scales: &'a Plan,
}

impl<'a> Dequantised<'a> {
    /// The copy of a tensor that applies at this moment.
    pub(super) fn tensor(self, tensor: usize, moment: Moment) -> impl Iterator<Item = f32> + 'a {
        let (plan, scale) = (self.network.plan(), self.scales.tensors[tensor].scale);
        let (size, copy) = (
            plan.tensors[tensor].size(),
            plan.dimensions.copy(plan.tensors[tensor].by, moment),
        );
        (copy * size..(copy + 1) * size)
            .map(move |index| self.network.tensors()[tensor].get(index) as f32 / scale)
    }

    /// The parameters of a pass at this moment.
    pub(super) fn parameters(self, places: &Places, moment: Moment) -> Vec<f32> {
        let mut list = vec![0.0; places.length];
        for (tensor, place) in places.tensors.iter().enumerate() {
            list[place.clone()]
                .iter_mut()
                .zip(self.tensor(tensor, moment))
                .for_each(|(place, value)| *place = value);
        }
        list
    }
}
