//! A net with its numbers.

use super::architecture::Architecture;
use super::classic::{Net, NetStage};
use super::plan::{Dimensions, Moment, Plan};
use crate::Error;
use std::convert::TryFrom;

/// The integers of a tensor, with its copies end to end.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Numbers {
    I8(Vec<i8>),
    I16(Vec<i16>),
    I32(Vec<i32>),
}

impl Numbers {
    /// The numbers in so many bits; `None` if one of them is missing or does not fit.
    pub fn collect<I: Iterator<Item = Option<i32>>>(bits: u32, numbers: I) -> Option<Numbers> {
        fn narrow<T: TryFrom<i32>, I: Iterator<Item = Option<i32>>>(numbers: I) -> Option<Vec<T>> {
            let mut list = Vec::with_capacity(numbers.size_hint().0);
            for number in numbers {
                list.push(T::try_from(number?).ok()?);
            }
            Some(list)
        }
        match bits {
            8 => narrow(numbers).map(Numbers::I8),
            16 => narrow(numbers).map(Numbers::I16),
            _ => narrow(numbers).map(Numbers::I32),
        }
    }

    fn bits_and_count(&self) -> (u32, usize) {
        match *self {
            Numbers::I8(ref numbers) => (8, numbers.len()),
            Numbers::I16(ref numbers) => (16, numbers.len()),
            Numbers::I32(ref numbers) => (32, numbers.len()),
        }
    }

    /// One of them.
    #[inline]
    pub fn get(&self, index: usize) -> i32 {
        match *self {
            Numbers::I8(ref numbers) => numbers[index].into(),
            Numbers::I16(ref numbers) => numbers[index].into(),
            Numbers::I32(ref numbers) => numbers[index],
        }
    }

    /// All of them.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = i32> + '_ {
        (0..self.bits_and_count().1).map(move |index| self.get(index))
    }

    /// Those of a tensor of 8 bits.
    pub(super) fn bytes(&self) -> &[i8] {
        if let Numbers::I8(ref numbers) = *self {
            numbers
        } else {
            unreachable!("a network's bits are checked")
        }
    }

    /// Those of a tensor of 16 bits.
    pub(super) fn shorts(&self) -> &[i16] {
        if let Numbers::I16(ref numbers) = *self {
            numbers
        } else {
            unreachable!("a network's bits are checked")
        }
    }

    /// Those of a tensor of 32 bits.
    pub(super) fn words(&self) -> &[i32] {
        if let Numbers::I32(ref numbers) = *self {
            numbers
        } else {
            unreachable!("a network's bits are checked")
        }
    }
}

/// The quantised net of a recipe with `layers`: named tensors, which always fit those layers.
#[derive(Clone, Debug, PartialEq)]
pub struct Network {
    architecture: Architecture,
    plan: Plan,
    tensors: Vec<Numbers>,
}

impl Network {
    /// Its layers, as a recipe spells them.
    pub fn layers(&self) -> Vec<String> {
        self.architecture
            .layers
            .iter()
            .map(ToString::to_string)
            .collect()
    }

    /// Checks that `tensors` are those of the architecture's plan, in its order.
    pub fn new(
        architecture: Architecture,
        dimensions: Dimensions,
        tensors: Vec<Numbers>,
    ) -> Result<Network, Error> {
        let plan = architecture.plan(dimensions)?;
        if tensors.len() != plan.tensors.len() {
            let cause = format!(
                "there are {} tensors, and the layers have {}",
                tensors.len(),
                plan.tensors.len()
            );
            return Err(Error::new(cause));
        }
        for (spec, numbers) in plan.tensors.iter().zip(&tensors) {
            let (bits, count) = numbers.bits_and_count();
            if bits != spec.bits || count != plan.size_of(spec) {
                let needed = format!("{} of {}", plan.size_of(spec), spec.bits);
                return Err(Error::at(
                    &spec.name,
                    format!("it has {count} numbers of {bits} bits, not {needed}"),
                ));
            }
        }
        Ok(Network {
            architecture,
            plan,
            tensors,
        })
    }

    pub fn architecture(&self) -> &Architecture {
        &self.architecture
    }

    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// The numbers of each of the plan's tensors.
    pub fn tensors(&self) -> &[Numbers] {
        &self.tensors
    }

    /// What a row adds to the accumulator in a stage.
    pub fn embedding(&self, stage: usize, row: usize) -> impl Iterator<Item = i8> + '_ {
        self.plan.embeddings().flat_map(move |tensor| {
            let spec = &self.plan.tensors[tensor];
            let copy = self.plan.dimensions.copy(spec.by, Moment { stage, ply: 0 });
            self.tensors[tensor].bytes()[copy * spec.size() + row * spec.width()..][..spec.width()]
                .iter()
                .copied()
        })
    }

    /// A [`Net`] as tensors. It does not record its scales, and with ReLU alone any give the same function.
    pub(crate) fn of_net(net: &Net) -> Result<Network, Error> {
        let architecture = Architecture::classic(net.width, net.hidden, 32)?;
        let stages = &net.stages;
        let dimensions = Dimensions {
            rows: net.rows.len() / net.width,
            move_rows: 0,
            stages: stages.len(),
            plies: 1,
            max_score: 64,
        };
        let tensors = vec![
            Numbers::I8(net.rows.clone()),
            Numbers::I16(
                stages
                    .iter()
                    .flat_map(|stage| &stage.sum_bias)
                    .copied()
                    .collect(),
            ),
            Numbers::I16(
                stages
                    .iter()
                    .flat_map(|stage| &stage.hidden_weights)
                    .copied()
                    .collect(),
            ),
            Numbers::I32(
                stages
                    .iter()
                    .flat_map(|stage| &stage.hidden_bias)
                    .copied()
                    .collect(),
            ),
            Numbers::I32(
                stages
                    .iter()
                    .flat_map(|stage| &stage.output_weights)
                    .copied()
                    .collect(),
            ),
            Numbers::I32(stages.iter().map(|stage| stage.output_bias).collect()),
        ];
        Network::new(architecture, dimensions, tensors)
    }

    /// Undoes `of_net`, for the architecture of a [`Net`].
    pub(crate) fn to_net(&self) -> Net {
        let (width, hidden) = (self.plan.tensors[1].width(), self.plan.tensors[3].width());
        let stage = |stage: usize| NetStage {
            sum_bias: self.tensors[1].shorts()[stage * width..][..width].to_vec(),
            hidden_weights: self.tensors[2].shorts()[stage * width * hidden..][..width * hidden]
                .to_vec(),
            hidden_bias: self.tensors[3].words()[stage * hidden..][..hidden].to_vec(),
            output_weights: self.tensors[4].words()[stage * hidden..][..hidden].to_vec(),
            output_bias: self.tensors[5].get(stage),
        };
        let stages = (0..self.plan.dimensions.stages).map(stage).collect();
        Net {
            width,
            hidden,
            rows: self.tensors[0].bytes().to_vec(),
            stages,
        }
    }
}
