//! A net with its numbers.

use super::architecture::Architecture;
use super::classic::CLASSIC_SCALE;
use super::plan::{Dimensions, Moment, Plan};
use crate::Error;
use std::convert::TryFrom;
use std::ops::Range;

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
    pub(crate) fn bytes(&self) -> &[i8] {
        if let Numbers::I8(ref numbers) = *self {
            numbers
        } else {
            unreachable!("a network's bits are checked")
        }
    }

    /// Those of a tensor of 16 bits.
    pub(crate) fn shorts(&self) -> &[i16] {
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

/// A quantised net: named tensors, which always fit its layers.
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
        mut architecture: Architecture,
        mut dimensions: Dimensions,
        tensors: Vec<Numbers>,
    ) -> Result<Network, Error> {
        if architecture.is_classic() {
            architecture.quantisation_scale = CLASSIC_SCALE;
            dimensions = Dimensions::classic(dimensions.rows, dimensions.stages);
        }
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

    /// Its layers, and how they are rounded.
    pub fn architecture(&self) -> &Architecture {
        &self.architecture
    }

    /// Its operations and tensors.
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

    /// Where the copy of a tensor that serves at this moment stands among its numbers.
    pub(crate) fn place(&self, tensor: usize, moment: Moment) -> Range<usize> {
        let spec = &self.plan.tensors[tensor];
        let start = self.plan.dimensions.copy(spec.by, moment) * spec.size();
        start..start + spec.size()
    }
}
